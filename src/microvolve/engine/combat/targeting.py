"""How a unit left to itself picks a target. Hit points play no part."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.chance import draw
from microvolve.engine.combat.weapons import can_attack, is_armed, prey_for, weapon_against
from microvolve.engine.geometry import EIGHTH_TURN, angle_between, box_of, gap, length, widened
from microvolve.engine.model.abilities import BURROWED, DISABLED, UNDER_WEB
from microvolve.engine.model.unit_types import FINE, FIXED, GLIDES
from microvolve.engine.movement.steering import halt_distance
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.nearby import near
from microvolve.engine.view.world import NOBODY, Unit, World

# Classes of target. These are ranks: the lower is the better.
THREAT, DISTANT_THREAT, HARMLESS, UNARMED, STRUCTURE, NO_TARGET = range(6)

# Ways of choosing within a class. Nothing can attack a turret itself, so it sees no threats.
NEAREST, ANY, BY_TURRET = range(3)
MAX_RIVALS = 16


@compiled
def _own_class(world: World, unit: Unit, target: Unit) -> int:
    """Nothing is a threat to a unit that is undetected, or in a shelter."""
    kind = world.types[target.type]
    if unit.targetable and not (kind.worker or target.status & DISABLED) and can_attack(world, target, unit):
        return DISTANT_THREAT if target.status & UNDER_WEB else THREAT
    if is_armed(kind) or target.status & BURROWED:
        return HARMLESS
    return STRUCTURE if kind.movement == FIXED else UNARMED


@compiled
def target_class(world: World, unit: Unit, target: Unit) -> int:
    """A shelter ranks as its first passenger, one class worse."""
    gunner = mind_of(target).gunner
    return _own_class(world, unit, target if gunner == NOBODY else world.units[gunner]) + (gunner != NOBODY)


@inlined
def slide_towards(game: Game, unit: Unit, target: Unit) -> int:
    """The distance that the unit would slide if it stopped now, or 0 if the target is going its way."""
    if game.world.types[unit.type].movement != GLIDES or not body_of(unit).moving:
        return 0
    if body_of(target).moving and angle_between(unit.course, target.course) <= EIGHTH_TURN:
        return 0
    return halt_distance(game.world.types[unit.type], unit.fine_speed) // FINE


@compiled
def reach(game: Game, unit: Unit, target: Unit) -> int:
    return weapon_against(game.world, unit, target).range + slide_towards(game, unit, target)


@compiled
def in_place_of(world: World, target_id: int) -> int:
    """An idle unit or turret goes for an interceptor's carrier in its place."""
    target = world.units[target_id]
    if target.carrier == NOBODY or not target.flyer:
        return target_id
    carrier = world.units[target.carrier]
    return carrier.id if carrier.alive and carrier.targetable else target_id


@compiled
def within_reach(game: Game, unit: Unit, target: Unit) -> bool:
    weapon, distance = weapon_against(game.world, unit, target), gap(unit, target)
    too_close = weapon.min_range > 0 and distance <= weapon.min_range
    return weapon.hits > 0 and target.seen and not too_close and distance <= reach(game, unit, target)


@compiled
def _choose(game: Game, unit: Unit, manner: int, before_x: int) -> tuple[int, int, int]:
    """Of the enemies whose boxes begin left of `before_x`: the choice, its class, and how many are of that class."""
    world = game.world
    radius = world.types[unit.type].acquisition
    best, best_class, best_distance, rivals = NOBODY, NO_TARGET, 0, 0
    for enemy in near(world, prey_for(world.types[unit.type], 1 - unit.side), widened(box_of(unit), radius + 1)):
        least, distance = weapon_against(world, unit, enemy).min_range, gap(unit, enemy)
        if distance > radius or enemy.left >= before_x or (least > 0 and distance <= least and manner != ANY):
            continue
        rank = max(target_class(world, unit, enemy), HARMLESS if manner == BY_TURRET else THREAT)
        if rank > best_class:
            continue
        rivals = rivals + 1 if rank == best_class else 1
        distance = length(enemy.x - unit.x, enemy.y - unit.y) * world.width + enemy.left  # ties go to the leftmost
        if rivals == 1 or (draw(game.state.chance, 1, rivals) == 1 if manner == ANY else distance < best_distance):
            best, best_class, best_distance = enemy.id, rank, distance
    return best, best_class, rivals


@compiled
def acquire(game: Game, unit: Unit, manner: int) -> int:
    """An enemy of the best class in acquisition range, or NOBODY. Only the leftmost MAX_RIVALS of a class count."""
    best, best_class, rivals = _choose(game, unit, manner, game.world.width)
    while rivals > MAX_RIVALS:
        other, its_class, rivals = _choose(game, unit, manner, game.world.units[best].left)
        if rivals < MAX_RIVALS or its_class != best_class:
            break
        best = other
    return best


@compiled
def _present_class(game: Game, unit: Unit, target_id: int) -> int:
    """The game finds nothing in reach of a launcher, which has no weapon of its own, so it keeps to the nearest."""
    if target_id == NOBODY or not can_attack(game.world, unit, game.world.units[target_id]):
        return NO_TARGET
    target = game.world.units[target_id]
    rank = target_class(game.world, unit, target)
    if rank == THREAT and (game.world.types[unit.type].launches != NOBODY or not within_reach(game, unit, target)):
        return DISTANT_THREAT
    return rank


@compiled
def reconsider(game: Game, unit: Unit, target: int) -> int:
    """The target to go on with: a threat in reach is kept, and any other gives way to a better class."""
    rank = _present_class(game, unit, target)
    if rank == THREAT:
        return target
    attacker = mind_of(unit).attacker
    attacker_rank = _present_class(game, unit, attacker)
    if attacker_rank < rank:
        target, rank = attacker, attacker_rank
    if rank != THREAT:
        other = acquire(game, unit, NEAREST)
        if other != NOBODY and target_class(game.world, unit, game.world.units[other]) < rank:
            return other
    return NOBODY if rank == NO_TARGET else target
