"""Units and upgrades by the names that players use: "lings", "dragoon range", "+2 carapace".

It knows the rest of Brood War's names too, so that a real name is never taken for a misspelling.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from microvolve.files import Document, read_toml
from microvolve.names import fold
from microvolve.scenario.specs import UnitSpec, UpgradeSpec

_LEVELLED = (
    re.compile(r"\+?(?P<level>\d{1,3})[\s_-]+(?P<name>.+)"),
    re.compile(r"(?P<name>.+?)(level[\s_-]*)?\+?(?P<level>\d{1,3})", re.IGNORECASE),
)
_SYNONYMS = {"attack": "weapons?|attacks|damage", "armor": "armour|plating", "sight": "vision"}
_SAID_OF_SEVERAL_RACES = ("ground armor", "ground attack", "air armor", "air attack")


class _Words(Document):
    unit_nicknames: dict[str, list[str]]
    upgrade_nicknames: dict[str, list[str]]
    other_units: dict[str, list[str]]  # by race
    other_upgrades: dict[str, list[str]]


class Vocabulary:
    """Its tables lead from a spelling to the proper name, whether or not that is modelled."""

    def __init__(
        self, units: Mapping[str, UnitSpec], upgrades: Mapping[str, UpgradeSpec], abilities: Iterable[str]
    ) -> None:
        self._units, self._upgrades, self._abilities = units, upgrades, list(abilities)
        self._words = _Words.model_validate(read_toml(Path(__file__).with_suffix(".toml")))

    def unit(self, text: str) -> str | None:
        return self._unit_spellings.get(fold(text))

    def upgrade(self, text: str) -> tuple[str, int] | None:
        """An upgrade or ability, and the level that the text gives it."""
        if name := self._upgrade_spellings.get(_upgrade_key(text)):
            return name, 1
        words, level = split_level(text)
        name = self._shared_upgrade_spellings.get(_upgrade_key(words)) or self._upgrade_spellings.get(
            _upgrade_key(words)
        )
        return (name, level) if name else None

    @cached_property
    def full_unit_names(self) -> dict[str, str]:
        """The spellings to look for misspellings of. Nicknames are too short: "king" is no slip for "ling"."""
        spellings = {each: name for name, unit in self._units.items() for each in (name, unit.bwapi_name)}
        for race, names in self._words.other_units.items():
            spellings |= {each: name for name in names for each in (name, f"{race} {name}")}
        return spellings

    @cached_property
    def full_upgrade_names(self) -> dict[str, str]:
        """Like `full_unit_names`, with phrases such as "dragoon range"."""
        phrases = {f"{unit} {effect}": name for unit, effect, name in (*self._shared_effects(), *self._own_effects())}
        others = [name for names in self._words.other_upgrades.values() for name in names]
        return phrases | {name: name for name in (*self._upgrades, *self._abilities, *others)}

    @cached_property
    def _unit_spellings(self) -> dict[str, str]:
        spellings = _by_nickname(self._words.unit_nicknames) | self.full_unit_names
        plurals = {re.sub("y$", "ie", spelling) + "s": name for spelling, name in spellings.items()}
        return {fold(spelling): name for spelling, name in (plurals | spellings).items()}

    @cached_property
    def _shared_upgrade_spellings(self) -> dict[str, str]:
        """With a level, "ultralisk armor" is the race's carapace. Without one it is the Ultralisk's own plating."""
        return self._phrases(self._shared_effects())

    @cached_property
    def _upgrade_spellings(self) -> dict[str, str]:
        raceless = {re.sub("^(terran|protoss|zerg)-", "", name): name for name in self._upgrades}
        spellings = raceless | _by_nickname(self._words.upgrade_nicknames) | self.full_upgrade_names
        keyed = {_upgrade_key(spelling): name for spelling, name in spellings.items()}
        for spelling in _SAID_OF_SEVERAL_RACES:
            del keyed[_upgrade_key(spelling)]
        return self._shared_upgrade_spellings | self._phrases(self._own_effects()) | keyed

    def _phrases(self, effects: Iterator[tuple[str, str, str]]) -> dict[str, str]:
        spellings = self._unit_spellings.items()
        return {
            each + fold(effect): name for unit, effect, name in effects for each, meant in spellings if meant == unit
        }

    def _shared_effects(self) -> Iterator[tuple[str, str, str]]:
        """A unit, what is improved, and the upgrade with levels that does it."""
        for name, unit in self._units.items():
            if unit.armor_upgrade:
                yield name, "armor", unit.armor_upgrade
            yield from ((name, "attack", weapon.upgrade) for weapon in unit.weapons.values() if weapon.upgrade)

    def _own_effects(self) -> Iterator[tuple[str, str, str]]:
        """The same for the upgrades that help one unit."""
        for name, upgrade in self._upgrades.items():
            effects = {
                "range": upgrade.ground_range or upgrade.air_range,
                "speed": upgrade.speed_factor,
                "attack speed": upgrade.halves_cooldown,
                "armor": upgrade.armor,
                "sight": upgrade.sight,
                "energy": upgrade.energy,
                "capacity": upgrade.ammo,
            }
            if upgrade.unit:
                yield from ((upgrade.unit, effect, name) for effect, size in effects.items() if size)


def split_level(text: str) -> tuple[str, int]:
    """An upgrade's name and its level, which may come first or last."""
    parts = next(filter(None, (pattern.fullmatch(text.strip()) for pattern in _LEVELLED)), None)
    return (parts["name"].rstrip(" _-"), int(parts["level"])) if parts else (text, 1)


def _by_nickname(nicknames: Mapping[str, list[str]]) -> dict[str, str]:
    return {nickname: name for name in nicknames for nickname in nicknames[name]}


def _upgrade_key(text: str) -> str:
    """One form for "marine weapons" and "Marine attack upgrade"."""
    key = re.sub("upgrades?$", "", fold(text))
    for word, others in _SYNONYMS.items():
        key = re.sub(f"({others})$", word, key)
    return key
