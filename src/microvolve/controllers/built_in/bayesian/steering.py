"""From a question for the model to a command."""

from microvolve.compiler import compiled
from microvolve.controllers.built_in.bayesian.memory import SAMPLE, Notes, Plan
from microvolve.controllers.built_in.bayesian.model import Question, choose_best, choose_sample, weigh
from microvolve.controllers.built_in.bayesian.tables import Tables
from microvolve.controllers.shared.commands import explain, last_order, move, since_command, stop
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import MOVE, NOBODY, Unit, World


@compiled
def may_move(world: World, squad: Squad, unit: Unit, tables: Tables) -> bool:
    return since_command(world, squad, unit) >= world.latency + tables.move_frames


@compiled
def ask_towards(question: Question, dx: float, dy: float) -> None:
    """Begin a question with only an objective."""
    question.objective_x, question.objective_y = dx, dy
    question.holding = question.wary = question.flocking = False


@compiled
def steer(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan, reason: int) -> None:
    """Answer the unit's question and go that way. Staying halts a moving unit, and leaves any other alone."""
    directions = note.directions
    weigh(world, squad, unit, tables, note.question, directions, plan.senses, plan.enemy_reach)
    if squad.variant == SAMPLE and not note.question.holding:
        directions.chosen = choose_sample(squad, directions)
    else:
        directions.chosen = choose_best(note.question, directions, plan.senses)
    dx, dy = int(directions.dx[directions.chosen]), int(directions.dy[directions.chosen])
    if dx != 0 or dy != 0:
        move(world, squad, unit, unit.x + dx, unit.y + dy, reason)
    elif last_order(squad, unit) == MOVE:
        stop(world, squad, unit, reason)
    else:
        explain(squad, unit, reason, NOBODY)
