"""The score of a live match: who is still in the fight, who has won, and the figures for its result."""

from typing import Any

import numpy as np

from microvolve.bridges.bwapi import layout
from microvolve.bridges.live.records import INVINCIBLE
from microvolve.bridges.pilot import Pilot
from microvolve.compiler import plain
from microvolve.engine.frame import DRAWN, TIMED_OUT
from microvolve.engine.model.abilities import HALLUCINATION, LAUNCHED, STASIS, TEMPORARY
from microvolve.engine.model.objective import FAILED, MET
from microvolve.engine.view.objectives import has_tasks
from microvolve.engine.view.world import NOBODY
from microvolve.games.loop import LOST, WON, Outcome


class Score:
    """It covers the modelled units that have been reported. One that is out of sight is taken to be as it was."""

    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot
        self._numbers, types = plain(pilot.roster.numbers), plain(pilot.roster.types)
        self._counted, self._worth = types["counted"].copy(), types["destroy_score"].copy()
        self._mustered = types["traits"] & (LAUNCHED | TEMPORARY) == 0
        # By unit id.
        self._first_side, self._side, self._type = np.full((3, layout.MAX_UNIT_IDS), NOBODY)
        self._first_health, self._health = np.zeros((2, layout.MAX_UNIT_IDS))
        self._in_the_fight: tuple[set[int], ...] = (set(), set())
        self.met = [False, False]  # by side: whether it has had a unit that counts

    def note_units(self, side: int, sightings: Any) -> None:
        """No attack can end an invincible unit, so it does not keep its side in the fight."""
        real = sightings
        if (copies := sightings["status"] & HALLUCINATION > 0).any():
            real = sightings[~copies]
        ids, types, health = real["id"], self._numbers[side, real["type"]], real["hp"] + real["shields"]
        self._side[ids], self._type[ids] = side, types
        self._health[ids] = np.where(health, health, self._health[ids])
        new = self._first_health[ids] == 0
        if new.any():
            self._first_side[ids[new]], self._first_health[ids[new]] = side, health[new]
        counts = self._counted[types] & (real["status"] & (INVINCIBLE | STASIS) != INVINCIBLE)
        self._in_the_fight[1 - side].difference_update(ids.tolist())
        self._in_the_fight[side].difference_update(ids[~counts].tolist())
        self._in_the_fight[side].update(ids[counts].tolist())
        self.met[side] |= bool(self._in_the_fight[side])

    def note_loss(self, unit_id: int) -> None:
        """It has died, or has gone to a player or become a type that takes no part."""
        self._side[unit_id] = NOBODY
        for units in self._in_the_fight:
            units.discard(unit_id)

    def verdict(self, complete: bool) -> int | None:
        """By the simulator's rules. That the enemy has lost every unit is known only with `complete` information."""
        own, enemy = (side.objective.standing for side in self._pilot.world.sides)
        wiped_out = [met and not units for met, units in zip(self.met, self._in_the_fight, strict=True)]
        won = (wiped_out[1] and complete and enemy != MET) or own == MET or enemy == FAILED
        lost = (wiped_out[0] and own != MET) or enemy == MET or own == FAILED
        return DRAWN if won and lost else WON if won else LOST if lost else None

    def verdict_when_time_is_up(self) -> int:
        we_are_late, they_are_late = (has_tasks.python(side.objective) for side in self._pilot.world.sides)
        return TIMED_OUT if we_are_late == they_are_late else LOST if we_are_late else WON

    def outcome(self, result: int, frames: int) -> Outcome:
        outcome = Outcome.new()
        outcome.result, outcome.frames = result, frames
        for side, totals in enumerate((outcome.ours, outcome.theirs)):
            units = (self._first_side == side) & self._mustered[self._type]
            kept, lost = units & (self._side == side), units & (self._side != side)
            totals.units, totals.survivors = units.sum(), kept.sum()
            totals.full_health, totals.health = self._first_health[units].sum(), self._health[kept].sum()
            totals.worth, totals.worth_lost = (self._worth[self._type[each]].sum() for each in (units, lost))
            totals.shots, damage_seen = self._pilot.tally(side)
            totals.damage_taken = damage_seen + self._health[lost].sum()
            objective = self._pilot.world.sides[side].objective
            totals.objective, totals.progress = objective.standing, objective.progress
            totals.targets_killed, totals.protected_lost = objective.kills, objective.losses
            totals.frames_held = objective.frames_held
        return outcome
