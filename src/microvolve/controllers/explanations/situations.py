"""What a unit can meet in a fight, as far as the scenario tells."""

from dataclasses import dataclass
from functools import cached_property

from microvolve.controllers.footing import GROUND_NEEDS, GROUNDS, OPEN
from microvolve.controllers.needs import Fight, unmet
from microvolve.scenario.loading import Scenario
from microvolve.scenario.specs import UnitSpec, WeaponSpec


@dataclass(frozen=True)
class Situation:
    """One unit type of the army that a controller plays."""

    unit: UnitSpec
    tasks: frozenset[str]  # of the units of that type
    friends: list[UnitSpec]  # each type once, its own included
    enemies: list[UnitSpec]
    alone: bool  # whether the army is this one unit
    lone_enemy: bool
    scenario: Scenario
    side: int

    def lacks(self, needs: str) -> str | None:
        """Why the fight does not meet these needs, or None if it does."""
        return unmet(needs, Fight(self.scenario, self.side, self.unit))

    @cached_property
    def grounds(self) -> list[str]:
        """Those that the unit may fight on."""
        met = [ground for ground, needs in GROUND_NEEDS.items() if not (self.unit.flyer or self.lacks(needs))]
        return [GROUNDS[OPEN], *met]

    @property
    def moves(self) -> bool:
        return self.unit.top_speed > 0

    @property
    def glides(self) -> bool:
        return self.moves and not self.unit.strides

    @property
    def can_hit_every_enemy(self) -> bool:
        return all(_weapon(self.unit, enemy) for enemy in self.enemies)

    @property
    def outranges(self) -> list[bool]:
        """For each enemy type, whether the unit can shoot it from further than it can shoot back."""
        return [_range(self.unit, enemy) > _range(enemy, self.unit) for enemy in self.enemies]

    @property
    def faces_splash(self) -> bool:
        return any(weapon.splash for enemy in self.enemies if (weapon := _weapon(enemy, self.unit)))


def situations_in(scenario: Scenario, both_ends: bool) -> list[Situation]:
    """With `both_ends`, the controller plays the enemy's army too."""
    situations = []
    for side in (0, 1) if both_ends else (0,):
        army, enemy = scenario.armies[side], scenario.armies[1 - side]
        friends, enemies = (list({each.kind.name: each.kind for each in units}.values()) for units in (army, enemy))
        for kind in friends:
            tasks = frozenset(each.task for each in army if each.kind.name == kind.name)
            situations.append(Situation(kind, tasks, friends, enemies, len(army) == 1, len(enemy) == 1, scenario, side))
    return situations


def _weapon(unit: UnitSpec, target: UnitSpec) -> WeaponSpec | None:
    return unit.air_weapon if target.flyer else unit.ground_weapon


def _range(unit: UnitSpec, target: UnitSpec) -> int:
    weapon = _weapon(unit, target)
    return weapon.range if weapon else 0
