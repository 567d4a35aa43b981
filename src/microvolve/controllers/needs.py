"""What a fight must have for a parameter, or a controller's own rules, to matter.

A need is met if the thing can turn up at any time in the fight. Where the scenario leaves doubt, it counts as met,
because a parameter that is wrongly left out of a search does more harm than one that is wrongly left in.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.loading import Scenario
from microvolve.scenario.specs import UnitSpec, WeaponSpec

MELEE_PX = 32  # a weapon of no longer range is one for close combat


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
    return any(fight.scenario.objectives)


def _has_walls(fight: Fight) -> bool:
    """A rim round the map is no wall."""
    passable = fight.scenario.ground.passable
    return not passable[passable.any(axis=1)][:, passable.any(axis=0)].all()


def _is_outranged(fight: Fight) -> bool:
    own = min((each.range for each in fight.unit.weapons.values() if each.range > MELEE_PX), default=None)
    may_gain_range = any(kind.shelter_range or kind.ability("transform") for kind in fight.enemies)
    return own is not None and (may_gain_range or _fires(fight.enemies, lambda weapon: weapon.range > own))


def _is_spell(ability: AbilitySpec) -> bool:
    """As `shared.casting.is_spell` has it."""
    aimed = ability.action == "cast" and ability.target != "self"
    return aimed and not (ability.uses_ammo or ability.energy_gain or ability.zone == "detect")


def _has(kinds: list[UnitSpec], test: Callable[[AbilitySpec], object]) -> bool:
    return any(test(ability) for kind in kinds for ability in kind.abilities)


def _fires(kinds: list[UnitSpec], test: Callable[[WeaponSpec], object]) -> bool:
    return any(test(weapon) for kind in kinds for weapon in kind.weapons.values())


def _splashes(kind: UnitSpec) -> bool:
    return bool(_fires([kind], lambda weapon: weapon.splash) or kind.launches or kind.ability("transform"))


def _any_mines(kinds: list[UnitSpec]) -> bool:
    return any(kind.trigger_range for kind in kinds) or _has(kinds, lambda ability: ability.uses_ammo)


def _is_transport(kind: UnitSpec) -> bool:
    return bool(kind.room and kind.top_speed)


def _unit(lack: str, test: Callable[[UnitSpec], object]) -> Need:
    return Need(f"The unit {lack}.", lambda fight: bool(test(fight.unit)))


def _ability(lack: str, test: Callable[[AbilitySpec], object]) -> Need:
    return _unit(lack, lambda kind: _has([kind], test))


def _enemy(lack: str, test: Callable[[list[UnitSpec]], object]) -> Need:
    return Need(f"No enemy {lack}.", lambda fight: bool(test(fight.enemies)))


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
    "walls": Need("The map is open.", _has_walls),
    "heights": Need(
        "The map is flat.",
        lambda fight: fight.scenario.ground.tile_heights.min() < fight.scenario.ground.tile_heights.max(),
    ),
    "fog": Need("The fight has no fog.", lambda fight: fight.scenario.file.fog),
    "objective": Need("The fight has no objective but to destroy the enemy.", _has_objective),
    "shelters": Need("The army has no shelter.", lambda fight: any(kind.shelter_range for kind in fight.friends)),
    "own-mines": Need("The army has no mines.", lambda fight: _any_mines(fight.friends)),
    "outranged": Need("The unit is no gunner, or no enemy outranges it.", _is_outranged),
    "batteries": Need(
        "Nothing recharges the unit's shields.",
        lambda fight: fight.unit.shields > 0 and _has(fight.friends, lambda ability: ability.patient_comes),
    ),
    "rides": Need(
        "The unit has no transport to board.",
        lambda fight: fight.unit.space > 0 and any(map(_is_transport, fight.friends)),
    ),
    # The unit's own nature.
    "armed": _unit("has no weapon", lambda kind: kind.weapons),
    "unarmed": _unit("is armed", lambda kind: not kind.weapons),
    "melee": _unit("has no melee weapon", lambda kind: _fires([kind], lambda weapon: weapon.range <= MELEE_PX)),
    "ranged": _unit("has no ranged weapon", lambda kind: _fires([kind], lambda weapon: weapon.range > MELEE_PX)),
    "splash": _unit("does no splash damage", _splashes),
    "launches": _unit("needs no ammunition", lambda kind: kind.launches),
    "detects": _unit("is no detector", lambda kind: "detector" in kind.traits),
    "deploys": _unit(
        "does not siege or fight burrowed", lambda kind: kind.ability("transform") or kind.fights_burrowed
    ),
    "hides": _unit("does not burrow to hide", lambda kind: kind.ability("burrow") and not kind.fights_burrowed),
    "spells": _ability("has no spell", _is_spell),
    "stims": _ability("has no stimulant", lambda ability: ability.action == "cast" and ability.target == "self"),
    "cloak": _ability("cannot cloak", lambda ability: ability.action == "cloak"),
    "mines": _ability("lays no mines", lambda ability: ability.uses_ammo),
    "heals": _ability("does not heal", lambda ability: ability.automatic_within),
    "repairs": _ability(
        "does not repair",
        lambda ability: ability.action == "mend" and not (ability.automatic_within or ability.patient_comes),
    ),
    # What it faces.
    "enemy-healers": _enemy("heals or repairs", lambda kinds: _any_can(kinds, "mend")),
    "enemy-mines": _enemy("has mines", _any_mines),
    "enemy-bombs": _enemy("has mines or scarabs", lambda kinds: _any_mines(kinds) or any(k.launches for k in kinds)),
    "enemy-lines": _enemy("fires along a line", lambda kinds: _fires(kinds, lambda weapon: weapon.delivery == "line")),
    "enemy-blind-spots": _enemy(
        "has a minimum range",
        lambda kinds: _any_can(kinds, "transform") or _fires(kinds, lambda weapon: weapon.min_range),
    ),
    "harmful-areas": Need(
        "No spell leaves a harmful area.",
        lambda fight: _has(
            fight.friends + fight.enemies,
            lambda ability: ability.zone in ("pulse", "disarm") or ability.effect == "irradiate",
        ),
    ),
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
