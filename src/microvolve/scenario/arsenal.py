"""The unit types that one side can field or bring forth, with its upgrades."""

from microvolve import limits
from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.scenario.catalogue import catalogue, find_unit, find_upgrade
from microvolve.scenario.specs import UnitSpec
from microvolve.scenario.upgrades import upgraded


class Arsenal:
    def __init__(self, label: str, upgrades: list[str], own_types: dict[str, UnitSpec]) -> None:
        self._own_types, self._levels = own_types, dict[str, int]()
        self._kinds: dict[tuple[str, int], UnitSpec] = {}
        for number, text in enumerate(upgrades):
            with blame(f"{label}.upgrades[{number}]"):
                name, level = find_upgrade(text)
                if self._levels.setdefault(name, level) != level:
                    raise InputError(f"{name} is given at two levels")

    def kind(self, text: str, haste: int = 0) -> UnitSpec:
        """`haste` is as for `upgraded`."""
        base = find_unit(text, self._own_types)
        if (base.name, haste) not in self._kinds:
            self._kinds[base.name, haste] = upgraded(base, self._levels, haste)
        return self._kinds[base.name, haste]

    def captured(self, text: str, haste: int, captor: "Arsenal") -> UnitSpec:
        """Under the other side, it keeps its abilities and single upgrades, and has that side's weapons and armour."""
        kept = {name: level for name, level in self._levels.items() if not _has_levels(name)}
        return upgraded(find_unit(text, self._own_types), kept | captor._levels, haste)

    def recruit(self, text: str) -> UnitSpec:
        """A type that the side starts with, which must be within the limits."""
        kind = self.kind(text)
        hasty = any(ability.effect == "stim" for ability in kind.abilities)
        if (fastest := longest_step(self.kind(text, hasty))) > limits.MAX_SPEED_PX:
            raise InputError(f"its longest step is {fastest:g} px; the limit is {limits.MAX_SPEED_PX}")
        if "launched" in kind.traits and not kind.trigger_range:
            raise InputError(f"a {kind.name} exists only once launched; give the unit that launches it `ammo`")
        if kind.launches and "launched" not in self.kind(kind.launches).traits:
            raise InputError(f"a {kind.name} launches the stock {kind.launches}; give your own type another name")
        if len({name for name, _ in self._kinds}) > limits.MAX_SIDE_TYPES:
            raise InputError(f"a side may have at most {limits.MAX_SIDE_TYPES} unit types")
        return kind


def _has_levels(name: str) -> bool:
    return name in catalogue().upgrades and catalogue().upgrades[name].levels > 1


def longest_step(kind: UnitSpec) -> float:
    return max(kind.strides or [kind.speed])
