"""The replay page, and the data that `templates/replay/data.js` reads from it."""

import base64
import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.engine.geometry import FULL_TURN
from microvolve.engine.view.world import ORDER_NAMES
from microvolve.errors import InputError, check_whole_number
from microvolve.limits import MAX_FRAMES, MAX_SIDE_UNITS
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.specs import UnitSpec
from microvolve.scenario.traits import TRAITS, Trait
from microvolve.viewer import marks, palette
from microvolve.viewer.labels import unit_label
from microvolve.viewer.packing import pack
from microvolve.viewer.relief import relief_of
from microvolve.viewer.replay.casts import NAMED_FRAMES
from microvolve.viewer.replay.reasons import ACTIVITIES, true_reasons
from microvolve.viewer.replay.scene import DEATH_FRAMES, FRAMES_A_SECOND, SHOT_FRAMES, TRAIL_FRAMES, Scene
from microvolve.viewer.shapes import drawing_of, obstacle_drawing, shot_style, weapon_name

CAMERA_STEPS = 8  # to a pixel, since whole ones would make it judder
UNSHOWN_COLUMNS = (
    "alive",
    "serial",
    "shot_frame",
    "aim",
    "aim_gap",
    "aim_range",
    "counted",
    "killer",
    "patient",
    "rule_frame",
)


@dataclass(frozen=True)
class Opening:
    """Where a page opens, unless its address says otherwise."""

    frame: int | None = None
    unit: int | None = None

    def __post_init__(self) -> None:
        for name, most in (("frame", MAX_FRAMES), ("unit", 2 * MAX_SIDE_UNITS - 1)):
            if getattr(self, name) is not None:
                check_whole_number(name, getattr(self, name), 0, most)

    def check_against(self, scenes: Sequence[Scene]) -> None:
        last, slots = max(scene.recording.frames[-1] for scene in scenes), {life.slot for life in scenes[-1].lives}
        if self.frame is not None and self.frame > last:
            raise InputError(f"frame: the game ends on frame {last:,}, before {self.frame:,}")
        if self.unit is not None and self.unit not in slots:
            raise InputError(f"unit: this game has no unit {self.unit}; its last is {max(slots)}")


def page_data(scenes: Sequence[Scene], opening: Opening) -> dict[str, Any]:
    """The scenes are games of one scenario. The last is the replay's own, and any other lies beside it."""
    opening.check_against(scenes)
    arena = scenes[-1].pairing.arena
    statuses = np.bitwise_or.reduce([np.bitwise_or.reduce(scene.recording.columns["status"], None) for scene in scenes])
    return {
        "colours": {**palette.FIELD, "players": palette.PLAYERS, "health": palette.HEALTH_COLOURS},
        "tones": [palette.tones_of(colour) for colour in (*palette.PLAYERS, palette.NEUTRAL)],
        "frames_a_second": FRAMES_A_SECOND,
        "full_turn": FULL_TURN,
        "camera_steps": CAMERA_STEPS,
        "lasting": {"trail": TRAIL_FRAMES, "shot": SHOT_FRAMES, "death": DEATH_FRAMES, "cast": NAMED_FRAMES},
        "opacity": {"faint": marks.FAINT_OPACITY, "unseen": marks.UNSEEN_OPACITY, "fog": marks.FOG_OPACITY},
        "status": {name: int(bit) for name, bit in TRAITS.items() if bit <= Trait.UNDER_WEB} | {"faint": marks.FAINT},
        "effects": [(bit, mark._asdict()) for bit, mark in marks.effect_marks().items() if bit & statuses],
        "abilities": [look._asdict() | {"zone": look.zone and look.zone._asdict()} for look in scenes[-1].spells],
        "conceals": bool(arena.model.conceals),
        "order_names": ORDER_NAMES,
        "activities": ACTIVITIES,
        "opening": {name: int(value) for name, value in asdict(opening).items() if value is not None},
        "map": _ground_data(arena.scenario.ground),
        "kinds": [_kind_data(kind) for kind in arena.kinds],
        "games": [_game_data(scene) for scene in scenes],
    }


def _ground_data(ground: Ground) -> dict[str, Any]:
    data = ground.table.model_dump(include={"size", "border", "walls"}) | {
        "grid_px": palette.GRID_PX,
        "obstacles": [(obstacle.type, obstacle.at) for obstacle in ground.obstacles],
        "drawings": {obstacle.type: vars(obstacle_drawing(obstacle)) for obstacle in ground.obstacles},
    }
    if relief := relief_of(ground):
        relief.picture.save(file := io.BytesIO(), "PNG")
        source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
        data["relief"] = relief._asdict() | {"picture": source, "inks": palette.TERRAIN}
    return data


def _game_data(scene: Scene) -> dict[str, Any]:
    """Each unit's samples lie together, which is what compresses best."""
    recording, pairing = scene.recording, scene.pairing
    columns = recording.columns | true_reasons(recording, pairing)._asdict() | {"partner": scene.partners}
    return {
        "rules": [policy.controller.all_reasons for policy in (pairing.ours, pairing.theirs)],
        "lives": scene.lives,
        "goals": recording.goals.tolist(),
        "areas": recording.areas,
        "counters": [each._asdict() | {"counts": pack(np.array(each.counts))} for each in recording.counters],
        "frames": pack(recording.frames),
        "columns": {name: pack(column.T) for name, column in columns.items() if name not in UNSHOWN_COLUMNS},
        "shots": _by_column(("sample", "shooter", "target"), recording.shots),
        "bullets": _by_column(("sample", "player", "x", "y", "course", "type"), recording.bullets),
        "camera": _by_column(("x", "y", "width", "height"), np.rint(scene.camera * CAMERA_STEPS)),
        "health": [pack(row) for row in recording.totals("hp", "shields")],
        "tallies": [pack(row) for row in recording.totals("alive")],
        "casts": [cast._asdict() for cast in recording.casts],
        "fog": recording.fog and recording.fog.document(),
        "overlays": [overlay.document() for overlay in recording.overlays],
    }


def _by_column(names: tuple[str, ...], rows: NDArray[Any]) -> dict[str, Any]:
    return {name: pack(column) for name, column in zip(names, rows.T, strict=True)}


def _kind_data(kind: UnitSpec) -> dict[str, Any]:
    weapons = {
        field.removesuffix("_weapon"): {
            **weapon.model_dump(include={"range", "min_range", "cooldown", "damage", "hits", "damage_type", "splash"}),
            "name": weapon_name(kind, field == "air_weapon"),
            "style": shot_style(weapon),
        }
        for field, weapon in kind.weapons.items()
    }
    return {
        **kind.model_dump(include={"hp", "shields", "box", "flyer", "room"}),
        "energy": kind.energy if kind.abilities else 0,
        "ammo": kind.ammo if kind.launches or any(ability.uses_ammo for ability in kind.abilities) else 0,
        "launched": "launched" in kind.traits,
        **vars(drawing_of(kind)),
        "name": unit_label(kind),
        "weapons": weapons,
    }
