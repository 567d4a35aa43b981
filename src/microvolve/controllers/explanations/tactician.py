"""The tactician in words. `docs/tactician.md` has the finer points."""

from microvolve.controllers.explanations.definition import (
    ALONE,
    IMMOBILE,
    LONE_ENEMY,
    OUTRANGES_NOTHING,
    Explanation,
    Inert,
    Rule,
    Section,
)
from microvolve.controllers.explanations.situations import Situation

_GATHERING = [
    Rule(
        "Form an arc",
        "Gather on an arc that faces the nearest enemy, {standoff} px outside the longer of the two ranges.",
        "Places are {spacing} times a unit's size apart, and a second row forms beyond {arc} degrees.",
        "A melee unit's arc is {melee_arc} times as wide.",
    ),
    Rule("Flank", "If the enemy stands still, go {flank} of the way round to the end of its line."),
    Rule("Ambush", "If the enemy is moving, centre the arc up to {ambush} px ahead of it."),
    Rule("Lie in wait", "Behind a wall, wait for an oncoming enemy that is within {lie_in_wait} px."),
    Rule(
        "Go in",
        "Start the fight when all are in place before a standing enemy, after waiting {patience} frames, "
        "when a unit is hurt, or when an enemy comes within {alarm} px of the longer range.",
    ),
]
_FIGHTING = [
    Rule("Let the shot go", "Once a shot has started, do nothing until it is safe, and for {pause} frames more."),
    Rule(
        "Come unstuck",
        "Stop and attack afresh after standing loaded for {restless} frames (0 is never).",
        "Stop and move afresh after failing to move for {thaw} frames (0 is never).",
    ),
    Rule(
        "Run",
        "With nothing that it can hit, retreat from any threat.",
        when=lambda fight: not fight.can_hit_every_enemy,
    ),
    Rule(
        "Hold fire",
        "When loaded and fast enough, retreat if the threat's margin is under {hold_margin} of the lead.",
        "Each further enemy that is attacking adds {caution} to that share, which never counts as more than 0.8.",
    ),
    Rule(
        "Kite",
        "While reloading, retreat if the threat's margin is under {kite_margin} times the lead.",
        "Each further enemy that is attacking adds {caution} to that.",
        "A unit has no lead unless its speed is at least {kite_speed} times the threat's.",
        "If the threat is after it, {hunted_speed} times is enough.",
    ),
    Rule(
        "Shake off",
        "While reloading with no lead over the threat, retreat from another enemy that is after the unit "
        "if that one's margin is under {shake_off} of the lead over it (0 is never).",
    ),
    Rule(
        "Pull back",
        "When attacked, retreat if its share of health is under {wounded} times the squad's mean while reloading, "
        "or under {desperate} times when loaded.",
        "It counts {dodge} times the attackers' volleys as already landed.",
        "It stays if it would need over {escape} frames to get out of range.",
        "For a melee unit, both shares are multiplied by {melee_nerve}.",
    ),
    Rule(
        "Give ground",
        "While reloading, retreat from a gunner of no longer range that is within {give_ground} of the unit's own.",
    ),
    Rule(
        "Duck",
        "While reloading, leave the range of a gunner that shoots further, "
        "if going and coming back takes under {duck} of the reload.",
    ),
    Rule(
        "Be fast enough",
        "Holding fire and ducking need over {outrun} times the threat's speed, but the last unit need only be faster.",
    ),
    Rule(
        "Fire",
        "When loaded, attack the cheapest target.",
        "A unit counts as loaded {ready} frames early, beyond the latency, and earlier still by {turn_allowance} "
        "times the frames that it needs to turn and come into range.",
        "A moving glider that faces more than {swing_angle} headings away first steers at the target, "
        "for up to {swing_frames} frames.",
    ),
    Rule("Spread", "Step away from an ally that is nearer than {splash_room} times the enemy's splash radius."),
    Rule(
        "Press in",
        "Close on the nearest enemy if it is further than {press} times the unit's range, plus 16 px.",
        "Go closer by {dive} of the range if the enemy has a minimum range.",
        "Go closer by {pursue} of the range if the enemy shoots further.",
    ),
    Rule(
        "Rotate",
        "The healthy stand in front: for each tenth of its health that a unit is below the squad's mean, "
        "it keeps further off by {rotation} tenths of its range.",
    ),
    Rule("Keep a target", "Attack the nearest enemy if the unit has no target."),
]
_TARGETING = [
    Rule(
        "Kill what is cheapest",
        "Among the enemies up to {search} px beyond range, or beyond the nearest, "
        "each costs the shots that are needed to kill it.",
        "Enemies that do more damage count as cheaper, with a weight of {threat_weight}.",
        "One that the squad's shots have already doomed costs {overkill_cost} shots instead.",
    ),
    Rule("Stay near", "Each 32 px of distance adds {distance_cost} shots, and each 32 px to walk adds {chase_cost}."),
    Rule("Focus", "The present target is {loyalty} shots cheaper, and each ally on a target takes off {company}."),
    Rule("Aim splash", "Each further enemy that a shot would splash adds {splash_bonus} to the shot's worth."),
    Rule("Pick out casters", "A caster counts as {caster_hunt} px nearer than it is."),
    Rule("Pick out healers", "A healer or repairer counts as {healer_hunt} px nearer."),
    Rule("Leave the walled in", "Pass over an enemy once a unit has been stuck before it for {give_up} frames."),
]
_RETREATING = [
    Rule("Get clear", "An enemy that is after the unit stops counting as an attacker at a margin of {shelter} px."),
    Rule(
        "Look around",
        "Score the points {probe} px away in 16 directions, and move {stride} px towards the safest.",
        "A walker moves only {walker_stride} of that.",
    ),
    Rule(
        "Avoid units",
        "Near enemies make a point dangerous, and one that stands guard counts as {idle_weight} enemies.",
        "An ally in the way counts as {ally_weight} enemies.",
    ),
    Rule("Avoid walls", "Walls and the map's edge add up to {wall_weight} to the danger, from {wall_reach} px away."),
    Rule("Keep going", "Going on the same way takes {momentum} off the danger."),
    Rule("Stay together", "Heading for the squad's centre takes {cohesion} off the danger for each 256 px to it."),
    Rule("Go uphill", "Each level of height takes {height_weight} off the danger."),
]
_DODGING = [
    Rule("Leave spells", "Run out of a harmful spell's area, to {spell_margin} px beyond its edge."),
    Rule("Sidestep", "Run across a line of fire from {sidestep} frames before the shot (0 is never)."),
    Rule("Scatter", "Part from the victim of a running mine or scarab, to {blast_room} times its splash radius."),
    Rule("Sweep mines", "Shoot any mine that shows, up to {sweep_reach} px beyond range."),
    Rule("Shun the unseen", "With nothing to shoot, keep {shun} px out of the range of an undetected enemy."),
]
_ABILITIES = [
    Rule(
        "Cast",
        "Cast the spell that takes or saves the most health, if that is {cast_worth} points for each of energy.",
        "Harm to a friend counts {friendly_fire} times as much as harm to an enemy.",
        "Walk up to {cast_reach} px to cast, and aim an area where its victims will be in {cast_lead} frames.",
    ),
    Rule(
        "Stim",
        "Use a stimulant with at least {stim_health} of its hit points, and an enemy within {stim_reach} px of range.",
    ),
    Rule("Cloak", "Cloak when a threat's margin is under {cloak_margin} px, unless a detector is watching."),
    Rule(
        "Lay mines",
        "Lay a mine when a walker is within {mine_reach} px, unless any enemy is within {mine_room} px.",
    ),
    Rule("Lure", "When pursued, keep {lure} px behind the mine that is nearest to the pursuer (0 is never)."),
    Rule(
        "Deploy",
        "Siege or burrow when an enemy is within {deploy_reach} of the range that this gives, "
        "but not with one within {deploy_room} px.",
    ),
    Rule("Get ready", "Deploy, or enter a shelter, {deploy_lead} frames before an oncoming enemy is in range."),
    Rule("Man shelters", "Use a shelter that is within {garrison} px."),
    Rule("Pack up", "Move again after {pack_patience} frames with nothing to fire at or wait for."),
    Rule("Spring an ambush", "If it starts burrowed, come up for a near enemy, or after {ambush_frames} frames."),
    Rule("Repair", "Repair a sturdy friend within {repair_reach} px: the nearer and the worse hurt, the sooner."),
    Rule("Recharge", "Go to be recharged with under {recharge_below} of its shields."),
]
_SUPPORT = [
    Rule("Heal", "A healer follows {healer_distance} px behind the front."),
    Rule("Detect", "A detector follows {detector_distance} px behind the front, and goes to any undetected enemy."),
    Rule("Scout", "With no enemy in sight, a detector goes {scout_lead} px ahead of the front."),
    Rule("Escort", "Any other unit that cannot fight follows {caster_distance} px behind the front."),
    Rule("Keep safe", "A unit that cannot fight retreats from a threat whose margin is under {support_margin} px."),
    Rule(
        "Lift",
        "Board a transport when attacked with under {lift_health} of its health, "
        "or after a slow shot if a threat's margin is under {lift_margin} px.",
    ),
    Rule(
        "Drop",
        "After at least {ride_frames} frames aboard, be dropped within {drop_range} times its range of a target, "
        "and {drop_margin} px out of the enemy's range if that can be.",
    ),
]
_GROUND = [
    Rule(
        "Hold a choke",
        "Take up a choke within {choke_reach} px that has high ground behind it, or that a melee swarm must pass.",
        "Melee units stand {choke_stand} px behind it.",
        "Ranged units stand {choke_depth} of their range behind it.",
        "Leave it after a lull of {choke_patience} frames, or when a fight at range begins.",
    ),
    Rule("Keep a post", "At a choke or an objective's area, stray up to {leash} px from the post to attack."),
    Rule("Keep together", "On the way to an enemy out of sight, wait if {straggle} px ahead of the squad."),
    Rule(
        "Go for the objective",
        "An enemy that must be killed counts as {single_mind} px nearer, "
        "and as {exposure} px further for each gunner that covers it.",
    ),
    Rule(
        "Stay alive",
        "A unit that the objective needs alive keeps {protect_margin} px out of range "
        "once it has under {protect_health} of its health.",
    ),
]

_PULLING_BACK = "wounded dodge desperate escape melee_nerve"


def _never_moves(fight: Situation) -> bool:
    return not (fight.moves or fight.unit.ability("transform"))


def _is_safe_in_a_crowd(fight: Situation) -> bool:
    return not fight.faces_splash and fight.lacks("enemy-casters|enemy-bombs|enemy-blind-spots") is not None


TACTICIAN = Explanation(
    [
        Section("Before contact", _GATHERING),
        Section("Ground and objectives", _GROUND),
        Section("Dodging", _DODGING),
        Section("Abilities", _ABILITIES),
        Section("Support and transports", _SUPPORT),
        Section("Each unit in the fight", _FIGHTING, ordered=True),
        Section("Choosing a target", _TARGETING),
        Section("Where to retreat", _RETREATING),
    ],
    [
        Inert("swing_angle swing_frames", "The unit does not glide.", lambda fight: not fight.glides),
        Inert("walker_stride restless thaw", "The unit glides.", lambda fight: fight.glides),
        Inert(
            f"{_PULLING_BACK} press splash_room restless thaw duck give_ground rotation",
            IMMOBILE,
            _never_moves,
        ),
        Inert("outrun", OUTRANGES_NOTHING, lambda fight: not any(fight.outranges) and bool(fight.lacks("outranged"))),
        Inert(
            "kite_speed hunted_speed hold_margin caution shake_off",
            OUTRANGES_NOTHING,
            lambda fight: not any(fight.outranges),
        ),
        # It also sets how far a unit looks for enemies that it can only run from.
        Inert("kite_margin", OUTRANGES_NOTHING, lambda fight: not any(fight.outranges) and fight.can_hit_every_enemy),
        Inert("splash_room", "No enemy can hit the unit with splash.", _is_safe_in_a_crowd),
        Inert(
            f"arc melee_arc spacing {_PULLING_BACK} splash_room ally_weight cohesion rotation outrun",
            ALONE,
            lambda fight: fight.alone,
        ),
        Inert(
            "flank search threat_weight chase_cost distance_cost loyalty company overkill_cost",
            LONE_ENEMY,
            lambda fight: fight.lone_enemy,
        ),
    ],
    {
        "threat": "The enemy that is nearest to being able to shoot a unit.",
        "margin": "How far an enemy still has to come before it can shoot the unit.",
        "lead": "How much further a unit shoots than its threat does.",
        "loaded": "Ready to fire, or nearly. Otherwise a unit is reloading.",
        "volleys": "The damage of one attack by each enemy that is after the unit.",
        "gunner": "A unit whose weapon reaches over 32 px. Any other armed unit is a melee unit.",
        "glider": "A unit that speeds up and brakes, as a Vulture or a flyer does.",
        "headings": "256ths of a full turn.",
    },
)
