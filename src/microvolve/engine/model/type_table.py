"""Numbering the types that a fight needs: those that it starts with, and all that they can become or bring forth.

A unit's present figures are always those of its type. So one that is hastened, slowed, burrowed, captured or firing
from a shelter has a type for that form, whose `usual` is the type that players would call it by.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from microvolve.compiler import records
from microvolve.engine.model.abilities import Ability
from microvolve.engine.model.figures import fill_ability, fill_type
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.view.world import NOBODY
from microvolve.limits import MAX_SPEED_PX
from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.arsenal import Arsenal, longest_step
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.objectives import Objective
from microvolve.scenario.specs import UnitSpec

_HASTE_OF_EFFECT = {"stim": 1, "ensnare": -1}
_LINKS = ("usual", "other_form", "sheltered_form", "converted_form", "launches")
_KEPT_IN_BOTH_FORMS = ("hp", "shields", "armor", "size", "energy", "cost", "destroy_score", "traits", "abilities")
_FASTEST_TURN = 127


class _Key(NamedTuple):
    side: int
    name: str
    form: str = "usual"  # or "burrowed", "transformed" or "sheltered"
    haste: int = 0
    captured: bool = False  # it fights for the other side


class TypeTable:
    """The types that the armies start with come first, by side and then in the scenario's order."""

    def __init__(self, arsenals: Sequence[Arsenal], starting: Iterable[tuple[int, str]], counts: str) -> None:
        """`starting` gives the side and the type of each unit, and `counts` is the scenario's."""
        self._arsenals, self._counts = arsenals, counts
        self._numbers = {key: number for number, key in enumerate(dict.fromkeys(_Key(*pair) for pair in starting))}
        self.starting_count = len(self._numbers)
        self._hastes, self._shelter_range, self._converts = {0}, 0, False
        self.kinds: list[UnitSpec] = []
        self._links: list[dict[str, int]] = []
        known = None
        while known != (known := (len(self._numbers), len(self._hastes), self._shelter_range, self._converts)):
            keys = list(self._numbers)
            self.kinds, self._links = [self._kind(key) for key in keys], [self._links_of(key) for key in keys]

    def number(self, side: int, name: str) -> int:
        return self._numbers[_Key(side, name)]

    @property
    def has_abilities(self) -> bool:
        """Whether anything can happen that `abilities/` is needed for."""
        return any(needs_abilities(kind) for kind in self.kinds)

    @property
    def conceals(self) -> bool:
        """Whether a unit can be hidden from its enemies, fog aside."""
        return any(can_conceal(kind) for kind in self.kinds)

    def fill(self) -> tuple[Any, Any]:
        """The records of the types, and of their abilities."""
        types, abilities = records(UnitType, len(self.kinds)), list[tuple[int, AbilitySpec]]()
        for key, kind, spec, links in zip(self._numbers, types, self.kinds, self._links, strict=True):
            usual = self._usual(key)
            fill_type(kind, spec)
            kind.traits, kind.counted = usual.trait_bits, usual.counts(self._counts)
            kind.is_changed = key.form == "burrowed" or bool(spec.ability("transform") and not spec.top_speed)
            for link in _LINKS:
                kind[link] = links[link]
            kind.by_haste = [links.get(str(haste), self._numbers[key]) for haste in (-1, 0, 1)]
            kind.first_ability, kind.ability_count = len(abilities), len(spec.abilities)
            abilities += [(key.side, ability) for ability in spec.abilities]
            for field, weapon in spec.weapons.items():
                if weapon.on_hit:
                    kind[field].on_hit = len(abilities)
                    abilities.append((key.side, catalogue().abilities[weapon.on_hit]))
        table = records(Ability, len(abilities))
        for record, (side, ability) in zip(table, abilities, strict=True):
            fill_ability(record, ability, self._number_of(side, ability.spawns))
        return types, table

    def mark(self, types: Any, objectives: Sequence[Objective | None]) -> None:
        """Say which of these records' types the sides' objectives name. One that has been taken over is never named."""
        for key, kind in zip(self._numbers, types, strict=False):
            own, enemy = (None, None) if key.captured else (objectives[key.side], objectives[1 - key.side])
            kind.wanted, kind.protected = bool(enemy and key.name in enemy.kill), bool(own and key.name in own.protect)

    def _usual(self, key: _Key) -> UnitSpec:
        """One that would be hastened past the limit of speed is as fast as ever."""
        own, other = self._arsenals[key.side], self._arsenals[1 - key.side]
        kind = own.captured(key.name, key.haste, other) if key.captured else own.kind(key.name, key.haste)
        return kind if longest_step(kind) <= MAX_SPEED_PX else own.kind(key.name)

    def _kind(self, key: _Key) -> UnitSpec:
        kind = self._usual(key)
        unarmed = kind.but(ground_weapon=None, air_weapon=None)
        if key.form == "transformed":
            other = self._usual(key._replace(name=_other_form_of(kind)))
            own_name = {} if kind.name == kind.stock_name else {"name": kind.name}
            return other.but(**{field: getattr(kind, field) for field in _KEPT_IN_BOTH_FORMS}, **own_name)
        if key.form == "burrowed":
            return (kind if kind.fights_burrowed else unarmed).but(strides=None, speed=0)
        if key.form == "sheltered":
            further = self._shelter_range
            weapons = {
                field: each.model_copy(update={"range": each.range + further}) for field, each in kind.weapons.items()
            }
            return kind.but(
                strides=None, speed=0, turn_rate=_FASTEST_TURN, acquisition=kind.acquisition + further, **weapons
            )
        return unarmed if kind.fights_burrowed else kind

    def _links_of(self, key: _Key) -> dict[str, int]:
        """Its related types. This numbers those that are new, and notes what it can do to others."""
        kind, usual = self._usual(key), key._replace(form="usual")
        self._hastes |= {_HASTE_OF_EFFECT.get(ability.effect or "", 0) for ability in kind.abilities}
        self._shelter_range = max(self._shelter_range, kind.shelter_range)
        self._converts |= any(ability.outcome == "convert" for ability in kind.abilities)
        for ability in kind.abilities:
            self._number_of(key.side, ability.spawns)
        changed = "burrowed" if kind.ability("burrow") else "transformed" if kind.ability("transform") else "usual"
        shelters = self._shelter_range and kind.space == 1 and "terran" in kind.traits and not kind.worker
        links = {
            "usual": self._add(usual._replace(haste=0, captured=False)),
            "other_form": self._add(key._replace(form=changed) if key == usual else usual),
            "sheltered_form": self._add(key._replace(form="sheltered")) if shelters and kind.weapons else NOBODY,
            "converted_form": self._add(key._replace(captured=self._converts and not key.captured)),
            "launches": self._number_of(key.side, kind.launches),
        }
        return links | {str(haste): self._add(key._replace(haste=haste)) for haste in sorted(self._hastes)}

    def _number_of(self, side: int, name: str | None) -> int:
        return NOBODY if name is None else self._add(_Key(side, self._arsenals[side].kind(name).name))

    def _add(self, key: _Key) -> int:
        return self._numbers.setdefault(key, len(self._numbers))


def _other_form_of(kind: UnitSpec) -> str:
    return next(ability.becomes for ability in kind.abilities if ability.becomes)


def needs_abilities(kind: UnitSpec) -> bool:
    on_hit = any(weapon.on_hit for weapon in kind.weapons.values())
    passive = kind.room or kind.launches or kind.cloaking_radius or kind.lifetime or on_hit
    return bool(kind.abilities or passive or {"invisible", "burns", "launched"} & set(kind.traits))


def can_conceal(kind: UnitSpec) -> bool:
    hides = kind.ability("burrow", "cloak") or "invisible" in kind.traits
    return bool(hides or kind.room or kind.launches or kind.cloaking_radius or kind.trigger_range)
