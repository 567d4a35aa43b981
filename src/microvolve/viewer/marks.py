"""How abilities look: the marks of `marks.toml`, and how solid a hidden unit is drawn."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from microvolve.scenario.traits import TRAITS, Trait
from microvolve.viewer.shapes import Part, read_parts

FAINT = Trait.CLOAKED | Trait.BURROWED
FAINT_OPACITY = 0.6
UNSEEN_OPACITY = 0.25  # of a unit that is hidden from the side whose sight is shown
FOG_OPACITY = 0.42


class Mark(NamedTuple):
    meaning: str
    parts: tuple[Part, ...]  # for a radius of 1


def effect_marks() -> dict[int, Mark]:
    """By the bit of a unit's status."""
    return {int(TRAITS[name]): mark for name, mark in _marks()["effects"].items()}


def zone_mark(zone: str) -> Mark | None:
    return _marks()["zones"].get(zone)


def all_marks() -> list[Mark]:
    return [mark for group in _marks().values() for mark in group.values()]


@cache
def _marks() -> dict[str, dict[str, Mark]]:
    table = tomllib.loads((files("microvolve.viewer") / "marks.toml").read_text(encoding="utf-8"))
    return {
        group: {name: Mark(entry["meaning"], read_parts(entry["parts"])) for name, entry in entries.items()}
        for group, entries in table.items()
    }
