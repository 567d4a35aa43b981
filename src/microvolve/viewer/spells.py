"""How each of a fight's abilities is shown."""

from typing import NamedTuple

from microvolve.engine.arena import Arena
from microvolve.engine.model.abilities import IRRADIATE, Action, Consequence
from microvolve.viewer.labels import ability_label
from microvolve.viewer.marks import Mark, zone_mark


class SpellLook(NamedTuple):
    name: str | None  # None for what a shot does, which needs no mark of its own
    tech: int
    mends: bool
    reach: tuple[int, int]  # of its area, across and down; 0 if it has none
    round: bool
    zone: Mark | None
    lasts: int  # its zone
    kills_for: int | None  # the frames after it lands in which it can kill; None if it cannot


def spell_looks(arena: Arena) -> list[SpellLook]:
    """As numbered in `Model.abilities`."""
    specs = {spec.tech: spec for kind in arena.kinds for spec in kind.abilities}
    looks = []
    for ability in arena.model.abilities:
        spec = specs.get(int(ability.tech))
        kills = ability.damage or ability.consequence in (Consequence.KILL, Consequence.FEEDBACK)
        looks.append(
            SpellLook(
                name=ability_label(spec) if spec else None,
                tech=int(ability.tech),
                mends=bool(ability.action == Action.MEND),
                reach=(int(ability.radius), int(ability.half_height)),
                round=bool(ability.circular or (spec and spec.zone == "detect")),
                zone=zone_mark(spec.zone) if spec else None,
                lasts=int(ability.lasts),
                kills_for=int(ability.duration)
                if ability.effect == IRRADIATE
                else int(ability.lasts)
                if kills
                else None,
            )
        )
    return looks
