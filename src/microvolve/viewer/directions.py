"""Looking inside the Bayesian controller: one unit's directions, on one frame of one game."""

from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import linkable, plain
from microvolve.controllers.bot import consult
from microvolve.controllers.built_in.bayesian.memory import (
    APPROACHING,
    CLOSING,
    FIRING,
    HEURISTIC,
    IN_POSITION,
    Notes,
    Plan,
)
from microvolve.controllers.built_in.bayesian.model import (
    ALLIES,
    DAMAGE,
    ENEMIES,
    FACTOR_NAMES,
    FLOCK,
    STATIC,
    Question,
    weigh,
)
from microvolve.controllers.built_in.bayesian.modes import BAYESIAN
from microvolve.controllers.built_in.bayesian.steering import ask_towards
from microvolve.controllers.players import Player
from microvolve.engine import RULES_VERSION
from microvolve.engine.frame import RUNNING, status_of
from microvolve.engine.geometry import gap
from microvolve.engine.state.views import view_of
from microvolve.engine.view.squad import Member
from microvolve.engine.view.world import ATTACK_MOVE, MOVE, NOBODY, Unit, World
from microvolve.errors import InputError, check_whole_number
from microvolve.games.batch import Batch
from microvolve.games.fight import pair
from microvolve.games.match import Match
from microvolve.games.notebook import html_table
from microvolve.limits import MAX_FRAMES, MAX_GAMES, MAX_SEED
from microvolve.names import choose
from microvolve.scenario.loading import SIDE_LABELS, ScenarioLike
from microvolve.scenario.specs import UnitSpec

Floats = NDArray[np.float64]

RULES_WITHOUT_THE_MODEL = (APPROACHING, FIRING, CLOSING)
NO_RULE = "no order yet"


@dataclass(frozen=True)
class DirectionProbabilities:
    """P(direction | senses). The arrays have an entry for each of `offsets`."""

    frame: int
    unit_type: str
    position: tuple[int, int]
    rule: str  # the one that is guiding the unit
    objective: tuple[float, float]  # as an offset; zero for none
    chosen: tuple[int, int] | None  # the offset taken, if the unit consulted the model on this very frame
    offsets: NDArray[np.int64] = field(repr=False)  # by [direction, axis], in px; (0, 0) is staying
    probabilities: Floats = field(repr=False)
    factors: dict[str, Floats] = field(repr=False)  # the active ones; normalised, their product is `probabilities`

    @property
    def likeliest(self) -> tuple[int, int]:
        """One of the offsets with the highest probability."""
        dx, dy = self.offsets[self.probabilities.argmax()].tolist()
        return dx, dy

    @property
    def shares(self) -> dict[str, float]:
        """How much of the steering each factor does: its divergence from indifference, over the sum of them all.

        The shares sum to 1, or are all 0 when no factor prefers any direction.
        """
        divergences = {}
        for name, values in self.factors.items():
            alone = values / values.sum()
            divergences[name] = float(alone @ np.log(alone * len(alone))) if np.ptp(values) else 0.0
        total = sum(divergences.values())
        return {name: divergence / total if total else 0.0 for name, divergence in divergences.items()}

    def to_dict(self) -> dict[str, Any]:
        return {
            "frame": self.frame,
            "unit_type": self.unit_type,
            "position": list(self.position),
            "rule": self.rule,
            "objective": list(self.objective),
            "chosen": self.chosen and list(self.chosen),
            "offsets": self.offsets.tolist(),
            "probabilities": self.probabilities.tolist(),
            "factors": {name: values.tolist() for name, values in self.factors.items()},
            "shares": self.shares,
            "rules_version": RULES_VERSION,
        }

    def _repr_html_(self) -> str:
        cells = {(dx, dy): f"{each:.1%}" for (dx, dy), each in zip(self.offsets, self.probabilities, strict=True)}
        across, down = (np.unique(axis) for axis in self.offsets.T)
        grid = [["px", *map(str, across)], *([str(dy), *(cells[dx, dy] for dx in across)] for dy in down)]
        shares = [list(self.shares), [f"{share:.0%}" for share in self.shares.values()]]
        caption = f"{self.unit_type} at {self.position} on frame {self.frame}: {self.rule}"
        return html_table(caption, grid) + html_table("Each factor's share", shares)


def direction_probabilities(
    scenario: ScenarioLike,
    ours: Player = "bayesian",
    theirs: Player | None = None,
    *,
    unit: int = 0,
    frame: int = 0,
    side: str = "ours",
    seed: int = 0,
    game: int = 0,
) -> DirectionProbabilities:
    """Play the game that `fight` and `replay` know by this seed and number, and ask the model about one unit.

    A side's units count from 0, in the scenario's order. On a frame when the unit does not consult the model,
    the answer is what the model would say now, given what the unit is trying to do.
    """
    check_whole_number("frame", frame, 0, MAX_FRAMES)
    check_whole_number("seed", seed, 0, MAX_SEED)
    check_whole_number("game", game, 0, MAX_GAMES - 1)
    player, pairing = SIDE_LABELS.index(choose("side", side, SIDE_LABELS)), pair(scenario, ours, theirs)
    policy = (pairing.ours, pairing.theirs)[player]
    if policy.controller.decide is not BAYESIAN.decide or policy.controller.variant == HEURISTIC:
        raise InputError(f"{SIDE_LABELS[player]}: {policy.name} has no model to ask; use bayesian or bayesian-sample")
    batch, match = pairing.batch(seed, [game]), pairing.new_match()
    outcome = batch.play(match, frame)[0]
    if status_of(match.game) != RUNNING:
        raise InputError(f"frame: must be below {outcome['frames']:,}, when this game ended, not {frame:,}")
    ranks = match.game.world.sides[player ^ match.swapped]
    check_whole_number("unit", unit, 0, ranks.end - ranks.first - 1)
    subject = match.game.world.units[ranks.first + unit]
    if not subject.alive:
        raise InputError(f"unit: number {unit} is dead by frame {frame:,}")
    return _ask(batch, match, player, subject)


def _ask(batch: Batch, match: Match, player: int, unit: Unit) -> DirectionProbabilities:
    bot, kinds = match.bots[player], batch.pairing.arena.kinds
    world, squad = view_of.python(match.game, unit.side), bot.squad
    consult(bot, world, linkable(batch.values))
    note, member = plain(bot.notes)[unit.id], squad.members[unit.id]
    question, directions = note.question, note.directions
    consulted = directions.frame == world.frame + 1
    if not consulted:
        plan, tables = cast(Plan, bot.plan), plain(bot.parameters)[unit.id]
        _renew_question(note, member, unit)
        weigh(world, squad, unit, tables, question, directions, plan.senses, plan.enemy_reach)
    offsets = np.stack([directions.dx, directions.dy], axis=1)[: directions.count].astype(np.int64)
    factors = plain(directions.factors)[:, : directions.count].astype(np.float64)
    return DirectionProbabilities(
        frame=int(world.frame),
        unit_type=kinds[unit.type].name,
        position=(int(unit.x), int(unit.y)),
        rule=_rule(world, member, unit, kinds),
        objective=(float(question.objective_x), float(question.objective_y)),
        chosen=tuple(offsets[directions.chosen].tolist()) if consulted else None,
        offsets=offsets,
        probabilities=plain(directions.probability)[: directions.count].astype(np.float64),
        factors={name: factors[row] for row, name in enumerate(FACTOR_NAMES) if _is_active(row, question, unit)},
    )


def _renew_question(note: Notes, member: Member, unit: Unit) -> None:
    """A unit that still follows the model keeps its last question. Any other asks the way to where it was sent."""
    question, asked, command = note.question, note.directions, member.command
    if member.reason == IN_POSITION:
        ask_towards.python(question, member.goal_x - unit.x, member.goal_y - unit.y)
        question.holding = True
    elif member.reason in RULES_WITHOUT_THE_MODEL or member.command_frame >= asked.frame:
        dx, dy = (command.x - unit.x, command.y - unit.y) if command.order in (MOVE, ATTACK_MOVE) else (0, 0)
        ask_towards.python(question, dx, dy)


def _is_active(row: int, question: Question, unit: Unit) -> bool:
    grounded = dict.fromkeys((ALLIES, ENEMIES, STATIC), not unit.flyer)
    return {DAMAGE: question.wary, FLOCK: question.flocking, **grounded}.get(row, True)


def _rule(world: World, member: Member, unit: Unit, kinds: list[UnitSpec]) -> str:
    if member.reason == NOBODY:
        return NO_RULE
    other = unit if member.subject == NOBODY else world.units[member.subject]
    return BAYESIAN.all_reasons[member.reason].format(subject=kinds[other.type].name, gap=gap(unit, other))
