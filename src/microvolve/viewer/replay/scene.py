"""A recorded game with all that is needed to draw it, and its form for the replay page."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.engine.geometry import FULL_TURN
from microvolve.engine.view.world import ORDER_NAMES
from microvolve.games.batch import Pairing
from microvolve.scenario.specs import UnitSpec
from microvolve.viewer import palette
from microvolve.viewer.labels import short_name, unit_label
from microvolve.viewer.packing import pack
from microvolve.viewer.replay.camera import track_action
from microvolve.viewer.replay.recording import Recording
from microvolve.viewer.shapes import outline_of, radius_of

FRAMES_A_SECOND = 24  # the game's fastest setting, at which people play
CAMERA_STEPS = 8  # to a pixel, since whole ones would make it judder
TRAIL_FRAMES, SHOT_FRAMES, DEATH_FRAMES = 30, 8, 16
VERDICTS = ("Ours win", "Theirs win", "Draw", "Out of time")  # by result


@dataclass(frozen=True)
class Scene:
    pairing: Pairing
    recording: Recording

    @property
    def names(self) -> list[str]:
        """Our player's and theirs."""
        return [short_name(policy.name) for policy in (self.pairing.ours, self.pairing.theirs)]

    @property
    def verdict(self) -> str:
        return VERDICTS[int(self.recording.outcome["result"][0])]

    @cached_property
    def camera(self) -> NDArray[np.float64]:
        return track_action(self.recording)

    def document(self) -> dict[str, Any]:
        """For `templates/replay/data.js`. Each unit's samples lie together, which is what compresses best."""
        recording, pairing = self.recording, self.pairing
        return {
            "colours": {**palette.FIELD, "players": palette.PLAYERS},
            "frames_a_second": FRAMES_A_SECOND,
            "full_turn": FULL_TURN,
            "grid_px": palette.GRID_PX,
            "lasting": {"trail": TRAIL_FRAMES, "shot": SHOT_FRAMES, "death": DEATH_FRAMES},
            "order_names": ORDER_NAMES,
            "map": pairing.arena.scenario.file.map.model_dump(),
            "kinds": [_kind_document(kind) for kind in pairing.arena.kinds],
            "reasons": [policy.controller.reasons for policy in (pairing.ours, pairing.theirs)],
            "lifetimes": recording.lifetimes.tolist(),
            "goals": recording.goals.tolist(),
            "frames": pack(recording.frames),
            "columns": {name: pack(column.T) for name, column in recording.columns.items() if name != "shot_frame"},
            "shots": _by_column(("sample", "shooter", "target"), recording.shots),
            "bullets": _by_column(("sample", "shooter", "x", "y"), recording.bullets),
            "camera": _by_column(("x", "y", "width", "height"), np.rint(self.camera * CAMERA_STEPS)),
            "camera_steps": CAMERA_STEPS,
            "health": [pack(row) for row in recording.totals("hp", "shields")],
            "living": [pack(row) for row in recording.totals("alive")],
            "overlays": [overlay.document() for overlay in recording.overlays],
        }


def _by_column(names: tuple[str, ...], rows: NDArray[Any]) -> dict[str, Any]:
    return {name: pack(column) for name, column in zip(names, rows.T, strict=True)}


def _kind_document(kind: UnitSpec) -> dict[str, Any]:
    weapons = [
        {"against": field.removesuffix("_weapon"), **weapon.model_dump(include={"range", "min_range", "cooldown"})}
        for field, weapon in kind.weapons.items()
    ]
    return {
        **kind.model_dump(include={"hp", "shields", "box", "flyer"}),
        "name": unit_label(kind),
        "radius": radius_of(kind),
        "outline": outline_of(kind),
        "turret": kind.turret_turn_rate > 0,
        "weapons": weapons,
    }
