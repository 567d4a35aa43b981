"""Recording a game by playing it a frame at a time and looking at the match, so the engine need not know."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, compiled, plain
from microvolve.engine.geometry import gap
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.state.private import private_parts
from microvolve.engine.view.squad import FIGHT
from microvolve.engine.view.world import NOBODY, Unit
from microvolve.games.batch import Batch, Outcomes
from microvolve.games.match import Match, bot_for
from microvolve.viewer.replay.overlays import Overlay, overlays_for

Whole = NDArray[np.int32]

# A game with more frames than these allow is sampled at a longer stride.
MAX_SAMPLES = 20_000
MAX_UNIT_SAMPLES = 1_000_000

_UNIT_FIELDS = (
    "alive",
    "side",
    "type",
    "x",
    "y",
    "heading",
    "hp",
    "shields",
    "cooldown",
    "order",
    "target",
    "shot_frame",
)
_TURRET_FIELDS = ("heading", "target")
_MEMBER_FIELDS = ("reason", "subject", "command_frame")
_COMMAND_FIELDS = ("order", "target", "x", "y")


@dataclass(frozen=True)
class Recording:
    """One game. A sample is the state on one frame, with what the controllers decided on seeing it."""

    outcome: Outcomes  # of one game
    frames: Whole  # by sample
    goals: Whole  # a row of unit, x and y for each unit that has somewhere to reach
    columns: dict[str, Whole]  # by [sample, unit]
    bullets: Whole  # a row of sample, shooter, x and y for each bullet in flight
    overlays: list[Overlay]

    @cached_property
    def alive(self) -> NDArray[np.bool_]:
        return self.columns["alive"].astype(bool)

    @cached_property
    def players(self) -> Whole:
        """By unit, as it first appeared: 0 for ours and 1 for theirs, whichever ends they had."""
        return self._at_birth("player")

    @cached_property
    def types(self) -> Whole:
        """By unit, as it first appeared: the index in `Arena.kinds`."""
        return self._at_birth("type")

    @cached_property
    def lifetimes(self) -> Whole:
        """By unit: the sample after the last on which it was alive, or 0 if it never was."""
        return np.asarray((len(self.alive) - self.alive[::-1].argmax(axis=0)) * self.alive.any(axis=0), np.int32)

    def _at_birth(self, name: str) -> Whole:
        return self.columns[name][self.alive.argmax(axis=0), np.arange(self.alive.shape[1])]  # type: ignore[no-any-return]

    @cached_property
    def shots(self) -> Whole:
        """A row of sample, shooter and target for each attack, in order of time."""
        samples, shooters = np.nonzero((np.diff(self.columns["shot_frame"], axis=0) > 0) & self.alive[:-1])
        targets = self.columns["target"][samples + 1, shooters]
        for name in ("target", "command_target"):  # a target that died on that frame is already forgotten
            targets = np.where(targets == NOBODY, self.columns[name][samples, shooters], targets)
        shots = np.stack([samples + 1, shooters, targets], axis=1)
        return np.asarray(shots[shots[:, 2] != NOBODY], np.int32)

    def totals(self, *names: str) -> Whole:
        """The sum of these columns over each player's living units, by [player, sample]."""
        values = sum(self.columns[name] for name in names) * self.alive
        return np.array([(values * (self.columns["player"] == player)).sum(axis=1) for player in range(2)], np.int32)


def record(batch: Batch) -> Recording:
    """Record a batch of one game. It is played twice, since its length decides the stride."""
    match = batch.pairing.new_match()
    length = int(batch.play(match)["frames"][0])
    outcome = batch.play(match, frames=0)
    units = plain(match.game.world.units)[: match.game.world.unit_count]
    stride = max(-(-length // min(MAX_SAMPLES, MAX_UNIT_SAMPLES // len(units))), 1)
    frames = np.append(np.arange(0, length, stride), length).astype(np.int32)
    sampler = _Sampler(match, units, len(frames))
    overlays = overlays_for(batch.pairing, match, frames)
    for sample in range(len(frames)):
        sampler.note_state(sample)
        for overlay in overlays:
            overlay.note_state(sample)
        outcome = batch.play_on(match, 1)
        sampler.note_decisions(sample)
        for overlay in overlays:
            overlay.note_decisions(sample)
        if stride > 1:
            batch.play_on(match, stride - 1)
    return Recording(outcome, frames, sampler.goals(), sampler.columns(), sampler.bullets(), overlays)


@compiled
def _measure_gaps(units: Array[Unit], subjects: Array[int], gaps: Array[int]) -> None:
    """From each living unit to its rule's subject. A user's controller may name any number as one."""
    for unit in units:
        subject = subjects[unit.id]
        gaps[unit.id] = gap(unit, units[subject]) if unit.alive and 0 <= subject < len(units) else 0


class _Sampler:
    """Copies from live views of the match's fields."""

    def __init__(self, match: Match, units: NDArray[Any], samples: int) -> None:
        game, self._units = match.game, units
        self._match, self._bullets, private = match, plain(game.bullets), private_parts(units)
        self._state = {name: units[name] for name in _UNIT_FIELDS} | {"turreted": private["mind"]["turreted"]}
        self._state |= {f"turret_{name}": private["turret"][name] for name in _TURRET_FIELDS}
        self._seen = units.copy()
        self._squads = [plain(bot_for.python(match, side).squad.members)[: len(units)] for side in range(2)]
        self._members, self._gaps = self._squads[0].copy(), np.zeros(len(units), np.int64)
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
        bullets = self._bullets[: self._match.game.state.bullet_count]
        if (flying := bullets["flying"]).any():
            fields = (np.full(len(bullets), sample), bullets["shooter"], bullets["fine_x"] // FINE)
            self._flights.append(np.stack([*fields, bullets["fine_y"] // FINE], axis=1, dtype=np.int32)[flying])

    def note_decisions(self, sample: int) -> None:
        """Call this after the step that follows `note_state`."""
        first, second = map(_words, self._squads)
        _words(self._members)[:] = np.where(self._seen["side"][:, None] == 1, second, first)
        _measure_gaps.program(self._seen, self._decisions["subject"].copy(), self._gaps)
        for name, view in self._decisions.items():
            self._columns[name][sample] = view

    def columns(self) -> dict[str, Whole]:
        """A turret's own choice counts as its unit's target."""
        columns = dict(self._columns)
        turreted, turret_target = columns.pop("turreted") == 1, columns.pop("turret_target")
        columns["player"] = np.maximum(columns.pop("side"), 0) ^ int(self._match.swapped)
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
    return records.view(np.int64).reshape(len(records), -1)
