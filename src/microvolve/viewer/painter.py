"""Painting the battlefield with Pillow, for GIFs and for the learning environments' pictures."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from microvolve.engine.model.abilities import CARRIED
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import TILE_PX
from microvolve.scenario.specs import UnitSpec
from microvolve.viewer import marks
from microvolve.viewer.palette import FIELD, GRID_PX, HEALTH_COLOURS, NEUTRAL, mix
from microvolve.viewer.relief import relief_of
from microvolve.viewer.shapes import Drawing, drawing_of, obstacle_drawing, shot_style
from microvolve.viewer.sprites import sprite_of

LEAST_RADIUS_LINES = 5.5  # in line widths, so that units stay visible when the view is wide
SHADOW_DROP = (0.4, 1.2)  # in radii
BLOW_DEGREES, FLAME_DEGREES = 45, 17  # to each side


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
    turret_heading: int
    status: int
    energy: int
    unseen: bool = False  # by the side whose sight is shown


class Painter:
    """One picture. Places are given on the map, where `origin` is the picture's top left corner."""

    def __init__(self, size_px: Sequence[int], origin: ArrayLike, scale: float, line_px: int) -> None:
        self.picture = Image.new("RGB", (size_px[0], size_px[1]), FIELD["void"])
        self._pen = ImageDraw.Draw(self.picture, "RGBA")
        self._origin, self._scale, self._line_px = np.asarray(origin), scale, line_px
        self._worded: list[tuple[float, float]] = []

    def ground(self, ground: Ground) -> None:
        size, border = np.array([ground.width, ground.height]), ground.table.border
        if relief := relief_of(ground):
            self._lay(relief.picture, relief.step_px)
        else:
            self._pen.rectangle(self._on_picture([(0, 0), size]), FIELD["ground"])
            dot = self._line_px
            for x, y in self._on_picture(
                np.mgrid[GRID_PX : size[0] : GRID_PX, GRID_PX : size[1] : GRID_PX].reshape(2, -1).T
            ):
                self._pen.rectangle((x - dot, y - dot, x + dot, y + dot), FIELD["wall"])
        if border:
            self._pen.rectangle(self._on_picture([(0, 0), size]), None, FIELD["wall"], math.ceil(border * self._scale))
        for wall in ground.table.walls:
            self._pen.rectangle(self._on_picture([wall[:2], wall[2:]]), FIELD["wall"])
        for obstacle in ground.obstacles:
            self._body(obstacle_drawing(obstacle), NEUTRAL, obstacle.at)

    def ring(self, place: ArrayLike, kind: UnitSpec, colour: str, size: float = 1) -> None:
        """A circle of `size` times the radius of such a unit."""
        self._pen.ellipse(self._square(place, self._radius(drawing_of(kind)) * size), None, colour, self._line_px)

    def area(self, place: ArrayLike, radius: float, colour: str) -> None:
        """The circle of an objective."""
        self._pen.ellipse(self._square(place, radius * self._scale), None, mix(colour, 0.8), 2 * self._line_px)

    def cross(self, place: ArrayLike, kind: UnitSpec, colour: str) -> None:
        """The mark that a dead unit leaves."""
        (x, y), reach = self._on_picture(place), self._radius(drawing_of(kind)) / 2
        for slant in (reach, -reach):
            self._pen.line((x - reach, y - slant, x + reach, y + slant), mix(colour, 0.6), self._line_px)

    def trail(self, places: ArrayLike, colour: str) -> None:
        self._pen.line(self._on_picture(places), mix(colour, 0.4), self._line_px)

    def shot(self, shooter: Piece, target: Piece) -> None:
        weapon = shooter.kind.air_weapon if target.kind.flyer else shooter.kind.ground_weapon
        start, end = np.array([shooter.x, shooter.y]), np.array([target.x, target.y])
        pen, line, way = self._pen, self._line_px, end - start
        degrees, distance = math.degrees(math.atan2(way[1], way[0])), math.hypot(*way) * self._scale
        match weapon and shot_style(weapon):
            case "blow":
                sweep = degrees - BLOW_DEGREES, degrees + BLOW_DEGREES
                pen.arc(self._square(start, max(0.7 * distance, line)), *sweep, FIELD["flash"], 2 * line)
            case "flame":
                sweep = degrees - FLAME_DEGREES, degrees + FLAME_DEGREES
                pen.pieslice(self._square(start, 1.2 * distance + line), *sweep, FIELD["fire"])
            case "tracer" | "shell":
                pen.line(self._on_picture([start, end]), shooter.colour, line)
        if weapon and weapon.splash and shot_style(weapon) == "shell":
            self.blast(end, weapon.splash[-1], FIELD["fire"])

    def missile(self, place: ArrayLike, colour: str) -> None:
        self._pen.ellipse(self._square(place, 2.5 * self._line_px), FIELD["flash"], colour, self._line_px)

    def units(self, pieces: Iterable[Piece]) -> None:
        """Flyers lie on top, and their shadows underneath."""
        pieces = sorted((piece for piece in pieces if not piece.status & CARRIED), key=lambda piece: piece.kind.flyer)
        for piece in pieces:
            if piece.kind.flyer and _opacity(piece) == 1:
                drop = np.multiply(SHADOW_DROP, self._radius(drawing_of(piece.kind)) / self._scale)
                self._body(drawing_of(piece.kind), None, np.add(drop, (piece.x, piece.y)), (piece.heading, 0))
        for piece in pieces:
            self._body(
                drawing_of(piece.kind),
                piece.colour,
                (piece.x, piece.y),
                (piece.heading, piece.turret_heading),
                _opacity(piece),
            )
        for piece in (piece for piece in pieces if not piece.unseen):
            radius = self._radius(drawing_of(piece.kind)) / self._scale
            for bit, mark in marks.effect_marks().items() if piece.status else ():
                if piece.status & bit:
                    self.mark(mark, (piece.x, piece.y), (radius, radius))
            self._bars(piece)

    def mark(self, mark: marks.Mark, place: ArrayLike, reach: ArrayLike) -> None:
        """Stretched to a reach across and down."""
        for colour, outline in mark.parts:
            self._pen.polygon(self._on_picture(np.add(np.multiply(outline, reach), place)), colour)

    def beam(self, start: ArrayLike, end: ArrayLike, colour: str) -> None:
        self._pen.line(self._on_picture([start, end]), colour, self._line_px)

    def blast(self, place: ArrayLike, reach: float, colour: str) -> None:
        self._pen.ellipse(self._square(place, reach * self._scale), f"{colour}50", colour, self._line_px)

    def words(self, place: ArrayLike, text: str, colour: str, font: ImageFont.FreeTypeFont) -> None:
        """They move up until they are clear of earlier ones."""
        (x, y), width = self._on_picture(place), font.getlength(text)
        while any(abs(x - left) < width and abs(y - top) < font.size for left, top in self._worded):
            y -= 1.1 * font.size
        self._worded.append((x, y))
        self._pen.text((x, y), text, colour, font, "mb", stroke_width=self._line_px, stroke_fill=FIELD["void"])

    def fog(self, lit: NDArray[np.bool_]) -> None:
        """`lit` goes by tile."""
        shade = Image.fromarray(np.where(lit, 0, round(255 * marks.FOG_OPACITY)).astype(np.uint8))
        self.picture.paste("#000000", None, self._stretched(shade, TILE_PX))

    def _body(
        self,
        drawing: Drawing,
        colour: str | None,
        place: ArrayLike,
        headings: tuple[int, int] = (0, 0),
        opacity: float = 1,
    ) -> None:
        sprite = sprite_of(drawing, colour, self._radius(drawing), headings, self._line_px)
        mask = sprite if opacity == 1 else sprite.getchannel("A").point(lambda alpha: round(alpha * opacity))
        x, y = self._on_picture(place)
        self.picture.paste(sprite, (round(x) - sprite.width // 2, round(y) - sprite.height // 2), mask)

    def _bars(self, piece: Piece) -> None:
        """Health above a wounded unit, and the cooldown below one that is reloading."""
        pen, kind, thickness = self._pen, piece.kind, 2 * self._line_px
        (x, y), radius = self._on_picture((piece.x, piece.y)), self._radius(drawing_of(kind))
        if piece.hp < kind.hp or piece.shields < kind.shields:
            bars = [(piece.hp / kind.hp, HEALTH_COLOURS[min(max(math.ceil(3 * piece.hp / kind.hp) - 1, 0), 2)])]
            bars += [(piece.shields / kind.shields, "shields")] if kind.shields else []
            bars += [(piece.energy / kind.energy, "energy")] if kind.energy and kind.abilities else []
            for row, (share, colour) in enumerate(bars):
                top = y - 1.4 * radius - row * thickness
                pen.line((x - radius, top, x + radius, top), FIELD["void"], thickness)
                if share:
                    pen.line((x - radius, top, x - radius + 2 * radius * share, top), FIELD[colour], thickness)
        if piece.cooldown and kind.weapons:
            reach = radius * min(piece.cooldown / max(weapon.cooldown for weapon in kind.weapons.values()), 1)
            under = y + 1.4 * radius
            pen.line((x - reach, under, x + reach, under), FIELD["faint"], self._line_px)

    def _stretched(self, grid: Image.Image, step_px: int) -> Image.Image:
        """The part that is in view of a picture in which each pixel stands for this many of the map's."""
        zoom, (left, top) = 1 / (self._scale * step_px), self._origin / step_px
        return grid.transform(self.picture.size, Image.Transform.AFFINE, (zoom, 0, left, 0, zoom, top))

    def _lay(self, grid: Image.Image, step_px: int) -> None:
        laid = self._stretched(grid, step_px)
        corner, opposite = np.rint(self._on_picture([(0, 0), np.multiply(grid.size, step_px)])).clip(0, laid.size)
        box = tuple(int(side) for side in (*corner, *opposite))
        self.picture.paste(laid.crop(box), box[:2])  # type: ignore[arg-type]

    def _square(self, place: ArrayLike, radius: float) -> tuple[float, float, float, float]:
        x, y = self._on_picture(place)
        return x - radius, y - radius, x + radius, y + radius

    def _on_picture(self, places: Any) -> Any:
        return ((np.asarray(places) - self._origin) * self._scale).tolist()

    def _radius(self, drawing: Drawing) -> float:
        return max(drawing.radius * self._scale, LEAST_RADIUS_LINES * self._line_px)


def _opacity(piece: Piece) -> float:
    return marks.UNSEEN_OPACITY if piece.unseen else marks.FAINT_OPACITY if piece.status & marks.FAINT else 1
