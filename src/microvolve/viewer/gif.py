"""Drawing a game as an animated GIF that follows the action."""

import io
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from microvolve.engine.geometry import FULL_TURN
from microvolve.errors import InputError
from microvolve.viewer.gif_options import GifOptions
from microvolve.viewer.palette import FIELD, PLAYERS
from microvolve.viewer.scene import DEATH_FRAMES, FRAMES_A_SECOND, GRID_PX, SHOT_FRAMES, TRAIL_FRAMES, Scene
from microvolve.viewer.shapes import outline_of, radius_of

PICTURES_A_SECOND = 20
USUAL_SPEED = 2
USUAL_PICTURES = 420
MAX_PIXELS = 400_000_000  # over all pictures, which the encoder holds in memory
CLOSING_MILLISECONDS = 2000
HEIGHT_SHARE, BANNER_SHARE = 5 / 8, 1 / 18  # of the width
OVERSAMPLING = 2  # Pillow does not smooth edges, so the field is drawn this much larger and shrunk
SHADES = 5  # of each colour, for those edges. More would make a larger file.
LEAST_RADIUS_PX = 4.5  # in the picture, so that units stay visible when the view is wide

Colour = tuple[int, ...]


def animate(scene: Scene, options: GifOptions) -> bytes:
    samples, milliseconds = _schedule(scene.recording.frames, options)
    painter = _Painter(scene, options.width)
    if len(samples) * painter.size[0] * painter.size[1] > MAX_PIXELS:
        raise InputError(
            f"a GIF of {len(samples):,} pictures at this width is too large; "
            "raise `speed`, lower `width`, or choose a part with `first` and `last`"
        )
    pictures = map(painter.picture, samples)
    file = io.BytesIO()
    next(pictures).save(
        file, "GIF", save_all=True, append_images=pictures, duration=milliseconds, loop=0, optimize=False
    )
    return file.getvalue()


def _schedule(frames: NDArray[np.int32], options: GifOptions) -> tuple[list[int], list[int]]:
    """The samples to show, evenly spaced so that motion is steady, and how long each stays."""
    if options.first > frames[-1]:
        raise InputError(f"first: the game ends on frame {frames[-1]:,}, before {options.first:,}")
    first, last = np.searchsorted(frames, [options.first, min(options.last, frames[-1])]).tolist()
    samples_a_second = FRAMES_A_SECOND / int(frames[1] - frames[0])
    speed = options.speed or max(USUAL_SPEED, (last - first) / samples_a_second * PICTURES_A_SECOND / USUAL_PICTURES)
    step = max(round(speed * samples_a_second / PICTURES_A_SECOND), 1)
    samples = [*range(first, last, step), last]
    delay = round(1000 * step / samples_a_second / speed, -1)  # a GIF counts in hundredths of a second
    return samples, [int(delay)] * (len(samples) - 1) + [CLOSING_MILLISECONDS]


@lru_cache(maxsize=256)
def _blend(colour: str, share: float, under: str = FIELD["ground"]) -> Colour:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(under), strict=True)
    return tuple(round(top * share + bottom * (1 - share)) for top, bottom in pairs)


def _palette() -> Image.Image:
    """One for every picture, so that nothing flickers."""
    inks = (*PLAYERS, *(FIELD[name] for name in ("text", "faint", "shields", "cooldown")))
    colours = [_blend(ink, shade / SHADES) for ink in inks for shade in range(1, SHADES + 1)]
    colours += [_blend(FIELD[name], 1) for name in ("void", "ground", "grid", "wall")]
    colours += [_blend(one, 0.5, other) for one, other in combinations((*PLAYERS, FIELD["text"]), 2)]
    image = Image.new("P", (1, 1))
    image.putpalette([channel for colour in colours for channel in colour])
    return image


class _Painter:
    def __init__(self, scene: Scene, width: int) -> None:
        self._scene, self._recording = scene, scene.recording
        self.size = width, round(width * HEIGHT_SHARE)
        self._banner_px = round(width * BANNER_SHARE)
        self._field_px = np.array([width, self.size[1] - self._banner_px]) * OVERSAMPLING
        self._line_px = max(round(OVERSAMPLING * width / GifOptions.width), OVERSAMPLING)
        self._palette = _palette()
        font = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
        self._font = ImageFont.truetype(io.BytesIO(font.read_bytes()), round(self._banner_px * 0.42))
        self._banner = lru_cache(maxsize=1)(self._draw_banner)
        self._kinds = [scene.pairing.arena.kinds[number] for number in self._recording.types]
        self._outlines = [np.array(outline_of(kind)) @ [1, 1j] for kind in self._kinds]
        self._colours = [PLAYERS[player] for player in self._recording.players]
        self._places = np.stack([self._recording.columns["x"], self._recording.columns["y"]], axis=2)
        self._living, self._lifetimes = self._recording.totals("alive"), self._recording.alive.sum(axis=0)
        self._scale, self._origin = 1.0, np.zeros(2)

    def picture(self, sample: int) -> Image.Image:
        centre, size = np.split(self._scene.camera[sample], 2)
        self._scale = float((self._field_px / size).min())
        self._origin = centre - self._field_px / self._scale / 2
        field = Image.new("RGB", tuple(self._field_px.tolist()), FIELD["void"])
        pen = ImageDraw.Draw(field)
        for layer in (self._ground, self._fallen, self._trails, self._shots, self._units):
            layer(pen, sample)
        picture = Image.new("RGB", self.size)
        picture.paste(field.reduce(OVERSAMPLING), (0, self._banner_px))
        frames = self._recording.frames
        middle = self._scene.verdict if sample == len(frames) - 1 else f"{frames[sample] // FRAMES_A_SECOND} s"
        picture.paste(self._banner(tuple(self._living[:, sample].tolist()), middle))
        return picture.quantize(palette=self._palette, dither=Image.Dither.NONE)

    def _on_picture(self, points: Any) -> Any:
        return ((np.asarray(points) - self._origin) * self._scale).tolist()

    def _since(self, sample: int, frames: int) -> int:
        """The earliest sample that is less than this many frames before."""
        return int(np.searchsorted(self._recording.frames, self._recording.frames[sample] - frames, "right"))

    def _radius(self, unit: int) -> float:
        return max(radius_of(self._kinds[unit]) * self._scale, LEAST_RADIUS_PX * OVERSAMPLING)

    def _ground(self, pen: ImageDraw.ImageDraw, sample: int) -> None:
        ground = self._scene.pairing.arena.scenario.file.map
        size, dot = np.array(ground.size), self._line_px
        pen.rectangle(self._on_picture([(0, 0), size]), FIELD["wall"])
        pen.rectangle(self._on_picture([(ground.border, ground.border), size - ground.border]), FIELD["ground"])
        crossings = np.mgrid[GRID_PX : size[0] : GRID_PX, GRID_PX : size[1] : GRID_PX].reshape(2, -1).T
        for x, y in self._on_picture(crossings):
            pen.rectangle((x - dot, y - dot, x + dot, y + dot), FIELD["grid"])
        for wall in ground.walls:
            pen.rectangle(self._on_picture([wall[:2], wall[2:]]), FIELD["wall"])
        for unit, *goal in self._recording.goals.tolist():
            _circle(pen, self._on_picture(goal), self._radius(unit), None, _blend(self._colours[unit], 0.6), dot)

    def _fallen(self, pen: ImageDraw.ImageDraw, sample: int) -> None:
        frames = self._recording.frames
        for unit in np.flatnonzero(self._lifetimes <= sample).tolist():
            (x, y), radius = self._on_picture(self._places[sample, unit]), self._radius(unit)
            for slant in (radius / 2, -radius / 2):
                cross = x - radius / 2, y - slant, x + radius / 2, y + slant
                pen.line(cross, _blend(self._colours[unit], 0.4), self._line_px)
            age = int(frames[sample] - frames[self._lifetimes[unit]]) / DEATH_FRAMES
            if age < 1:
                _circle(
                    pen, (x, y), radius * (1 + age), None, _blend(self._colours[unit], 0.8 * (1 - age)), self._line_px
                )

    def _trails(self, pen: ImageDraw.ImageDraw, sample: int) -> None:
        trails = self._on_picture(self._places[self._since(sample, TRAIL_FRAMES) : sample + 1].swapaxes(0, 1))
        for unit in self._standing(sample):
            if trails[unit][0] != trails[unit][-1]:
                pen.line(trails[unit], _blend(self._colours[unit], 0.4), self._line_px)

    def _shots(self, pen: ImageDraw.ImageDraw, sample: int) -> None:
        shots, bullets = self._recording.shots, self._recording.bullets
        for _, shooter, target in _between(shots, self._since(sample, SHOT_FRAMES), sample):
            ends = self._on_picture(self._places[sample, [shooter, target]])
            pen.line(ends, _blend(self._colours[shooter], 0.5, FIELD["text"]), self._line_px)
            _circle(pen, ends[1], self._radius(target) * 1.2, None, FIELD["text"], self._line_px)
        for _, shooter, *place in _between(bullets, sample, sample):
            _circle(pen, self._on_picture(place), 2 * self._line_px, self._colours[shooter])

    def _standing(self, sample: int) -> list[int]:
        """The living, with flyers last so that they are drawn on top."""
        return sorted(np.flatnonzero(self._recording.alive[sample]).tolist(), key=lambda unit: self._kinds[unit].flyer)

    def _units(self, pen: ImageDraw.ImageDraw, sample: int) -> None:
        now = {name: column[sample].tolist() for name, column in self._recording.columns.items()}
        places, thickness = self._on_picture(self._places[sample]), self._line_px
        for unit in self._standing(sample):
            kind, (x, y), radius = self._kinds[unit], places[unit], self._radius(unit)
            corners = complex(x, y) + self._outlines[unit] * _turn(now["heading"][unit]) * radius / radius_of(kind)
            pen.polygon(corners.view(float).tolist(), self._colours[unit], FIELD["void"])
            if kind.turret_turn_rate:
                muzzle = complex(x, y) - 1.3j * radius * _turn(now["turret_heading"][unit])
                pen.line((x, y, muzzle.real, muzzle.imag), FIELD["text"], 2 * thickness)
            if now["hp"][unit] < kind.hp or now["shields"][unit] < kind.shields:
                left, top = x - radius, y - 1.4 * radius - thickness
                pen.line((left, top, x + radius, top), FIELD["wall"], 2 * thickness)
                for part, colour in (("hp", "health"), ("shields", "shields")):
                    if length := 2 * radius * now[part][unit] / (kind.hp + kind.shields):
                        pen.line((left, top, left + length, top), FIELD[colour], 2 * thickness)
                        left += length
            if now["cooldown"][unit] and kind.weapons:
                share = min(now["cooldown"][unit] / max(weapon.cooldown for weapon in kind.weapons.values()), 1)
                under = y + 1.4 * radius
                pen.line(
                    (x - radius * share, under, x + radius * share, under), _blend(FIELD["cooldown"], 0.6), thickness
                )

    def _draw_banner(self, living: tuple[int, ...], middle: str) -> Image.Image:
        width, height = self.size[0], self._banner_px
        banner = Image.new("RGB", (width, height), FIELD["void"])
        pen = ImageDraw.Draw(banner)
        for player, (x, anchor) in enumerate(((height / 3, "lm"), (width - height / 3, "rm"))):
            tally = f"  {living[player]} / {self._living[player, 0]}"
            labels = (name + tally for name in _shortenings(self._scene.names[player]))
            label = next((each for each in labels if self._font.getlength(each) < 0.39 * width), tally)
            pen.text((x, height / 2), label, PLAYERS[player], self._font, anchor)
        pen.text((width / 2, height / 2), middle, FIELD["faint"], self._font, "mm")
        return banner


def _circle(pen: ImageDraw.ImageDraw, centre: Sequence[float], radius: float, *style: Any) -> None:
    x, y = centre
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), *style)


def _turn(heading: int) -> complex:
    angle = heading * math.tau / FULL_TURN
    return complex(math.cos(angle), math.sin(angle))


def _between(rows: NDArray[np.int32], first: int, last: int) -> Any:
    """The rows whose first entry, by which they are sorted, is one of these samples."""
    return rows[slice(*np.searchsorted(rows[:, 0], [first, last + 1]))].tolist()


def _shortenings(name: str) -> Iterator[str]:
    yield name
    for cut in range(1, len(name)):
        yield "…" + name[cut:]
