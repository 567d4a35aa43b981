"""The potential fields that bring the squad to its gathering point."""

from typing import Annotated

from microvolve.compiler import Array, Record, compiled
from microvolve.controllers.built_in.ecsl.genes import Genes
from microvolve.controllers.shared.arithmetic import magnitude, power
from microvolve.controllers.shared.senses import friends, kind_of
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import Unit, World

ALLY_RADIUS_PX = 1500
GATHERED_PX = 80
FAR_PX, FAR_GAIN, NEAR_GAIN = 200, 50, 2
WOUNDED_PULL = 0.6


class Forces(Record):
    frame: int  # when they were found, plus one
    pull_x: float
    pull_y: float
    push_x: float
    push_y: float


class Falloff(Record):
    """1 / d^(exponent + 1) by whole distance, found when first needed, since powers are slow."""

    by_distance: Annotated[Array[float], ALLY_RADIUS_PX + 1]


@compiled
def clear_falloff(falloff: Falloff) -> None:
    for distance in range(ALLY_RADIUS_PX + 1):
        falloff.by_distance[distance] = 0.0


@compiled
def _repulsion(world: World, squad: Squad, unit: Unit, exponent: float, falloff: Falloff) -> tuple[float, float, int]:
    """The allies' summed push for a coefficient of 1, and the size of the group."""
    push_x, push_y, count = 0.0, 0.0, 1
    for ally in friends(world, squad):
        dx, dy = unit.x - ally.x, unit.y - ally.y
        if dx == 0 and dy == 0:
            dx = 1 if unit.id > ally.id else -1
        distance = int(magnitude(dx, dy) + 0.5)
        if ally.id != unit.id and distance <= ALLY_RADIUS_PX:
            if falloff.by_distance[distance] == 0.0:
                falloff.by_distance[distance] = 1 / power(distance, exponent + 1)
            strength = falloff.by_distance[distance]
            push_x, push_y, count = push_x + dx * strength, push_y + dy * strength, count + 1
    return push_x, push_y, count


@compiled
def find_forces(
    world: World, squad: Squad, unit: Unit, genes: Genes, falloff: Falloff, forces: Forces, dx: int, dy: int
) -> tuple[int, int]:
    """Fill in the forces on a unit that is (dx, dy) from the gathering point. Return where they send it."""
    distance = magnitude(dx, dy)
    push_x, push_y, count = _repulsion(world, squad, unit, genes.repulsion_exponent, falloff)
    vigour = WOUNDED_PULL + (1 - WOUNDED_PULL) * unit.hp / kind_of(world, unit).hp
    pull = count * vigour * genes.attraction / power(distance, genes.attraction_exponent + 1)
    forces.frame = world.frame + 1
    forces.pull_x, forces.pull_y = dx * pull, dy * pull
    forces.push_x, forces.push_y = push_x * genes.repulsion, push_y * genes.repulsion
    gain = FAR_GAIN if distance > FAR_PX else NEAR_GAIN
    return unit.x + int(gain * (forces.pull_x + forces.push_x)), unit.y + int(gain * (forces.pull_y + forces.push_y))
