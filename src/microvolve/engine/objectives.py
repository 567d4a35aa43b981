"""Keeping the score of the sides' objectives. It is a program of its own, so other fights never wait for it.

`open_objective` and `judge` need only a World in which everything shows, so they can referee a real game too.
"""

from typing import NamedTuple

from microvolve.compiler import compiled
from microvolve.engine.geometry import length
from microvolve.engine.model.abilities import HALLUCINATION, LAUNCHED, TEMPORARY
from microvolve.engine.model.objective import EVERY_TARGET, FAILED, MET, NO_OBJECTIVE, OPEN, Circle, Objective
from microvolve.engine.stages import AT_THE_START
from microvolve.engine.state.game import Game
from microvolve.engine.view.nearby import members
from microvolve.engine.view.objectives import has_tasks, is_inside, is_protected, is_wanted
from microvolve.engine.view.sets import owned_by
from microvolve.engine.view.traits import traits_of
from microvolve.engine.view.world import World

WOUNDS_SHARE = 0.25  # of the progress towards the kills, what the targets' missing health stands for
LEAVING_SHARE = 0.25  # of a raid's progress, what the way out stands for


class Tally(NamedTuple):
    """Of some living units."""

    units: int
    health: int
    total_x: int
    total_y: int


@compiled
def _tally(world: World, side: int, wanted: bool) -> Tally:
    """The side's wanted units, or else its protected ones. Those born in the fight or taken over do not count."""
    units = health = total_x = total_y = 0
    for unit in members(world, owned_by(side)):
        named = is_wanted(world, unit) if wanted else is_protected(world, unit)
        if named and unit.alive and unit.id < world.sides[1].end and not unit.status & HALLUCINATION:
            units, health = units + 1, health + unit.hp + unit.shields
            total_x, total_y = total_x + unit.x, total_y + unit.y
    return Tally(units, health, total_x, total_y)


@compiled
def _presence(world: World, side: int, area: Circle) -> tuple[bool, bool]:
    """Whether the side is still in the fight, and whether any unit that keeps it there is in the area."""
    in_the_fight = in_the_area = False
    for unit in members(world, owned_by(side)):
        if unit.alive and world.types[unit.type].counted and not unit.status & HALLUCINATION:
            in_the_fight = True
            in_the_area |= is_inside(area, unit.x, unit.y)
    return in_the_fight, in_the_area


@compiled
def _nearness(world: World, side: int, area: Circle) -> float:
    """1 if all the units that must leave are in the area, and less the further off they are. 0 if none is left."""
    units, total = 0, 0.0
    for unit in members(world, owned_by(side)):
        excused = world.types[unit.type].building or traits_of(world, unit) & (LAUNCHED | TEMPORARY | HALLUCINATION)
        if unit.alive and not excused:
            distance = max(length(unit.x - area.x, unit.y - area.y), area.radius + 1)
            units, total = units + 1, total + (1.0 if is_inside(area, unit.x, unit.y) else area.radius / distance)
    return total / max(units, 1)


@compiled
def _share_done(objective: Objective, targets_health: int, frame: int) -> float:
    """Of all but leaving. Time counts only in proportion to the deeds, so that hiding from them earns nothing."""
    deeds, done = 0, 0.0
    if objective.kills_needed:
        killed = objective.kills / objective.kills_needed
        wounded = max(1 - targets_health / max(objective.targets_health, 1), 0.0)
        deeds, done = deeds + 1, 1.0 if killed >= 1 else (1 - WOUNDS_SHARE) * killed + WOUNDS_SHARE * wounded
    if objective.frames_needed:
        deeds, done = deeds + 1, done + min(objective.frames_held / objective.frames_needed, 1.0)
    if not objective.survive_until:
        return done / max(deeds, 1)
    survived = min(frame / objective.survive_until, 1.0)
    return done / deeds * (1 + survived) / 2 if deeds else survived


@compiled
def open_objective(world: World, side: int) -> None:
    """Count the units that the side's objective names. A game that begins from a View keeps the score so far."""
    objective = world.sides[side].objective
    targets = _tally(world, 1 - side, True)
    objective.targets, objective.guarded = (
        objective.kills + targets.units,
        objective.losses + _tally(world, side, False).units,
    )
    if objective.kills_needed == EVERY_TARGET:
        objective.kills_needed = objective.targets
    if targets.units and not objective.targets_health:
        objective.targets_health = targets.health
        objective.targets_x, objective.targets_y = targets.total_x // targets.units, targets.total_y // targets.units


@compiled
def judge(world: World, side: int) -> None:
    """Bring the side's objective up to date. Call it once at the end of each frame."""
    objective = world.sides[side].objective
    if objective.standing != OPEN:
        return
    targets = _tally(world, 1 - side, True)
    objective.kills = objective.targets - targets.units
    objective.losses = objective.guarded - _tally(world, side, False).units
    in_the_fight, in_the_area = _presence(world, side, objective.hold)
    if objective.frames_needed and in_the_area and not _presence(world, 1 - side, objective.hold)[1]:
        objective.frames_held += 1
    done = (
        has_tasks(objective)
        and objective.kills >= objective.kills_needed
        and objective.frames_held >= objective.frames_needed
        and (not objective.survive_until or (in_the_fight and world.frame >= objective.survive_until))
    )
    objective.progress = _share_done(objective, targets.health, world.frame)
    if objective.exit.radius:
        objective.leaving = done
        nearness = _nearness(world, side, objective.exit) if done else 0.0
        objective.progress *= 1 - LEAVING_SHARE * (1 - nearness)
        done = nearness == 1
    if objective.protects and objective.losses > objective.losses_allowed:
        objective.standing = FAILED
    elif done:
        objective.standing = MET


@compiled
def run_objectives(game: Game, moment: int) -> None:
    world = game.world
    for side in range(2):
        if moment != AT_THE_START:
            judge(world, side)
        elif world.sides[side].objective.standing != NO_OBJECTIVE:
            open_objective(world, side)
        for viewer in range(2 * game.model.conceals):
            game.views[viewer].sides[side].objective = world.sides[side].objective
