"""The score of a live match: who is still in the fight, who has won, and the figures for its result."""

from collections import Counter
from typing import Annotated, Any

from microvolve.bridges.bwapi import layout
from microvolve.bridges.live.records import INVINCIBLE, Sighting
from microvolve.bridges.pilot import Pilot
from microvolve.compiler import Array, Handle, Link, Record, compiled, plain, records
from microvolve.engine.frame import DRAWN, RUNNING, TIMED_OUT
from microvolve.engine.model.abilities import HALLUCINATION, LAUNCHED, STASIS, TEMPORARY
from microvolve.engine.model.objective import FAILED, MET
from microvolve.engine.view.objectives import has_tasks
from microvolve.engine.view.world import World
from microvolve.games.loop import LOST, WON, Outcome


class Account(Record):
    """A modelled unit that has been reported. One that is out of sight is taken to be as it was."""

    known: bool
    present: bool
    fights: bool  # it keeps its side in the fight
    first_side: int
    first_type: int
    side: int
    first_health: float  # or 0 until that has been seen
    health: float


class Ledger(Handle):
    fighters: Annotated[Array[int], 2]  # by side
    met: Annotated[Array[int], 2]  # by side: whether it has ever had one
    accounts: Link[Array[Account]]  # by unit id


def new_ledger() -> Ledger:
    ledger = Ledger()
    ledger.accounts = records(Account, layout.MAX_UNIT_IDS)
    return ledger


@compiled
def note_loss(ledger: Ledger, unit_id: int) -> None:
    """It has died, or has gone to a player or become a type that takes no part."""
    account = ledger.accounts[unit_id]
    ledger.fighters[account.side] -= account.fights
    account.present = account.fights = False


@compiled
def note_unit(ledger: Ledger, side: int, seen: Sighting, kind: int, counted: bool) -> None:
    """No attack can end an invincible unit, so it does not keep its side in the fight."""
    note_loss(ledger, seen.id)
    if seen.status & HALLUCINATION:
        return
    account, health = ledger.accounts[seen.id], seen.hp + seen.shields
    if not account.known:
        account.known, account.first_side, account.first_type = True, side, kind
    account.present, account.side = True, side
    account.health = health if health else account.health
    account.first_health = account.first_health if account.first_health else health
    account.fights = counted and seen.status & (INVINCIBLE | STASIS) != INVINCIBLE
    ledger.fighters[side] += account.fights
    ledger.met[side] |= account.fights


@compiled
def verdict(ledger: Ledger, world: World, complete: bool) -> int:
    """By the simulator's rules. That the enemy has lost every unit is known only with `complete` information."""
    own, enemy = world.sides[0].objective.standing, world.sides[1].objective.standing
    we_are_out = ledger.met[0] != 0 and ledger.fighters[0] == 0
    they_are_out = ledger.met[1] != 0 and ledger.fighters[1] == 0 and complete
    won = (they_are_out and enemy != MET) or own == MET or enemy == FAILED
    lost = (we_are_out and own != MET) or enemy == MET or own == FAILED
    return DRAWN if won and lost else WON if won else LOST if lost else RUNNING


def verdict_when_time_is_up(world: World) -> int:
    we_are_late, they_are_late = (has_tasks.python(side.objective) for side in world.sides)
    return TIMED_OUT if we_are_late == they_are_late else LOST if we_are_late else WON


def _mustered(ledger: Ledger, pilot: Pilot, side: int) -> tuple[Any, Any]:
    """The accounts of a side's units that results count, and whether it still has each."""
    accounts, traits = plain(ledger.accounts), plain(pilot.roster.types)["traits"]
    units = accounts[accounts["known"] & (accounts["first_side"] == side)]
    units = units[traits[units["first_type"]] & (LAUNCHED | TEMPORARY) == 0]
    return units, units["present"] & (units["side"] == side)


def losses_by_type(ledger: Ledger, pilot: Pilot, side: int) -> Counter[str]:
    (units, kept), losses = _mustered(ledger, pilot, side), Counter[str]()
    for kind, is_kept in zip(units["first_type"].tolist(), kept.tolist(), strict=True):
        losses[pilot.roster.kinds[kind].name] += not is_kept
    return losses


def outcome_of(ledger: Ledger, pilot: Pilot, result: int, frames: int) -> Outcome:
    outcome = Outcome.new()
    outcome.result, outcome.frames = result, frames
    for side, totals in enumerate((outcome.ours, outcome.theirs)):
        units, kept = _mustered(ledger, pilot, side)
        worth = plain(pilot.roster.types)["destroy_score"][units["first_type"]]
        totals.units, totals.survivors = len(units), kept.sum()
        totals.full_health, totals.health = units["first_health"].sum(), units["health"][kept].sum()
        totals.worth, totals.worth_lost = worth.sum(), worth[~kept].sum()
        totals.shots, damage_seen = pilot.tally(side)
        totals.damage_taken = damage_seen + units["health"][~kept].sum()
        objective = pilot.world.sides[side].objective
        totals.objective, totals.progress = objective.standing, objective.progress
        totals.targets_killed, totals.protected_lost = objective.kills, objective.losses
        totals.frames_held = objective.frames_held
    return outcome
