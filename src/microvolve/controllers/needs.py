"""What a fight must have for a parameter, or a controller's own rules, to matter.

A need is met if the thing can turn up at any time in the fight. Where the scenario leaves doubt, it counts as met,
because a parameter that is wrongly left out of a search does more harm than one that is wrongly left in.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from microvolve.scenario.loading import Scenario
from microvolve.scenario.specs import UnitSpec


@dataclass(frozen=True)
class Fight:
    """A scenario as the units of one type see it."""

    scenario: Scenario
    side: int
    unit: UnitSpec

    @property
    def friends(self) -> list[UnitSpec]:
        """The types of its army, its own included. Mind control can add the enemy's."""
        own = self._types(self.side)
        return own + self._types(1 - self.side) if _converts(own) else own

    @property
    def enemies(self) -> list[UnitSpec]:
        other = self._types(1 - self.side)
        return other + self._types(self.side) if _converts(other) else other

    def _types(self, side: int) -> list[UnitSpec]:
        return list({soldier.kind.name: soldier.kind for soldier in self.scenario.armies[side]}.values())


@dataclass(frozen=True)
class Need:
    lack: str  # the sentence that says why a parameter is left out
    is_met: Callable[[Fight], bool]


def _converts(kinds: list[UnitSpec]) -> bool:
    return any(ability.outcome == "convert" for kind in kinds for ability in kind.abilities)


def _any_can(kinds: list[UnitSpec], *actions: str) -> bool:
    return any(kind.ability(*actions) for kind in kinds)


def _any_hides(kinds: list[UnitSpec]) -> bool:
    lays_mines = any(ability.uses_ammo for kind in kinds for ability in kind.abilities)
    cloaked = any(kind.cloaking_radius or kind.trigger_range or "invisible" in kind.traits for kind in kinds)
    return lays_mines or cloaked or _any_can(kinds, "burrow", "cloak")


def _has_objective(fight: Fight) -> bool:
    return any(soldier.task != "fight" for army in fight.scenario.armies for soldier in army)


NEEDS = {
    "casters": Need("The army has no unit that casts.", lambda fight: _any_can(fight.friends, "cast")),
    "healers": Need("The army has no unit that heals or repairs.", lambda fight: _any_can(fight.friends, "mend")),
    "forms": Need(
        "The army has no unit that sieges or burrows.", lambda fight: _any_can(fight.friends, "transform", "burrow")
    ),
    "cloaks": Need("The army has no unit that can cloak.", lambda fight: _any_can(fight.friends, "cloak")),
    "transports": Need("The army has no transport.", lambda fight: any(kind.room for kind in fight.friends)),
    "detectors": Need(
        "The army has no detector.", lambda fight: any("detector" in kind.traits for kind in fight.friends)
    ),
    "enemy-casters": Need("No enemy casts.", lambda fight: _any_can(fight.enemies, "cast")),
    "hidden-enemies": Need("No enemy can hide.", lambda fight: _any_hides(fight.enemies)),
    "walls": Need("The map is open.", lambda fight: not fight.scenario.ground.passable.all()),
    "heights": Need(
        "The map is flat.",
        lambda fight: fight.scenario.ground.tile_heights.min() < fight.scenario.ground.tile_heights.max(),
    ),
    "fog": Need("The fight has no fog.", lambda fight: fight.scenario.file.fog),
    "objective": Need("The fight has no objective but to destroy the enemy.", _has_objective),
}


def unmet(needs: str, fight: Fight) -> str | None:
    """Why the fight does not meet these needs, or None if it does.

    The names have spaces between them, and all must be met. Of names that are joined by `|`, one is enough.
    """
    for term in needs.split():
        choices = [NEEDS[name] for name in term.split("|")]
        if not any(need.is_met(fight) for need in choices):
            return " ".join(need.lack for need in choices)
    return None


def is_met_for_either_side(needs: str, scenario: Scenario) -> bool:
    return any(unmet(needs, fight) is None for fight in _fights_in(scenario))


def _fights_in(scenario: Scenario) -> Iterable[Fight]:
    for side, army in enumerate(scenario.armies):
        for kind in {soldier.kind.name: soldier.kind for soldier in army}.values():
            yield Fight(scenario, side, kind)
