"""What the tactician remembers, and the reasons that it gives in replays."""

from microvolve.compiler import Record, compiled
from microvolve.controllers.built_in.tactician.gathering import Arc
from microvolve.controllers.built_in.tactician.retreat import Ground, survey_ground
from microvolve.controllers.shared.senses import centre_of
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import NOBODY, World

SURVEY_FRAMES = 8


class Army(Record):
    """How the squad stands, for the special rules."""

    fighters: int  # its armed units on the field
    x: int  # their centre
    y: int
    front_x: int  # halfway from there to the one that is nearest to the enemy
    front_y: int
    rear: int  # the heading away from the enemy
    has_mines: bool  # in the ground
    carries: bool  # it has a transport or a shelter
    hidden_enemy: int  # the undetected enemy that is nearest to its centre, or NOBODY
    faces_lines: bool  # some enemy's shots hit everything along a line


class Position(Record):
    """A place that the squad has taken up, where each unit has a post."""

    held: bool
    x: int
    y: int
    rear: int  # the heading from there to the squad's side
    narrow: bool  # it is a choke
    radius: int  # of the objective's area, if that is what the squad is guarding; or 0
    least_distance: int  # the nearest that an enemy has come to it
    active_frame: int  # when an enemy last came nearer, or a unit fired
    fired_frame: int


class Plan(Record):
    engaged: bool
    engaged_until: int  # a charge is not called off before this
    waited: int  # frames since the first unit came near its place on the arc
    squad_health: float  # the mean of its units' shares of full health
    enemy_range: int
    ground: Ground
    arc: Arc
    # Only the special rules write the rest, so in a plain fight it stays zero.
    has_detours: bool  # some enemy counts as nearer or further than it is
    spell_radius: int  # of the widest harmful spell that an enemy in sight has
    army: Army
    position: Position


@compiled
def begin_plan(world: World, squad: Squad, plan: Plan) -> None:
    plan.engaged, plan.engaged_until, plan.waited, plan.arc.anchor, plan.arc.oncoming = False, 0, 0, NOBODY, False
    plan.ground.centre_x, plan.ground.centre_y = centre_of(world, squad.side)
    survey_ground(world, plan.ground)
