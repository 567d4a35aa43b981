"""The pictures of one game, each under a banner with the players and the time."""

import io
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from microvolve.engine.view.world import NOBODY
from microvolve.viewer.painter import Painter, Piece
from microvolve.viewer.palette import FIELD, PLAYERS, mix
from microvolve.viewer.replay.casts import NAMED_FRAMES
from microvolve.viewer.replay.scene import DEATH_FRAMES, FRAMES_A_SECOND, SHOT_FRAMES, TRAIL_FRAMES, Scene
from microvolve.viewer.shapes import shot_style

OVERSAMPLING = 2  # Pillow does not smooth edges, so the field is drawn this much larger and shrunk
LINES_A_BANNER = 31  # the banner's height, in line widths
TARGET_PX = 24  # the reach of the mark of a spell that has no area
HIGHEST_NAME_PX = 80  # above the point where a spell lands
NAME_SHARE = 0.39  # of the width, for each player's name


class Film:
    def __init__(self, scene: Scene, size: tuple[int, int], banner_px: int) -> None:
        self._scene, self._recording, self._size, self._banner_px = scene, scene.recording, size, banner_px
        self._field_px = np.array([size[0], size[1] - banner_px]) * OVERSAMPLING
        self._line_px = max(round(OVERSAMPLING * banner_px / LINES_A_BANNER), OVERSAMPLING)
        font = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
        self._font = ImageFont.truetype(io.BytesIO(font.read_bytes()), round(min(0.42 * banner_px, size[0] / 24)))
        self._field_font = self._font.font_variant(size=OVERSAMPLING * self._font.size * 0.85)
        self._banner = lru_cache(maxsize=1)(self._draw_banner)
        self._places = np.stack([self._recording.columns["x"], self._recording.columns["y"]], axis=2)
        self._living = self._recording.totals("alive")

    def picture(self, frame: int) -> Image.Image:
        """Of the last sample at or before this frame."""
        frames = self._recording.frames
        sample = int(np.searchsorted(frames, frame, "right")) - 1
        centre, size = np.split(self._scene.camera[sample], 2)
        scale = float((self._field_px / size).min())
        painter = Painter(self._field_px.tolist(), centre - self._field_px / scale / 2, scale, self._line_px)
        painter.ground(self._scene.pairing.arena.scenario.ground)
        if self._recording.fog:
            painter.fog(self._recording.fog.lit(0, sample))
        for layer in (
            self._zones,
            self._goals,
            self._fallen,
            self._trails,
            self._units,
            self._shots,
            self._mending,
            self._casts,
        ):
            layer(painter, sample)
        picture = Image.new("RGB", self._size)
        picture.paste(painter.picture.reduce(OVERSAMPLING), (0, self._banner_px))
        middle = self._scene.verdict if sample == len(frames) - 1 else f"{frames[sample] // FRAMES_A_SECOND} s"
        picture.paste(self._banner(tuple(self._living[:, sample].tolist()), middle))
        self._write_counters(picture, sample)
        return picture

    def _write_counters(self, picture: Image.Image, sample: int) -> None:
        """The objectives' scores, under the banner."""
        pen, height = ImageDraw.Draw(picture), self._banner_px
        for row, counter in enumerate(self._recording.counters):
            place, colour = (height / 3, height * (1.1 + 0.6 * row)), PLAYERS[counter.player]
            pen.text(place, counter.at(sample), colour, self._font, stroke_width=2, stroke_fill=FIELD["void"])

    def _piece(self, sample: int, slot: int) -> Piece:
        columns = self._recording.columns
        kind, colour = (
            self._scene.pairing.arena.kinds[columns["type"][sample, slot]],
            PLAYERS[columns["player"][sample, slot]],
        )
        known = colour == PLAYERS[0] or (columns["seen"][sample, slot] and columns["detected"][sample, slot])
        state = {name: int(columns[name][sample, slot]) for name in Piece._fields[2:-1]}
        return Piece(kind, colour, **state, unseen=bool(self._recording.fog and not known))

    def _since(self, sample: int, frames: int) -> int:
        """The earliest sample that is less than this many frames before."""
        return int(np.searchsorted(self._recording.frames, self._recording.frames[sample] - frames, "right"))

    def _age(self, sample: int, earlier: int, lasting: int) -> float:
        return int(self._recording.frames[sample] - self._recording.frames[earlier]) / lasting

    def _goals(self, painter: Painter, sample: int) -> None:
        for slot, *goal in self._recording.goals.tolist():
            piece = self._piece(sample, slot)
            painter.ring(goal, piece.kind, mix(piece.colour, 0.6))
        for player, word, x, y, radius in self._recording.areas:
            painter.area((x, y), radius, PLAYERS[player])
            painter.words((x, y - radius), word, PLAYERS[player], self._field_font)

    def _fallen(self, painter: Painter, sample: int) -> None:
        for life in self._scene.lives:
            if life.end <= sample:
                piece, age = self._piece(life.end - 1, life.slot), self._age(sample, life.end, DEATH_FRAMES)
                blasts = [weapon for weapon in piece.kind.weapons.values() if shot_style(weapon) == "blast"]
                if "launched" not in piece.kind.traits:
                    painter.cross((piece.x, piece.y), piece.kind, piece.colour)
                if age < 1 and blasts and blasts[0].splash and life.killer == NOBODY:
                    painter.blast((piece.x, piece.y), blasts[0].splash[-1], FIELD["fire"])
                elif age < 1:
                    painter.ring((piece.x, piece.y), piece.kind, mix(piece.colour, 0.8 * (1 - age)), 1 + age)

    def _trails(self, painter: Painter, sample: int) -> None:
        recent = slice(self._since(sample, TRAIL_FRAMES), sample + 1)
        trails, serials = self._places[recent], self._recording.columns["serial"][recent]
        for slot in np.flatnonzero(self._recording.alive[sample] & (trails[0] != trails[-1]).any(axis=1)).tolist():
            own = serials[:, slot] == serials[-1, slot]
            painter.trail(trails[own, slot], PLAYERS[self._recording.columns["player"][sample, slot]])

    def _units(self, painter: Painter, sample: int) -> None:
        painter.units(self._piece(sample, slot) for slot in np.flatnonzero(self._recording.alive[sample]).tolist())

    def _shots(self, painter: Painter, sample: int) -> None:
        for _, *slots in _between(self._recording.shots, self._since(sample, SHOT_FRAMES), sample):
            shooter, target = (self._piece(sample, slot) for slot in slots)
            painter.shot(shooter, target)
        for _, player, x, y, *_ in _between(self._recording.bullets, sample, sample):
            painter.missile((x, y), PLAYERS[player])

    def _mending(self, painter: Painter, sample: int) -> None:
        partners = self._scene.partners[sample]
        for slot in np.flatnonzero((partners != NOBODY) & self._recording.alive[sample]).tolist():
            painter.beam(self._places[sample, slot], self._places[sample, partners[slot]], FIELD["healthy"])

    def _zones(self, painter: Painter, sample: int) -> None:
        for cast in self._recording.casts:
            look = self._scene.spells[cast.ability]
            if look.zone and 0 <= self._recording.frames[sample] - cast.land_frame < look.lasts:
                painter.mark(look.zone, (cast.x, cast.y), look.reach)

    def _casts(self, painter: Painter, sample: int) -> None:
        frame = self._recording.frames[sample]
        for cast in self._recording.casts:
            look, place, age = self._scene.spells[cast.ability], (cast.x, cast.y), frame - cast.land_frame
            if look.name and cast.frame <= frame and age < SHOT_FRAMES:
                painter.beam((cast.from_x, cast.from_y), place, FIELD["energy"])
            if look.name and 0 <= age < NAMED_FRAMES:
                reach = look.reach[1] or TARGET_PX
                if not look.zone and age < DEATH_FRAMES:
                    painter.blast(place, reach, FIELD["energy"])
                painter.words(
                    (cast.x, cast.y - min(reach, HIGHEST_NAME_PX)), look.name, PLAYERS[cast.player], self._field_font
                )

    def _draw_banner(self, living: tuple[int, ...], middle: str) -> Image.Image:
        width, height = self._size[0], self._banner_px
        banner = Image.new("RGB", (width, height), FIELD["void"])
        pen = ImageDraw.Draw(banner)
        for player, (x, anchor) in enumerate(((height / 3, "lm"), (width - height / 3, "rm"))):
            tally = f"  {living[player]} / {self._living[player, 0]}"
            labels = (name + tally for name in _shortenings(self._scene.names[player]))
            label = next((each for each in labels if self._font.getlength(each) < NAME_SHARE * width), tally)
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
