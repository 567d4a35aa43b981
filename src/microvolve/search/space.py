"""The numbers being searched, and how a point among them becomes a policy."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from microvolve.controllers.definition import Parameter
from microvolve.controllers.explanations.registry import inert_parameters
from microvolve.controllers.explanations.situations import Situation
from microvolve.controllers.footing import GROUND_NEEDS, GROUND_WORDS
from microvolve.controllers.players import values_of
from microvolve.controllers.policy import MAX_SETS, Condition, Policy, condition_of
from microvolve.errors import InputError
from microvolve.scenario.specs import UnitSpec

Floats = NDArray[np.float64]

BY_TYPE_CHOICES = ("none", "own", "matchup", "ground", "own-ground", "matchup-ground")
MAX_DIMENSIONS = 1000  # not counting the numbers of arrays


class Space:
    """A point has one share, from 0 to 1, for each of `names`: how far that number lies from low to high.

    `by_type` gives each own unit type, or each pair of own and enemy type, a set of parameters to itself, and may
    give each kind of ground one too. The single parameters come first, and there are `singles` of them. The numbers
    of the arrays follow, at the places in `arrays`. A parameter with `needs` is left out where it cannot act.
    """

    def __init__(self, start: Policy, situations: Sequence[Situation], by_type: str) -> None:
        controller = start.controller
        table = controller.parameters
        if not (table or controller.arrays):
            raise InputError(f"controller: {controller.name} has no parameters to evolve")
        self.situations, self._by_type = situations, by_type
        self.template = _with_sets(start, situations, by_type)
        self._base = values_of(self.template)
        cells = _searched_cells(self.template, situations)
        self.singles = len(cells)
        if self.singles > MAX_DIMENSIONS:
            raise InputError(f"by_type: {self.singles} numbers are too many to search; choose 'own' or 'none'")
        labels = ["", *(_label(condition_of(key)) for key in self.template.by_type)]
        self.keys = [key for _, key in cells]  # each share's parameter
        self.applies_to = [labels[row] for row, _ in cells]  # empty for all units
        self.parameters: list[Parameter] = [table[key] for key in self.keys]
        self.names = [f"{key} ({to})" if to else key for key, to in zip(self.keys, self.applies_to, strict=True)]
        self.arrays: dict[str, slice] = {}
        columns = [controller.columns[key] for key in self.keys]
        for key in controller.arrays:
            columns += self._add_array(key)
        if not columns:
            raise InputError(f"controller: none of the parameters of {controller.name} can act in this fight")
        self._rows, self._columns = np.zeros(len(columns), np.intp), np.array(columns)
        self.can_act = np.ones(len(columns), bool)
        self._rows[: self.singles], self.can_act[: self.singles] = [row for row, _ in cells], list(cells.values())
        self.low, self.high, self.step, self._levels = (
            np.array([getattr(each, field) for each in self.parameters], float)
            for field in ("low", "high", "step", "levels")
        )
        self._shared = np.array([each.shared for each in self.parameters])
        self.start = self.to_shares(self._base[self._rows, self._columns])

    def __len__(self) -> int:
        return len(self.keys)

    def point_of(self, policy: Policy) -> Floats:
        """The nearest point to another policy of the same controller."""
        return Space(policy, self.situations, self._by_type).start

    def changed(self, point: Floats) -> NDArray[np.bool_]:
        """Which shares give another value than the start's, among those that can act."""
        return (self.to_vectors(point) != self.to_vectors(self.start)) & self.can_act  # type: ignore[no-any-return]

    def changes_in(self, point: Floats) -> NDArray[np.intp]:
        """The places of the changes. An array's numbers work only together, so it is one change, at its first place."""
        changed = self.changed(point)
        arrays = np.array([places.start for places in self.arrays.values() if changed[places].any()], np.intp)
        return np.concatenate([np.flatnonzero(changed[: self.singles]), arrays])

    def to_shares(self, vectors: ArrayLike) -> Floats:
        return (np.asarray(vectors, float) - self.low) / (self.high - self.low)  # type: ignore[no-any-return]

    def to_vectors(self, shares: ArrayLike) -> Floats:
        """In game units, on each parameter's grid."""
        steps = np.rint(np.clip(shares, 0, 1) * (self.high - self.low) / self.step)
        return np.round(self.low + np.minimum(steps, self._levels - 1) * self.step, 9)  # type: ignore[no-any-return]

    def values(self, shares: Floats) -> Floats:
        """By [point, set, column], as a batch of games takes them."""
        values, vectors = np.repeat(self._base[None], len(shares), axis=0), self.to_vectors(shares)
        values[:, :, self._columns[self._shared]] = vectors[:, None, self._shared]
        values[:, self._rows, self._columns] = vectors
        return values

    def policy(self, point: ArrayLike, name: str | None = None, origin: dict[str, Any] | None = None) -> Policy:
        controller, rows = self.template.controller, self.values(np.array([point]))[0]
        general, *others = ({key: row[controller.columns[key]] for key in controller.parameters} for row in rows)
        for key, array in self.template.arrays.items():
            general[key] = rows[0, controller.columns[key] :][: array.size].reshape(array.shape)
        return _policy(self.template, general, dict(zip(self.template.by_type, others, strict=True)), name, origin)

    def _add_array(self, key: str) -> range:
        """Return the columns of its numbers."""
        controller, array = self.template.controller, self.template.arrays[key]
        self.arrays[key] = slice(len(self), len(self) + array.size)
        self.keys += [key] * array.size
        self.applies_to += [""] * array.size
        self.parameters += [controller.arrays[key].each] * array.size
        self.names += [f"{key}{list(index)}" for index in np.ndindex(array.shape)]
        return range(controller.columns[key], controller.columns[key] + array.size)


def _searched_cells(template: Policy, situations: Sequence[Situation]) -> dict[tuple[int, str], bool]:
    """By set and parameter, whether it can act. The general set counts only if some unit uses it."""
    controller, conditions = template.controller, [Condition(), *map(condition_of, template.by_type)]
    general_is_used = all(each.ground for each in conditions[1:])
    cells = {}
    for row, condition in enumerate(conditions):
        holders = [each for each in situations if condition.own in (None, each.unit.name)]
        inert = inert_parameters(controller, holders)
        for key, parameter in controller.parameters.items():
            belongs = (parameter.shared or general_is_used) if row == 0 else not parameter.shared
            if belongs and not (parameter.needs and key in inert):
                cells[row, key] = key not in inert
    return cells


def _distinct(kinds: Iterable[UnitSpec]) -> list[UnitSpec]:
    return list({kind.name: kind for kind in kinds}.values())


def _label(condition: Condition) -> str:
    types = " against ".join(name for name in (condition.own, condition.against) if name)
    return f"{types} {GROUND_WORDS[condition.ground]}".strip() if condition.ground else types


def _grounds_in(situations: Sequence[Situation], own: UnitSpec | None) -> list[str]:
    """Those other than open ground that a type, or any type, may fight on."""
    met = {ground for each in situations if own is None or own.name == each.unit.name for ground in each.grounds}
    return [ground for ground in GROUND_NEEDS if ground in met]


def _with_sets(start: Policy, situations: Sequence[Situation], by_type: str) -> Policy:
    """The start, with exactly the sets that are to be searched.

    If there is only one matchup, its set is the general one. The set for open ground names no ground, so that on
    another map it serves for any ground that the search did not meet.
    """
    own = _distinct(each.unit for each in situations)
    enemy = _distinct(kind for each in situations for kind in each.enemies)
    foes: Sequence[UnitSpec | None] = enemy if by_type.startswith("matchup") and len(enemy) > 1 else [None]
    only_own, only_foe = (kinds[0] if len(kinds) == 1 else None for kinds in (own, enemy))
    owners: Sequence[UnitSpec | None] = own
    if by_type in ("none", "ground") or len(own) * len(foes) == 1:
        owners = [None]
    rows = [dict(zip(start.parameters, values, strict=True)) for values in start.sets]
    sets: dict[Condition, dict[str, float]] = {}
    for mine in owners:
        for foe in foes:
            for ground in (None, *(_grounds_in(situations, mine) if by_type.endswith("ground") else ())):
                number = start.set_number(mine or only_own, foe or only_foe, ground or "open")
                sets[Condition(mine.name if mine else None, foe.name if foe else None, ground)] = rows[number]
    general = sets.pop(Condition(), start.parameters)
    if len(sets) > MAX_SETS:
        raise InputError(f"by_type: {len(sets)} sets are over the limit of {MAX_SETS}")
    return _policy(start, general | start.arrays, sets)


def _policy(
    like: Policy,
    general: dict[str, Any],
    sets: dict[Any, dict[str, float]],
    name: str | None = None,
    origin: dict[str, Any] | None = None,
) -> Policy:
    table = like.controller.parameters
    by_type = {key: {each: row[each] for each in table if not table[each].shared} for key, row in sets.items()}
    names = [each for key in sets for each in key[:2] if each]
    return Policy(like.controller, general, by_type, name=name, origin=origin, unit_types=names)
