"""Recording a game by playing it a frame at a time and looking at the table, so the engine need not know."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, compiled, plain
from microvolve.engine.geometry import gap
from microvolve.engine.squad import FIGHT
from microvolve.engine.state import slots
from microvolve.engine.world import FINE, NOBODY, Unit
from microvolve.games.batch import Batch, Outcomes
from microvolve.games.loop import Table
from microvolve.viewer.overlays import Overlay, overlays_for

Whole = NDArray[np.int32]

# A game with more frames than these allow is sampled at a longer stride.
MAX_SAMPLES = 20_000
MAX_UNIT_SAMPLES = 1_000_000

_UNIT_FIELDS = ("alive", "x", "y", "heading", "hp", "shields", "cooldown", "order", "target", "shot_frame")
_MIND_FIELDS = ("turret_heading", "turret_target")
_MEMBER_FIELDS = ("reason", "subject", "command_frame")
_COMMAND_FIELDS = ("order", "target", "x", "y")


@dataclass(frozen=True)
class Recording:
    """One game. A sample is the state on one frame, with what the controllers decided on seeing it."""

    outcome: Outcomes  # of one game
    frames: Whole  # by sample
    players: Whole  # by unit: 0 for ours and 1 for theirs, whichever ends they had
    types: Whole  # by unit: the index in `Arena.kinds`
    goals: Whole  # a row of unit, x and y for each unit that has somewhere to reach
    columns: dict[str, Whole]  # by [sample, unit]
    bullets: Whole  # a row of sample, shooter, x and y for each bullet in flight
    overlays: list[Overlay]

    @cached_property
    def alive(self) -> NDArray[np.bool_]:
        return self.columns["alive"].astype(bool)

    @cached_property
    def shots(self) -> Whole:
        """A row of sample, shooter and target for each attack, in order of time."""
        samples, shooters = np.nonzero(np.diff(self.columns["shot_frame"], axis=0))
        targets = self.columns["target"][samples + 1, shooters]
        for name in ("target", "command_target"):  # a target that died on that frame is already forgotten
            targets = np.where(targets == NOBODY, self.columns[name][samples, shooters], targets)
        shots = np.stack([samples + 1, shooters, targets], axis=1)
        return np.asarray(shots[shots[:, 2] != NOBODY], np.int32)

    def totals(self, *names: str) -> Whole:
        """The sum of these columns over each player's living units, by [player, sample]."""
        values = sum(self.columns[name] for name in names) * self.alive
        return np.array([values[:, self.players == player].sum(axis=1) for player in range(2)], np.int32)


def record(batch: Batch) -> Recording:
    """Record a batch of one game. It is played twice, since its length decides the stride."""
    table = Table.new()
    length = int(batch.play(table)["frames"][0])
    outcome = batch.play(table, frames=0)
    units = plain(table.game.world.units)[: table.game.world.sides[1].end]
    stride = max(-(-length // min(MAX_SAMPLES, MAX_UNIT_SAMPLES // len(units))), 1)
    frames = np.append(np.arange(0, length, stride), length).astype(np.int32)
    sampler = _Sampler(table, units, len(frames))
    overlays = overlays_for(batch.pairing, table, frames)
    for sample in range(len(frames)):
        sampler.note_state(sample)
        for overlay in overlays:
            overlay.note_state(sample)
        outcome = batch.play_on(table, 1)
        sampler.note_decisions(sample)
        for overlay in overlays:
            overlay.note_decisions(sample)
        if stride > 1:
            batch.play_on(table, stride - 1)
    players, types = (units["side"] ^ table.swapped).astype(np.int32), units["type"].astype(np.int32)
    return Recording(outcome, frames, players, types, sampler.goals(), sampler.columns(), sampler.bullets(), overlays)


@compiled
def _measure_gaps(units: Array[Unit], subjects: Array[int], gaps: Array[int]) -> None:
    """From each living unit to its rule's subject. A user's controller may name any number as one."""
    for unit in units:
        subject = subjects[unit.id]
        gaps[unit.id] = gap(unit, units[subject]) if unit.alive and 0 <= subject < len(units) else 0


class _Sampler:
    """Copies from live views of the table's fields."""

    def __init__(self, table: Table, units: NDArray[Any], samples: int) -> None:
        game, self._units = table.game, units
        self._game, self._bullets = game, plain(game.bullets)
        self._minds = slots(game)["mind"][: len(units)]
        self._state = {name: units[name] for name in _UNIT_FIELDS} | {name: self._minds[name] for name in _MIND_FIELDS}
        self._seen = units.copy()
        self._members = plain(game.squads[0].members)[: len(units)].copy()
        self._gaps = np.zeros(len(units), np.int64)
        ranks = [slice(side.first, side.end) for side in game.world.sides]
        self._copies = [
            (_words(self._members[own]), _words(plain(squad.members)[own]))
            for own, squad in zip(ranks, game.squads, strict=True)
        ]
        self._decisions = (
            {name: self._members[name] for name in _MEMBER_FIELDS}
            | {f"command_{name}": self._members["command"][name] for name in _COMMAND_FIELDS}
            | {"gap": self._gaps}
        )
        self._columns = {name: np.empty((samples, len(units)), np.int32) for name in self._state | self._decisions}
        self._flights = [np.empty((0, 4), np.int32)]

    def note_state(self, sample: int) -> None:
        _words(self._seen)[:] = _words(self._units)
        for name, view in self._state.items():
            self._columns[name][sample] = view
        bullets = self._bullets[: self._game.bullet_count]
        if (flying := bullets["flying"]).any():
            fields = (np.full(len(bullets), sample), bullets["shooter"], bullets["fine_x"] // FINE)
            self._flights.append(np.stack([*fields, bullets["fine_y"] // FINE], axis=1, dtype=np.int32)[flying])

    def note_decisions(self, sample: int) -> None:
        """Call this after the step that follows `note_state`."""
        for copy, original in self._copies:
            copy[:] = original
        _measure_gaps.program(self._seen, self._decisions["subject"].copy(), self._gaps)
        for name, view in self._decisions.items():
            self._columns[name][sample] = view

    def columns(self) -> dict[str, Whole]:
        """A turret's own choice counts as its unit's target."""
        columns, turreted = dict(self._columns), self._minds["turreted"]
        turret_target = columns.pop("turret_target")
        columns["target"] = np.where(turreted & (columns["target"] == NOBODY), turret_target, columns["target"])
        return columns

    def bullets(self) -> Whole:
        return np.concatenate(self._flights)

    def goals(self) -> Whole:
        members = self._members
        goals = np.stack([self._units["id"], members["goal_x"], members["goal_y"]], axis=1, dtype=np.int32)
        return goals[members["task"] != FIGHT]  # type: ignore[no-any-return]


def _words(records: NDArray[Any]) -> NDArray[np.int64]:
    """NumPy copies records a field at a time, and these ten times faster."""
    return records.view(np.int64)
