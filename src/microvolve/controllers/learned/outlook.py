"""Showing a fight to an agent in the shapes of another, such as the one that it was trained on.

A network takes a fixed number of rows. If there are fewer units than that, the spare rows are blank, as those of dead
units are. If there are more, each agent is shown the nearest.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import plain
from microvolve.controllers.learned.ability_actions import FIRST_TARGET
from microvolve.controllers.learned.actions import FIRST_ATTACK
from microvolve.controllers.learned.features import ALIVE, RELATION_COLUMNS, UNIT_COLUMNS
from microvolve.engine.arena import Arena

Indices = NDArray[np.intp]

BLANK = -1  # as an index, it picks the padding at the end of an axis


@dataclass(frozen=True)
class Outlook:
    """What decides the shapes of one side's observations and masks."""

    friends: int  # slots
    enemies: int
    types: tuple[tuple[bool, str], ...]  # for each column of types: whether it is a friend's, and its name
    places: int  # in the longest list of abilities

    @classmethod
    def of(cls, arena: Arena, side: int) -> "Outlook":
        slots = [len(army) for army in arena.scenario.armies]
        first_sides = set(plain(arena.model.recruits)["type"][: slots[0]].tolist())
        kinds = enumerate(arena.kinds[: arena.starting_kinds])
        types = tuple(((number in first_sides) != side, kind.name) for number, kind in kinds)
        return cls(slots[side], slots[1 - side], types, max(len(kind.abilities) for kind in arena.kinds))

    @property
    def shown_types(self) -> tuple[tuple[bool, str], ...]:
        """With one type a side, a row's place already says what it is."""
        return self.types if len(self.types) > 2 else ()

    def looks_like(self, other: "Outlook") -> bool:
        return replace(self, types=self.shown_types) == replace(other, types=other.shown_types)


@dataclass(frozen=True)
class Fitted:
    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    meanings: Indices  # by [game, agent, action]: the action of the real fight that it stands for


def fit(
    observations: NDArray[np.float32], masks: NDArray[np.bool_], real: Outlook, wanted: Outlook, row_width: int
) -> Fitted:
    """The real fight's rows must have a column for each of its `types`."""
    games, agents, _ = observations.shape
    end = (real.friends + real.enemies) * row_width
    rows = observations[..., :end].reshape(games, agents, -1, row_width)
    friends = _nearest(rows[:, :, 1 : real.friends], wanted.friends - 1)
    enemies = _nearest(rows[:, :, real.friends :], wanted.enemies)
    picks = np.concatenate(
        [np.zeros((games, agents, 1), np.intp), _shifted(friends, 1), _shifted(enemies, real.friends)], 2
    )
    types = [UNIT_COLUMNS + real.types.index(each) if each in real.types else BLANK for each in wanted.shown_types]
    columns = [*range(UNIT_COLUMNS), *types, *range(UNIT_COLUMNS + len(real.types), row_width)]
    padded = np.pad(rows, ((0, 0), (0, 0), (0, 1), (0, 1)))
    shown = padded[np.arange(games)[:, None, None], np.arange(agents)[:, None], picks][..., columns]
    actions = [_everywhere(np.arange(FIRST_ATTACK), enemies), _shifted(enemies, FIRST_ATTACK)]
    if masks.shape[2] > FIRST_ATTACK + real.enemies:
        actions += _ability_actions(_friends_slots(friends), enemies, real, wanted)
    meanings = np.concatenate(actions, axis=2)
    whole = np.concatenate([shown.reshape(games, agents, -1), observations[..., end:]], axis=2)
    return Fitted(whole, np.take_along_axis(masks, meanings, axis=2) & (meanings != BLANK), meanings)


def _nearest(rows: NDArray[np.float32], count: int) -> Indices:
    """By [game, agent, place], the rows to show. A unit keeps its own place if it has one, and others fill the gaps."""
    places = np.arange(count)
    picks = _everywhere(np.where(places < rows.shape[2], places, BLANK), rows).copy()
    if rows.shape[2] > count:
        gaps = np.where(rows[..., ALIVE] > 0, rows[..., -RELATION_COLUMNS], np.inf)
        is_shown = np.zeros(gaps.shape, bool)
        np.put_along_axis(is_shown, np.argsort(gaps, axis=2, kind="stable")[..., :count], True, axis=2)
        picks[~is_shown[..., :count]] = count + np.nonzero(is_shown[..., count:])[2]
    return picks


def _friends_slots(others: Indices) -> Indices:
    """Rows leave out the agent itself, which abilities count in its own slot, or else in the last."""
    agents, places = np.arange(others.shape[1])[:, None], np.arange(others.shape[2] + 1)
    slots = np.concatenate([others + (others >= agents), np.broadcast_to(agents, (*others.shape[:2], 1))], axis=2)
    own = np.minimum(agents, others.shape[2])
    return np.take_along_axis(slots, np.where(places == own, -1, places - (places > own))[None], axis=2)


def _ability_actions(friends: Indices, enemies: Indices, real: Outlook, wanted: Outlook) -> list[Indices]:
    """In the order that `ability_actions.py` gives."""
    slots, shown = max(real.friends, real.enemies), max(wanted.friends, wanted.enemies)
    friends, enemies = (
        np.pad(each, ((0, 0), (0, 0), (0, shown - each.shape[2])), constant_values=BLANK) for each in (friends, enemies)
    )
    unloading = FIRST_ATTACK + real.enemies
    actions = [_everywhere(np.array([unloading]), friends), _shifted(friends, unloading + 1)]
    on_itself = _everywhere(np.arange(FIRST_TARGET), friends)
    uses = np.concatenate([on_itself, _shifted(friends, FIRST_TARGET), _shifted(enemies, FIRST_TARGET + slots)], axis=2)
    for place in range(wanted.places):
        first = unloading + 1 + slots + place * (FIRST_TARGET + 2 * slots)
        actions.append(_shifted(uses, first) if place < real.places else np.full_like(uses, BLANK))
    return actions


def _shifted(indices: Indices, offset: int) -> Indices:
    return np.where(indices == BLANK, BLANK, indices + offset)


def _everywhere(indices: Indices, like: NDArray[np.generic]) -> Indices:
    """The same for every game and agent."""
    return np.broadcast_to(indices, (*like.shape[:2], len(indices)))
