"""Drawing a game as an animated GIF that follows the action."""

import io
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from microvolve.errors import InputError
from microvolve.viewer.painter import Painter, Piece, blend
from microvolve.viewer.palette import FIELD, PLAYERS
from microvolve.viewer.replay.gif_options import SIGNATURE, GifOptions
from microvolve.viewer.replay.scene import DEATH_FRAMES, FRAMES_A_SECOND, SHOT_FRAMES, TRAIL_FRAMES, Scene

PICTURES_A_SECOND = 20
USUAL_SPEED = 2
USUAL_PICTURES = 420
MAX_PIXELS = 400_000_000  # over all pictures, which the encoder holds in memory
CLOSING_MILLISECONDS = 2000
HEIGHT_SHARE, BANNER_SHARE = 5 / 8, 1 / 18  # of the width
OVERSAMPLING = 2  # Pillow does not smooth edges, so the field is drawn this much larger and shrunk
SHADES = 5  # of each colour, for those edges. More would make a larger file.
PIECE_COLUMNS = ("x", "y", "heading", "hp", "shields", "cooldown", "turret_heading")


def animate(scene: Scene, options: GifOptions) -> bytes:
    samples, milliseconds = _schedule(scene.recording.frames, options)
    film = _Film(scene, options.width)
    if len(samples) * film.size[0] * film.size[1] > MAX_PIXELS:
        raise InputError(
            f"a GIF of {len(samples):,} pictures at this width is too large; "
            "raise `speed`, lower `width`, or choose a part with `first` and `last`"
        )
    pictures = map(film.picture, samples)
    file = io.BytesIO()
    next(pictures).save(
        file,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=milliseconds,
        loop=0,
        optimize=False,
        comment=SIGNATURE,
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


def _palette() -> Image.Image:
    """One for every picture, so that nothing flickers."""
    inks = (*PLAYERS, *(FIELD[name] for name in ("text", "faint", "shields", "cooldown")))
    colours = [blend(ink, shade / SHADES) for ink in inks for shade in range(1, SHADES + 1)]
    colours += [blend(FIELD[name], 1) for name in ("void", "ground", "grid", "wall")]
    colours += [blend(one, 0.5, other) for one, other in combinations((*PLAYERS, FIELD["text"]), 2)]
    image = Image.new("P", (1, 1))
    image.putpalette([channel for colour in colours for channel in colour])
    return image


class _Film:
    """The pictures of a game, each under a banner with the players and the time."""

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
        self._places = np.stack([self._recording.columns["x"], self._recording.columns["y"]], axis=2)
        self._living, self._lifetimes = self._recording.totals("alive"), self._recording.lifetimes

    def picture(self, sample: int) -> Image.Image:
        columns = self._recording.columns
        self._kinds = [self._scene.pairing.arena.kinds[number] for number in columns["type"][sample]]
        self._colours = [PLAYERS[player] for player in columns["player"][sample]]
        centre, size = np.split(self._scene.camera[sample], 2)
        scale = float((self._field_px / size).min())
        painter = Painter(self._field_px.tolist(), centre - self._field_px / scale / 2, scale, self._line_px)
        painter.ground(self._scene.pairing.arena.scenario.file.map)
        for layer in (self._goals, self._fallen, self._trails, self._shots, self._units):
            layer(painter, sample)
        picture = Image.new("RGB", self.size)
        picture.paste(painter.picture.reduce(OVERSAMPLING), (0, self._banner_px))
        frames = self._recording.frames
        middle = self._scene.verdict if sample == len(frames) - 1 else f"{frames[sample] // FRAMES_A_SECOND} s"
        picture.paste(self._banner(tuple(self._living[:, sample].tolist()), middle))
        return picture.quantize(palette=self._palette, dither=Image.Dither.NONE)

    def _since(self, sample: int, frames: int) -> int:
        """The earliest sample that is less than this many frames before."""
        return int(np.searchsorted(self._recording.frames, self._recording.frames[sample] - frames, "right"))

    def _goals(self, painter: Painter, sample: int) -> None:
        for unit, *goal in self._recording.goals.tolist():
            painter.ring(goal, self._kinds[unit], blend(self._colours[unit], 0.6))

    def _fallen(self, painter: Painter, sample: int) -> None:
        frames = self._recording.frames
        for unit in np.flatnonzero((self._lifetimes > 0) & (self._lifetimes <= sample)).tolist():
            place, kind, colour = self._places[sample, unit], self._kinds[unit], self._colours[unit]
            painter.cross(place, kind, colour)
            age = int(frames[sample] - frames[self._lifetimes[unit]]) / DEATH_FRAMES
            if age < 1:
                painter.ring(place, kind, blend(colour, 0.8 * (1 - age)), 1 + age)

    def _trails(self, painter: Painter, sample: int) -> None:
        trails = self._places[self._since(sample, TRAIL_FRAMES) : sample + 1]
        for unit in np.flatnonzero(self._recording.alive[sample] & (trails[0] != trails[-1]).any(axis=1)).tolist():
            painter.trail(trails[:, unit], self._colours[unit])

    def _shots(self, painter: Painter, sample: int) -> None:
        places = self._places[sample]
        for _, shooter, target in _between(self._recording.shots, self._since(sample, SHOT_FRAMES), sample):
            painter.shot(places[shooter], places[target], self._colours[shooter], self._kinds[target])
        for _, shooter, *place in _between(self._recording.bullets, sample, sample):
            painter.bullet(place, self._colours[shooter])

    def _units(self, painter: Painter, sample: int) -> None:
        now = {name: self._recording.columns[name][sample].tolist() for name in PIECE_COLUMNS}
        painter.units(
            Piece(self._kinds[unit], self._colours[unit], **{name: column[unit] for name, column in now.items()})
            for unit in np.flatnonzero(self._recording.alive[sample]).tolist()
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


def _between(rows: NDArray[np.int32], first: int, last: int) -> Any:
    """The rows whose first entry, by which they are sorted, is one of these samples."""
    return rows[slice(*np.searchsorted(rows[:, 0], [first, last + 1]))].tolist()


def _shortenings(name: str) -> Iterator[str]:
    yield name
    for cut in range(1, len(name)):
        yield "…" + name[cut:]
