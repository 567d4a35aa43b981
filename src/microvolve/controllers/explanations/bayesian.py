"""The Bayesian controllers in words. `docs/bayesian.md` has the finer points."""

from microvolve.controllers.explanations.casting_rule import CASTING
from microvolve.controllers.explanations.definition import ALONE, Explanation, Inert, Rule, Section

_ENGAGING = [
    Rule("Engage", "Fight while an enemy is within {engage_radius} px of the squad's centre."),
    Rule("Pace the moves", "Wait for the latency and {move_frames} frames more between one move and the next."),
    Rule("Flock", "While travelling, keep with three or more moving allies that are within {flock_radius} px."),
]
_FIGHTING = [
    Rule("Let the shot go", "Leave an attack alone for {attack_frames} frames after its order."),
    Rule("Fire", "When loaded, attack the weakest enemy in range that is not already doomed."),
    Rule(
        "Flee",
        "While reloading within an enemy's reach, flee if hard pressed.",
        "That is after losing over {flee_loss} health in 24 frames.",
        "For a Dragoon that is a loss of over {dragoon_flee_loss} in 24 frames, counting the volleys aimed at it, "
        "or over {bare_dragoon_flee_loss} once its shields are below 10.",
        "For a Zealot that is when it is hurt with under {zealot_flee_shields} shields, unless it is outranged.",
    ),
    Rule("Close in", "Walk to a target that is out of range."),
    Rule(
        "Reposition",
        "Otherwise look for a better place to fight from.",
        "A unit that outranges its target heads away from its attackers. Any other falls back when the squad's "
        "strength is under {retreat_ratio} times the enemy's, and presses on when it is over {advance_ratio} times, "
        "in either case for {stance_frames} frames.",
    ),
]
_WEIGHTS = [
    Rule(
        "Objective",
        "A direction weighs 1 if it leads straight where the unit means to go, and {objective_floor} if it leads away.",
    ),
    Rule(
        "Damage",
        "When fleeing or scouting, a point weighs 0.9 if no damage reaches it, {damage_low} with up to half of the "
        "unit's full health, {damage_medium} with less than all of it, and {damage_high} with more.",
    ),
    Rule("Allies", "A point weighs 0.9 with no ally there, {ally_small} with a small one, and {ally_big} with more."),
    Rule("Enemies", "A point weighs 0.9 with no enemy, {enemy_small} with a small one, and {enemy_big} with more."),
    Rule("Buildings", "A point weighs {building} with a building there."),
]
_OCCUPATION = "ally_small ally_big enemy_small enemy_big building"
_INERT = [
    Inert(
        "flee_loss",
        "Dragoons and Zealots have thresholds of their own.",
        lambda fight: fight.unit.stock_name in ("dragoon", "zealot"),
    ),
    Inert(
        "dragoon_flee_loss bare_dragoon_flee_loss",
        "The unit is not a Dragoon.",
        lambda fight: fight.unit.stock_name != "dragoon",
    ),
    Inert("zealot_flee_shields", "The unit is not a Zealot.", lambda fight: fight.unit.stock_name != "zealot"),
    Inert("flock_radius", "The unit has no goal to move to.", lambda fight: "move" not in fight.tasks),
    Inert(_OCCUPATION, "The unit flies.", lambda fight: fight.unit.flyer),
    Inert("ally_small ally_big", ALONE, lambda fight: fight.alone),
    Inert(
        "building",
        "There are no buildings.",
        lambda fight: not any(kind.building for kind in fight.friends + fight.enemies),
    ),
]
_WITHOUT_A_MODEL = Inert(
    f"objective_floor damage_low damage_medium damage_high {_OCCUPATION} "
    "retreat_ratio advance_ratio stance_frames flock_radius",
    "This controller does not use the model.",
    lambda fight: True,
)
_TERMS = {
    "strength": "An army's cost in minerals and gas, plus 50 for each supply.",
    "volleys": "The damage of one attack by each enemy that is after the unit.",
    "weighs": "The weights of each point on a grid around the unit are multiplied, to give the odds of going there.",
}


def _sections(choice: str) -> list[Section]:
    return [
        Section("The squad", _ENGAGING),
        Section("Each unit in the fight", _FIGHTING, ordered=True),
        Section(f"Where to move: {choice}", _WEIGHTS),
        CASTING,
    ]


BAYESIAN = Explanation(_sections("the likeliest point"), _INERT, _TERMS)
BAYESIAN_SAMPLE = Explanation(_sections("a point drawn by its odds"), _INERT, _TERMS)
BAYESIAN_HEURISTIC = Explanation(_sections("straight on"), [_WITHOUT_A_MODEL, *_INERT], _TERMS)
