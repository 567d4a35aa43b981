"""Painting the battlefield with Pillow, for GIFs and for the learning environments' pictures."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor, ImageDraw

from microvolve.engine.geometry import FULL_TURN
from microvolve.scenario.ground.schema import Map
from microvolve.scenario.specs import UnitSpec
from microvolve.viewer.palette import FIELD, GRID_PX
from microvolve.viewer.shapes import outline_of, radius_of

LEAST_RADIUS_LINES = 4.5  # in line widths, so that units stay visible when the view is wide

Colour = tuple[int, ...]


class Piece(NamedTuple):
    """A living unit as it is to be shown."""

    kind: UnitSpec
    colour: str
    x: int
    y: int
    heading: int
    hp: int
    shields: int
    cooldown: int
    turret_heading: int | None = None  # None if it is not known


@lru_cache(maxsize=256)
def blend(colour: str, share: float, under: str = FIELD["ground"]) -> Colour:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(under), strict=True)
    return tuple(round(top * share + bottom * (1 - share)) for top, bottom in pairs)


class Painter:
    """One picture. Places are given on the map, where `origin` is the picture's top left corner."""

    def __init__(self, size_px: Sequence[int], origin: ArrayLike, scale: float, line_px: int) -> None:
        self.picture = Image.new("RGB", (size_px[0], size_px[1]), FIELD["void"])
        self._pen = ImageDraw.Draw(self.picture)
        self._origin, self._scale, self._line_px = np.asarray(origin), scale, line_px

    def ground(self, ground: Map) -> None:
        pen, size, dot = self._pen, np.array(ground.size), self._line_px
        pen.rectangle(self._on_picture([(0, 0), size]), FIELD["wall"])
        pen.rectangle(self._on_picture([(ground.border, ground.border), size - ground.border]), FIELD["ground"])
        crossings = np.mgrid[GRID_PX : size[0] : GRID_PX, GRID_PX : size[1] : GRID_PX].reshape(2, -1).T
        for x, y in self._on_picture(crossings):
            pen.rectangle((x - dot, y - dot, x + dot, y + dot), FIELD["grid"])
        for wall in ground.walls:
            pen.rectangle(self._on_picture([wall[:2], wall[2:]]), FIELD["wall"])

    def ring(self, place: ArrayLike, kind: UnitSpec, colour: Colour | str, size: float = 1) -> None:
        """A circle of `size` times the radius of such a unit."""
        self._circle(place, self._radius(kind) * size, None, colour, self._line_px)

    def cross(self, place: ArrayLike, kind: UnitSpec, colour: str) -> None:
        """The mark that a dead unit leaves."""
        (x, y), reach = self._on_picture(place), self._radius(kind) / 2
        for slant in (reach, -reach):
            self._pen.line((x - reach, y - slant, x + reach, y + slant), blend(colour, 0.4), self._line_px)

    def trail(self, places: ArrayLike, colour: str) -> None:
        self._pen.line(self._on_picture(places), blend(colour, 0.4), self._line_px)

    def shot(self, start: ArrayLike, end: ArrayLike, colour: str, target: UnitSpec) -> None:
        self._pen.line(self._on_picture([start, end]), blend(colour, 0.5, FIELD["text"]), self._line_px)
        self.ring(end, target, FIELD["text"], 1.2)

    def bullet(self, place: ArrayLike, colour: str) -> None:
        self._circle(place, 2 * self._line_px, colour)

    def units(self, pieces: Iterable[Piece]) -> None:
        """Flyers are painted last, so that they lie on top."""
        for piece in sorted(pieces, key=lambda piece: piece.kind.flyer):
            (x, y), radius = self._on_picture((piece.x, piece.y)), self._radius(piece.kind)
            self._body(piece, complex(x, y), radius)
            self._bars(piece, x, y, radius)

    def _body(self, piece: Piece, centre: complex, radius: float) -> None:
        outline = np.array(outline_of(piece.kind)) @ [1, 1j]
        corners = centre + outline * _turn(piece.heading) * radius / radius_of(piece.kind)
        self._pen.polygon(corners.view(float).tolist(), piece.colour, FIELD["void"])
        if piece.kind.turret_turn_rate and piece.turret_heading is not None:
            muzzle = centre - 1.3j * radius * _turn(piece.turret_heading)
            self._pen.line((centre.real, centre.imag, muzzle.real, muzzle.imag), FIELD["text"], 2 * self._line_px)

    def _bars(self, piece: Piece, x: float, y: float, radius: float) -> None:
        """Health above a wounded unit, and the cooldown below one that is reloading."""
        pen, kind, thickness = self._pen, piece.kind, self._line_px
        if piece.hp < kind.hp or piece.shields < kind.shields:
            left, top = x - radius, y - 1.4 * radius - thickness
            pen.line((left, top, x + radius, top), FIELD["wall"], 2 * thickness)
            for points, colour in ((piece.hp, "health"), (piece.shields, "shields")):
                if length := 2 * radius * points / (kind.hp + kind.shields):
                    pen.line((left, top, left + length, top), FIELD[colour], 2 * thickness)
                    left += length
        if piece.cooldown and kind.weapons:
            reach = radius * min(piece.cooldown / max(weapon.cooldown for weapon in kind.weapons.values()), 1)
            under = y + 1.4 * radius
            pen.line((x - reach, under, x + reach, under), blend(FIELD["cooldown"], 0.6), thickness)

    def _circle(self, place: ArrayLike, radius: float, *style: Any) -> None:
        x, y = self._on_picture(place)
        self._pen.ellipse((x - radius, y - radius, x + radius, y + radius), *style)

    def _on_picture(self, places: Any) -> Any:
        return ((np.asarray(places) - self._origin) * self._scale).tolist()

    def _radius(self, kind: UnitSpec) -> float:
        return max(radius_of(kind) * self._scale, LEAST_RADIUS_LINES * self._line_px)


def _turn(heading: int) -> complex:
    angle = heading * math.tau / FULL_TURN
    return complex(math.cos(angle), math.sin(angle))
