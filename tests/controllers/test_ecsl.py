"""ECSL's compiled parts against slow, plain readings of the published method."""

import math
import random
from itertools import product

import numpy as np
import pytest

import microvolve as mv
from microvolve.compiler import Array, compiled
from microvolve.controllers import genome
from microvolve.controllers.built_in.ecsl.control import ECSL, Choice, Plan, choose_target
from microvolve.controllers.built_in.ecsl.fields import Forces, clear_falloff, find_forces
from microvolve.controllers.built_in.ecsl.genes import PUBLISHED_GENOMES, Genes
from microvolve.controllers.built_in.ecsl.influence import (
    clear_influence,
    gathering_point,
    influence_at,
    retreat_point,
    update_influence,
)
from microvolve.controllers.genome import bit_widths, to_hex
from microvolve.controllers.shared.senses import count_hunters, prey_of
from microvolve.controllers.shared.targets import nearest_by_gap
from microvolve.engine.geometry import gap
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import World
from microvolve.games.fight import pair
from tests.fixtures.scenarios import duel, group, match_after, side, units_of

CELL, COLUMNS, ROWS = 32, 40, 30
WALL = 17, 4, 19, 11  # in cells
TABLE = list(genome.genes_of(ECSL).values())
CASTING_OFF = [0, 1, 32, 8]
BRAWL = duel(
    group("vulture", (350, 500), count=6, scatter=100),
    side(group("zealot", (900, 500), count=[3, 9], scatter=150), group("dragoon", (850, 700), count=3, scatter=100)),
    jitter=30,
    map={"size": [COLUMNS * CELL, ROWS * CELL], "border": 2 * CELL, "walls": [[edge * CELL for edge in WALL]]},
)
CELLS = list(product(range(COLUMNS), range(ROWS)))
BLOCKED = {
    (x, y)
    for x, y in CELLS
    if not (2 <= x < COLUMNS - 2 and 2 <= y < ROWS - 2) or (WALL[0] <= x < WALL[2] and WALL[1] <= y < WALL[3])
}
WALL_DISTANCE = {(x, y): min(max(abs(x - u), abs(y - v)) for u, v in BLOCKED) for x, y in CELLS}


@compiled
def survey(world: World, squad: Squad, genes: Genes, plan: Plan, fresh: bool, cells: Array[int]) -> tuple[int, int]:
    """Copy out the map, in the order of CELLS, and return the gathering point."""
    if fresh:
        clear_influence(plan.influence, world, genes)
        clear_falloff(plan.falloff)
    update_influence(plan.influence, world, squad, genes)
    count_hunters(world, squad, squad.side)
    for number in range(len(cells)):
        cells[number] = influence_at(plan.influence, world, number // ROWS, number % ROWS)
    return gathering_point(plan.influence, world, squad)


class Moment:
    """One frame of a fight, as compiled ECSL sees it and as the reference does."""

    def __init__(self, match, genes, plan, fresh):
        self.world, self.squad, self.genes, self.plan = match.game.world, match.bots[0].squad, genes, plan
        living = [self.world.units[number] for number in np.flatnonzero(units_of(match)["alive"])]
        self.friends, self.enemies = ([unit for unit in living if unit.side == number] for number in (0, 1))
        self.cells = np.zeros(len(CELLS), np.int64)
        self.gathering = survey(self.world, self.squad, genes, plan, fresh, self.cells)

    def kind(self, unit):
        return self.world.types[unit.type]

    def value(self, cell):
        genes, total = self.genes, 0
        if WALL_DISTANCE[cell] < genes.terrain_radius:
            total += genes.terrain_weight * (genes.terrain_radius - WALL_DISTANCE[cell]) // genes.terrain_radius
        for enemy in self.enemies:
            distance = math.ceil(math.dist(cell, cell_of(enemy)))
            if distance < genes.enemy_radius:
                weight = genes.enemy_weight * (enemy.hp + enemy.shields) // (self.kind(enemy).hp + enemy.shields)
                total += weight * (genes.enemy_radius - distance) // genes.enemy_radius
        return total

    def step(self, cell):
        around = {(cell[0] + dx, cell[1] + dy) for dx, dy in product((-1, 0, 1), repeat=2)} - {cell} - BLOCKED
        return min(sorted(around), key=self.value, default=cell)

    def target(self, unit):
        nearest = min(self.enemies, key=lambda enemy: gap(unit, enemy))
        others = [e for e in self.enemies if e.id != nearest.id and gap(nearest, e) <= self.genes.retarget_radius]
        if others:
            weakest = min(others, key=lambda enemy: enemy.hp + enemy.shields)
            full = self.kind(weakest).hp + self.kind(weakest).shields
            if (weakest.hp + weakest.shields) / full < self.genes.finish_below:
                return "weakest", weakest.id
            targets = [friend.target for friend in self.friends]
            favourite = max(others, key=lambda enemy: targets.count(enemy.id))
            if favourite.id in targets:
                return "favourite", favourite.id
        return "nearest", nearest.id


def cell_of(unit):
    return int(unit.x) // CELL, int(unit.y) // CELL


def centre(cell):
    return cell[0] * CELL + CELL // 2, cell[1] * CELL + CELL // 2


def genes_of(values):
    genes = Genes.new()
    for name, value in values.items():
        genes[name] = value
    return genes


def moments(games):
    """Frames of real fights under random genomes. A game keeps its map, which is redrawn only where it changes."""
    chance, plan = random.Random(0), Plan.new()
    for number in range(games):
        policy = mv.load_player(f"ecsl:{chance.getrandbits(60):015x}")
        batch, genes = pair(BRAWL, policy, "advance").batch(1, [number]), genes_of(policy.parameters)
        match = batch.pairing.new_match()
        batch.play(match, 0)
        for look in range(5):
            if all(each.living for each in match.game.world.sides):
                yield Moment(match, genes, plan, look == 0)
            batch.play_on(match, 70)


@pytest.mark.parametrize(
    ("scenario", "values"),
    [
        ("vultures-vs-zealots", [3, 9, 15, 8, 4300, 55000, 0.6, 0.2, 1, 160, 60, 7, 0.7, 0]),
        ("vultures-5v6", [16, 13, 20, 10, 5000, 26000, 1.3, 0.4, 12, 288, 10, 7, 0.6, 0.7]),
        ("vultures-5v5", [23, 10, 22, 7, 4000, 11000, 1.4, 0.4, 10, 448, 10, 6, 0.3, 0]),
    ],
)
def test_published_genomes_decode_to_the_papers_table(scenario, values):
    assert mv.load_player(f"ECSL:{PUBLISHED_GENOMES[scenario].upper()}").sets == [values + CASTING_OFF]
    assert to_hex(values, TABLE) == PUBLISHED_GENOMES[scenario]


def test_the_genome_has_the_papers_widths_and_ranges():
    assert bit_widths(TABLE) == [5, 4, 5, 4, 6, 6, 4, 4, 4, 5, 4, 3, 3, 3]
    assert mv.load_player("ecsl:" + "0" * 15).sets == [
        [1, 1, 1, 1, 100, 1000, 0.1, 0.1, 0, 0, 0, 0, 0, 0, *CASTING_OFF]
    ]
    assert mv.load_player("ecsl:" + "f" * 15).sets == [
        [32, 16, 32, 16, 6400, 64000, 1.6, 1.6, 15, 992, 150, 7, 0.7, 0.7, *CASTING_OFF]
    ]
    assert mv.load_player("ecsl") == mv.load_player("ecsl:1439ead9444adf8")


@pytest.mark.parametrize("digits", ["", "1439", "1439ead9444adf80", "1439ead9444adfg", "-439ead9444adf8"])
def test_bad_genomes_are_refused(digits):
    with pytest.raises(mv.InputError, match="a genome is 15 hexadecimal digits"):
        mv.load_player(f"ecsl:{digits}")


def test_one_enemys_influence_along_an_axis():
    match = match_after(duel(theirs=group(at=centre((20, 15))), map={"size": BRAWL["map"]["size"]}))
    genes = genes_of(mv.Policy("ecsl", {"enemy_weight": 16, "enemy_radius": 13}).parameters)
    cells = Moment(match, genes, Plan.new(), True).cells.reshape(COLUMNS, ROWS)
    assert cells[20:34, 15].tolist() == [16, 14, 13, 12, 11, 9, 8, 7, 6, 4, 3, 2, 1, 0]


def test_the_influence_map():
    for moment in moments(4):
        assert moment.cells.tolist() == [moment.value(cell) for cell in CELLS]


def test_the_gathering_point():
    endings = set()
    for moment in moments(15):
        path = [min(map(cell_of, moment.enemies), key=moment.value)]
        while moment.value(path[-1]) > 0 and path[-1] not in path[:-1]:
            path.append(moment.step(path[-1]))
        assert moment.gathering == centre(min(path, key=moment.value))
        endings.add(moment.value(path[-1]) == 0)
    assert endings == {True, False}


def test_retreat_descends_until_the_map_is_zero():
    for moment in moments(8):
        for unit in moment.friends[:2]:
            cell, steps = cell_of(unit), int(moment.genes.retreat_length)
            for _ in range(steps):
                cell = moment.step(cell)
                if moment.value(cell) == 0:
                    break
            assert retreat_point(moment.plan.influence, moment.world, unit.x, unit.y, steps) == centre(cell)


@pytest.mark.parametrize("offset", [(90, -40), (-500, 310)])
def test_the_forces(offset):
    forces, distance = Forces.new(), math.hypot(*offset)
    for moment in moments(8):
        genes, unit = moment.genes, moment.friends[0]
        gaps = [np.array([unit.x - ally.x, unit.y - ally.y]) for ally in moment.friends[1:]]
        pushes = [genes.repulsion / math.hypot(*each) ** genes.repulsion_exponent for each in gaps]
        push = sum((size * each / math.hypot(*each) for size, each in zip(pushes, gaps, strict=True)), np.zeros(2))
        vigour = len(moment.friends) * (0.6 + 0.4 * unit.hp / moment.kind(unit).hp)
        pull = vigour * genes.attraction / distance**genes.attraction_exponent * np.array(offset) / distance
        to = find_forces(moment.world, moment.squad, unit, genes, moment.plan.falloff, forces, *offset)
        assert [forces.pull_x, forces.pull_y] == pytest.approx(pull)
        # Distances between allies are rounded to whole pixels.
        assert [forces.push_x, forces.push_y] == pytest.approx(push, abs=0.04 * sum(pushes) + 1e-9)
        total = (50 if distance > 200 else 2) * (pull + np.array([forces.push_x, forces.push_y]))
        assert list(to) == pytest.approx(total + np.array([unit.x, unit.y]), abs=1)


def test_the_target_rule():
    rules = set()
    for moment in moments(40):
        for unit in moment.friends:
            rule, target = moment.target(unit)
            view, genes = (moment.world, moment.squad, unit), moment.genes
            choice = Choice(nearest_by_gap(*view), prey_of(*view), int(genes.retarget_radius), genes.finish_below)
            assert choose_target(moment.world, moment.squad, choice) == target
            rules.add(rule)
    assert rules == {"weakest", "favourite", "nearest"}


@pytest.mark.parametrize(
    ("enemy", "genes", "present", "absent"),
    [
        ("zealot", {}, "kiting", "fleeing"),
        ("zealot", {"kiting_margin": 0, "pause": 15}, "pausing", "kiting"),
        ("vulture", {"flee_below": 0.7}, "fleeing", "kiting"),
        ("vulture", {"flee_below": 0, "pause": 0}, "attacking", "fleeing"),
    ],
)
def test_the_reactive_genes_switch_their_rules(enemy, genes, present, absent):
    scenario = duel(group("vulture", (900, 900), hp=50), group(enemy, (1100, 900)))
    batch, reasons = pair(scenario, mv.Policy("ecsl", genes), "advance").batch(0, [0]), ""
    match = batch.pairing.new_match()
    batch.play(match, 1)
    for _ in range(150):
        reasons += ECSL.reasons[match.bots[0].squad.members[0].reason]
        batch.play_on(match, 1)
    assert present in reasons
    assert absent not in reasons
