"""The numbers being searched, and how a point among them becomes a policy."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from microvolve.controllers.definition import Parameter
from microvolve.controllers.explanations.registry import inert_parameters
from microvolve.controllers.explanations.situations import Situation
from microvolve.controllers.players import values_of
from microvolve.controllers.policy import MAX_SETS, Matchup, Policy
from microvolve.errors import InputError
from microvolve.scenario.specs import UnitSpec

Floats = NDArray[np.float64]

BY_TYPE_CHOICES = ("none", "own", "matchup")
MAX_DIMENSIONS = 1000


class Space:
    """A point has one share, from 0 to 1, for each of `names`: how far that parameter lies from low to high.

    `by_type` gives each own unit type, or each pair of own and enemy type, a set of parameters to itself.
    """

    def __init__(self, start: Policy, situations: Sequence[Situation], by_type: str) -> None:
        table = start.controller.parameters
        if not table:
            raise InputError(f"controller: {start.controller.name} has no parameters to evolve")
        self.situations, self._by_type = situations, by_type
        own = _distinct(each.unit for each in situations)
        self.template = _with_sets(start, own, _distinct(kind for each in situations for kind in each.enemies), by_type)
        self._base = values_of(self.template)
        matchups = list(self.template.by_type)
        self._cells = [(0, column) for column, each in enumerate(table.values()) if each.shared or not matchups]
        self._cells += [
            (row, column)
            for row in range(1, len(matchups) + 1)
            for column, each in enumerate(table.values())
            if not each.shared
        ]
        if len(self._cells) > MAX_DIMENSIONS:
            raise InputError(f"by_type: {len(self._cells)} numbers are too many to search; choose 'own' or 'none'")
        keys = list(table)
        self.keys = [keys[column] for _, column in self._cells]  # each share's parameter
        self.applies_to = [_label(matchups[row - 1]) if row else "" for row, _ in self._cells]  # empty for all units
        self.parameters: list[Parameter] = [table[key] for key in self.keys]
        self.names = [f"{key} ({to})" if to else key for key, to in zip(self.keys, self.applies_to, strict=True)]
        holders = [situations, *([each for each in situations if each.unit.name == mine] for mine, _ in matchups)]
        inert = [inert_parameters(start.controller, each) for each in holders]
        self.can_act = np.array([keys[column] not in inert[row] for row, column in self._cells])
        self.low, self.high, self._step, self._levels = (
            np.array([getattr(each, field) for each in self.parameters], float)
            for field in ("low", "high", "step", "levels")
        )
        self.start = self.to_shares([self._base[cell] for cell in self._cells])

    def __len__(self) -> int:
        return len(self._cells)

    def point_of(self, policy: Policy) -> Floats:
        """The nearest point to another policy of the same controller."""
        return Space(policy, self.situations, self._by_type).start

    def changes_in(self, point: Floats) -> NDArray[np.intp]:
        """The shares that give another value than the start's, among those that can act."""
        return np.flatnonzero((self.to_vectors(point) != self.to_vectors(self.start)) & self.can_act)

    def to_shares(self, vectors: ArrayLike) -> Floats:
        return (np.asarray(vectors, float) - self.low) / (self.high - self.low)  # type: ignore[no-any-return]

    def to_vectors(self, shares: ArrayLike) -> Floats:
        """In game units, on each parameter's grid."""
        steps = np.rint(np.clip(shares, 0, 1) * (self.high - self.low) / self._step)
        return np.round(self.low + np.minimum(steps, self._levels - 1) * self._step, 9)  # type: ignore[no-any-return]

    def values(self, shares: Floats) -> Floats:
        """By [point, set, parameter], as a batch of games takes them."""
        values = np.repeat(self._base[None], len(shares), axis=0)
        rows, columns = np.array(self._cells).T
        vectors = self.to_vectors(shares)
        values[:, :, columns[rows == 0]] = vectors[:, None, rows == 0]
        values[:, rows, columns] = vectors
        return values

    def policy(self, point: ArrayLike, name: str | None = None, origin: dict[str, Any] | None = None) -> Policy:
        table = self.template.controller.parameters
        general, *others = (dict(zip(table, row, strict=True)) for row in self.values(np.array([point]))[0].tolist())
        return _policy(self.template, general, dict(zip(self.template.by_type, others, strict=True)), name, origin)


def _distinct(kinds: Iterable[UnitSpec]) -> list[UnitSpec]:
    return list({kind.name: kind for kind in kinds}.values())


def _label(matchup: Matchup) -> str:
    return " against ".join(name for name in matchup if name)


def _with_sets(start: Policy, own: Sequence[UnitSpec], enemy: Sequence[UnitSpec], by_type: str) -> Policy:
    """The start, with exactly the sets that are to be searched. A single set is the general one."""
    foes: Sequence[UnitSpec | None] = enemy if by_type == "matchup" and len(enemy) > 1 else [None]
    if by_type != "none" and len(own) * len(foes) > MAX_SETS:
        raise InputError(f"by_type: {len(own) * len(foes)} sets are over the limit of {MAX_SETS}")
    rows = [dict(zip(start.parameters, values, strict=True)) for values in start.sets]
    only_foe = enemy[0] if len(enemy) == 1 else None
    sets: dict[Matchup, dict[str, float]] = {
        (mine.name, foe.name if foe else None): rows[start.set_number(mine, foe or only_foe)]
        for mine in own
        for foe in foes
    }
    if len(sets) == 1:
        return _policy(start, next(iter(sets.values())), {})
    return _policy(start, start.parameters, {} if by_type == "none" else sets)


def _policy(
    like: Policy,
    general: dict[str, float],
    sets: dict[Matchup, dict[str, float]],
    name: str | None = None,
    origin: dict[str, Any] | None = None,
) -> Policy:
    table = like.controller.parameters
    by_type = {matchup: {key: row[key] for key in table if not table[key].shared} for matchup, row in sets.items()}
    names = [each for matchup in sets for each in matchup if each]
    return Policy(like.controller, general, by_type, name=name, origin=origin, unit_types=names)
