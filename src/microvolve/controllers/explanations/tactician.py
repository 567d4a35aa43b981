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

_GATHERING = [
    Rule(
        "Form an arc",
        "Gather on an arc that faces the nearest enemy, {standoff} px outside the longer of the two ranges.",
        "Places are {spacing} times a unit's size apart, and a second row forms beyond {arc} degrees.",
    ),
    Rule("Flank", "If the enemy stands still, go {flank} of the way round to the end of its line."),
    Rule("Ambush", "If the enemy is moving, centre the arc up to {ambush} px ahead of it."),
    Rule(
        "Go in",
        "Start the fight when all are in place before a standing enemy, after waiting {patience} frames, "
        "when a unit is hurt, or when an enemy comes within {alarm} px of the longer range.",
    ),
]
_FIGHTING = [
    Rule("Let the shot go", "Once a shot has started, do nothing until it is safe, and for {pause} frames more."),
    Rule(
        "Run",
        "With nothing that it can hit, retreat from any threat.",
        when=lambda fight: not fight.can_hit_every_enemy,
    ),
    Rule(
        "Hold fire",
        "When loaded and faster than the threat, retreat if the threat's margin is under {hold_margin} of the lead.",
        "Each further enemy that is attacking adds {caution} to that share, which never counts as more than 0.8.",
    ),
    Rule(
        "Kite",
        "While reloading, retreat if the threat's margin is under {kite_margin} times the lead.",
        "Each further enemy that is attacking adds {caution} to that.",
        "A unit has no lead unless its speed is at least {kite_speed} times the threat's.",
    ),
    Rule(
        "Pull back",
        "When attacked, retreat if its share of health is under {wounded} times the squad's mean while reloading, "
        "or under {desperate} times when loaded.",
        "It counts {dodge} times the attackers' volleys as already landed.",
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
    Rule("Press in", "Close on the nearest enemy if it is further than {press} times the unit's range, plus 16 px."),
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
]
_RETREATING = [
    Rule("Get clear", "An enemy that is after the unit stops counting as an attacker at a margin of {shelter} px."),
    Rule("Look around", "Score the points {probe} px away in 16 directions, and move {stride} px towards the safest."),
    Rule(
        "Avoid units",
        "Near enemies make a point dangerous, and one that stands guard counts as {idle_weight} enemies.",
        "An ally in the way counts as {ally_weight} enemies.",
    ),
    Rule("Avoid walls", "Walls and the map's edge add up to {wall_weight} to the danger, from {wall_reach} px away."),
    Rule("Keep going", "Going on the same way takes {momentum} off the danger."),
]

TACTICIAN = Explanation(
    [
        Section("Before contact", _GATHERING),
        Section("Each unit in the fight", _FIGHTING, ordered=True),
        Section("Choosing a target", _TARGETING),
        Section("Where to retreat", _RETREATING),
    ],
    [
        Inert("swing_angle swing_frames", "The unit does not glide.", lambda fight: not fight.glides),
        Inert("wounded dodge desperate press splash_room", IMMOBILE, lambda fight: not fight.moves),
        Inert("kite_speed hold_margin caution", OUTRANGES_NOTHING, lambda fight: not any(fight.outranges)),
        # It also sets how far a unit looks for enemies that it can only run from.
        Inert("kite_margin", OUTRANGES_NOTHING, lambda fight: not any(fight.outranges) and fight.can_hit_every_enemy),
        Inert("splash_room", "No enemy can hit the unit with splash.", lambda fight: not fight.faces_splash),
        Inert("arc spacing wounded dodge desperate splash_room ally_weight", ALONE, lambda fight: fight.alone),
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
        "glider": "A unit that speeds up and brakes, as a Vulture or a flyer does.",
        "headings": "256ths of a full turn.",
    },
)
