"""Recording a game by playing it a frame at a time and looking at the match, so the engine need not know."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import plain
from microvolve.engine.view.world import NOBODY
from microvolve.games.batch import Batch, Outcomes
from microvolve.viewer.replay.casts import Cast, CastWatcher
from microvolve.viewer.replay.fog import Fog
from microvolve.viewer.replay.overlays import Overlay, overlays_for
from microvolve.viewer.replay.sampler import Sampler, Whole
from microvolve.viewer.replay.scoreboard import Area, Counter, Scoreboard

# A game with more frames than these allow is sampled at a longer stride.
MAX_SAMPLES = 20_000
MAX_UNIT_SAMPLES = 1_000_000


@dataclass(frozen=True)
class Recording:
    """One game. A sample is the state on one frame, with what the controllers decided on seeing it."""

    outcome: Outcomes  # of one game
    frames: Whole  # by sample
    goals: Whole  # a row of unit, x and y for each unit that has somewhere to reach
    columns: dict[str, Whole]  # by [sample, unit]
    bullets: Whole  # a row of sample, player, x, y, course and shooter's type for each bullet in flight
    overlays: list[Overlay]
    casts: list[Cast]
    fog: Fog | None
    areas: list[Area]  # of the objectives
    counters: list[Counter]

    @cached_property
    def alive(self) -> NDArray[np.bool_]:
        return self.columns["alive"].astype(bool)

    @cached_property
    def players(self) -> Whole:
        """By unit, as it first appeared: 0 for ours and 1 for theirs, whichever ends they had."""
        return self.columns["player"][self.alive.argmax(axis=0), np.arange(self.alive.shape[1])]  # type: ignore[no-any-return]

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
        """The sum of these columns over each player's living units that count, by [player, sample]."""
        values = sum(self.columns[name] for name in names) * self.columns["counted"]
        return np.array([(values * (self.columns["player"] == player)).sum(axis=1) for player in range(2)], np.int32)


def record(batch: Batch) -> Recording:
    """Record a batch of one game. It is played twice, since its length decides the stride."""
    match = batch.pairing.new_match()
    length = int(batch.play(match)["frames"][0])
    outcome = batch.play(match, frames=0)
    units = plain(match.game.world.units)[: match.game.world.unit_count]
    stride = max(-(-length // min(MAX_SAMPLES, MAX_UNIT_SAMPLES // len(units))), 1)
    frames = np.append(np.arange(0, length, stride), length).astype(np.int32)
    sampler = Sampler(match, units, len(frames))
    overlays = overlays_for(batch.pairing, match, frames)
    watcher, fog = CastWatcher(match), Fog(match, len(frames)) if match.game.model.foggy else None
    scoreboard = Scoreboard(match, len(frames))
    for sample in range(len(frames)):
        sampler.note_state(sample)
        scoreboard.note_state(sample)
        if match.game.model.has_abilities:
            watcher.note_state(sampler.commands)
        if fog:
            fog.note_state(sample)
        for overlay in overlays:
            overlay.note_state(sample)
        outcome = batch.play_on(match, 1)
        sampler.note_decisions(sample)
        for overlay in overlays:
            overlay.note_decisions(sample)
        if stride > 1:
            batch.play_on(match, stride - 1)
    return Recording(
        outcome,
        frames,
        sampler.goals(),
        sampler.columns(),
        sampler.bullets(),
        overlays,
        watcher.casts(),
        fog,
        scoreboard.areas,
        scoreboard.counters,
    )
