"""The tactician's parameters. The defaults were evolved on random armies: see `docs/tactician.md`.

A unit's *lead* over a threat is how much further it can shoot, and a threat's *margin* is how far it
still has to come before it can.
"""

from typing import Annotated, Any

from microvolve.compiler import Record
from microvolve.controllers.definition import Parameter


def _share(low: float, high: float, default: float, unit: str, meaning: str, **more: Any) -> Parameter:
    return Parameter(low, high, default, unit, meaning, 0.01, **more)


def _px(low: float, high: float, default: float, meaning: str, needs: str, shared: bool = False) -> Parameter:
    return Parameter(low, high, default, "px", meaning, shared=shared, needs=needs)


def _frames(low: float, high: float, default: float, meaning: str, needs: str, shared: bool = False) -> Parameter:
    return Parameter(low, high, default, "frames", meaning, shared=shared, needs=needs)


class Numbers(Record):
    # Gathering
    patience: Annotated[float, Parameter(0, 240, 203, "frames", "Wait this long for the arc to form", shared=True)]
    flank: Annotated[float, _share(0, 1, 0.49, "", "How far to go round a standing enemy's end", shared=True)]
    arc: Annotated[float, Parameter(10, 200, 169, "degrees", "Widest arc before a second row forms", shared=True)]
    spacing: Annotated[float, _share(1, 3, 1.19, "of size", "Distance between places on the arc", shared=True)]
    ambush: Annotated[float, Parameter(0, 640, 471, "px", "Form up this far before an oncoming enemy", shared=True)]
    standoff: Annotated[float, Parameter(0, 320, 190, "px", "Gather this far outside both sides' ranges")]
    alarm: Annotated[float, Parameter(-32, 128, 7, "px", "Start the fight once an enemy is this near to range")]
    # Choosing a target
    search: Annotated[float, Parameter(0, 128, 0, "px", "Consider enemies this far beyond range")]
    threat_weight: Annotated[float, _share(0, 4, 0.05, "", "Prefer enemies that do more damage")]
    chase_cost: Annotated[float, _share(0, 12, 11.72, "shots", "Cost of each 32 px to walk")]
    distance_cost: Annotated[float, _share(0, 4, 0.66, "shots", "Cost of each 32 px of distance")]
    loyalty: Annotated[float, _share(0, 4, 0.51, "shots", "Preference for the present target")]
    company: Annotated[float, _share(-1, 2, 0.17, "shots", "Preference for each ally on the target; below 0, spread")]
    overkill_cost: Annotated[float, _share(0, 20, 16.58, "shots", "Cost of an enemy that is already doomed")]
    # Firing
    ready: Annotated[float, Parameter(0, 12, 4, "frames", "Turn to fire this early, beyond the latency")]
    turn_allowance: Annotated[float, _share(0, 2, 1.38, "", "And earlier by this share of the time to turn and close")]
    swing_angle: Annotated[float, Parameter(0, 128, 15, "headings", "A glider this far off swings round first")]
    swing_frames: Annotated[float, Parameter(0, 10, 2, "frames", "Longest swing")]
    pause: Annotated[float, Parameter(0, 12, 0, "frames", "Stand this long once the shot is safe")]
    # Kiting
    kite_speed: Annotated[float, _share(0, 2, 1.24, "of its speed", "Kite only when at least this fast")]
    kite_margin: Annotated[float, _share(0, 2, 1.77, "of lead", "Step back while reloading inside this margin")]
    hold_margin: Annotated[float, _share(0, 1, 0.54, "of lead", "Run, even loaded, from a slower threat inside this")]
    caution: Annotated[float, _share(0, 0.2, 0.01, "of lead", "Added to both for each further pursuer")]
    # While reloading, without a lead
    wounded: Annotated[float, _share(0, 1.5, 0.65, "of squad health", "Pull back when hunted and weaker than this")]
    dodge: Annotated[float, _share(0, 2, 0.18, "", "Count this share of the volleys aimed at it as landed")]
    desperate: Annotated[float, _share(0, 1, 0, "of squad health", "Pull back even loaded when weaker than this")]
    shelter: Annotated[float, Parameter(0, 96, 59, "px", "Pull back until the hunters are this far out of range")]
    press: Annotated[float, _share(0, 1.1, 1.03, "of range", "Close in to this distance, making room behind")]
    splash_room: Annotated[float, _share(0, 1.5, 1.04, "of splash", "Keep this far from allies when facing splash")]
    # Where to retreat
    probe: Annotated[float, Parameter(16, 160, 90, "px", "Compare the danger this far away")]
    stride: Annotated[float, Parameter(32, 320, 320, "px", "Length of each move")]
    ally_weight: Annotated[float, _share(-0.5, 2, 0.41, "enemies", "Danger of an ally in the way")]
    idle_weight: Annotated[float, _share(0, 3, 1.26, "enemies", "Danger of an enemy that is standing guard")]
    wall_weight: Annotated[float, _share(0, 10, 4.11, "", "Danger of a wall")]
    wall_reach: Annotated[float, Parameter(32, 640, 342, "px", "How far a wall's danger reaches")]
    momentum: Annotated[float, _share(0, 1, 0.08, "", "Preference for going on the same way")]
    cohesion: Annotated[float, _share(-0.5, 3, 0.27, "", "Preference for staying near the squad")]
    height_weight: Annotated[float, _share(0, 6, 1.64, "", "Preference for higher ground", needs="heights")]
    # Finer points of the fight
    melee_arc: Annotated[float, _share(0.1, 1.5, 0.6, "of arc", "Scales a melee unit's arc", needs="melee")]
    restless: Annotated[float, Parameter(0, 72, 24, "frames", "Renew an attack that is stuck this long; 0 for never")]
    duck: Annotated[
        float, _share(0, 2, 0.5, "of reload", "Leave a slower gunner's range if it takes this long", needs="outranged")
    ]
    outrun: Annotated[float, _share(1, 2, 1.56, "of its speed", "Hold fire only when faster than this")]
    hunted_speed: Annotated[float, _share(0, 2, 0.58, "of its speed", "When hunted, kite if at least this fast")]
    escape: Annotated[float, Parameter(0, 96, 51, "frames", "Pull back only if it can be out of range this soon")]
    melee_nerve: Annotated[float, _share(0, 2, 0.99, "", "Scales when a melee unit pulls back", needs="melee")]
    give_ground: Annotated[
        float, _share(0, 1.25, 0.43, "of range", "Step back while reloading inside this distance", needs="ranged")
    ]
    rotation: Annotated[float, _share(0, 4, 0.37, "of range", "The healthier stand nearer, and the weaker further")]
    climb: Annotated[float, _share(0, 1, 0.43, "of range", "Close in further on an enemy uphill", needs="heights")]
    dive: Annotated[float, _share(0, 1, 0.64, "of range", "And on one with a minimum range", needs="enemy-blind-spots")]
    splash_bonus: Annotated[float, _share(0, 2, 0.43, "", "Worth of each further enemy splashed", needs="splash")]
    # Ground
    choke_reach: Annotated[float, _px(0, 800, 300, "Hold a choke that is this near", "walls", True)]
    choke_patience: Annotated[float, _frames(0, 600, 175, "Leave it after this long a lull", "walls", True)]
    choke_stand: Annotated[float, _px(-48, 160, 40, "A melee unit stands this far behind it", "walls melee")]
    choke_depth: Annotated[float, _share(0, 1.5, 0.86, "of range", "Any other stands this far", needs="walls ranged")]
    leash: Annotated[float, _px(0, 256, 49, "Leave a post by this much to attack", "walls|objective armed")]
    give_up: Annotated[float, _frames(24, 240, 100, "Leave an enemy after being stuck this long", "walls", True)]
    straggle: Annotated[float, _px(32, 512, 197, "Wait for the squad when this far ahead", "fog|hidden-enemies|walls")]
    shun: Annotated[float, _px(-256, 128, 65, "Keep this far out of an undetected enemy's range", "hidden-enemies")]
    # Dodging
    spell_margin: Annotated[float, _px(-48, 64, 16, "Keep this far outside a harmful spell", "harmful-areas")]
    sidestep: Annotated[float, _frames(0, 20, 8, "Leave a line of fire this early; 0 for never", "enemy-lines")]
    blast_room: Annotated[float, _share(0, 1.5, 0.91, "of splash", "Scatter from a bomb's victim", needs="enemy-bombs")]
    sweep_reach: Annotated[float, _px(-128, 128, 84, "Shoot a mine this far beyond range", "enemy-mines ranged")]
    # Abilities
    cast_worth: Annotated[float, _share(0, 8, 0.6, "health an energy", "Cast for this much", needs="spells")]
    friendly_fire: Annotated[float, _share(0, 3, 0.88, "", "Weight of a spell's harm to friends", needs="spells")]
    cast_reach: Annotated[float, _px(-128, 192, 1, "Walk this far to cast", "spells")]
    cast_lead: Annotated[float, _frames(0, 32, 13, "Aim an area this far ahead of its victims", "spells")]
    stim_health: Annotated[float, _share(0, 1, 0.44, "of health", "Use a stimulant from this up", needs="stims")]
    stim_reach: Annotated[float, _px(-64, 192, 91, "With an enemy this far beyond range", "stims")]
    cloak_margin: Annotated[float, _px(-128, 256, 101, "Cloak when a threat is this near to range", "cloak")]
    mine_reach: Annotated[float, _px(0, 640, 513, "Lay a mine when a walker is this near", "mines")]
    mine_room: Annotated[float, _px(0, 320, 100, "Unless an enemy is this near", "mines")]
    lure: Annotated[float, _px(0, 384, 192, "Draw pursuers this far past a mine; 0 for never", "own-mines")]
    deploy_reach: Annotated[float, _share(0.3, 1, 1, "of range", "Siege or burrow this near", needs="deploys")]
    deploy_lead: Annotated[float, _frames(0, 160, 41, "Or this long before the enemy is", "deploys|shelters")]
    deploy_room: Annotated[float, _px(0, 400, 154, "But fight as it is if one is this near", "deploys")]
    pack_patience: Annotated[float, _frames(0, 240, 51, "Pack up after this long with no target", "deploys|shelters")]
    hide_health: Annotated[float, _share(0, 1, 0.09, "of health", "Burrow when hunted below this", needs="hides")]
    hide_frames: Annotated[float, _frames(24, 480, 41, "Stay hidden this long", "hides")]
    repair_reach: Annotated[float, _px(0, 640, 398, "Repair what is this near", "repairs")]
    recharge_below: Annotated[float, _share(0, 1, 0.45, "of shields", "Recharge below this", needs="batteries")]
    # Support
    healer_distance: Annotated[float, _px(-96, 192, -9, "A healer follows this far behind the front", "heals")]
    detector_distance: Annotated[float, _px(-192, 320, -124, "An unarmed detector does", "unarmed detects")]
    caster_distance: Annotated[float, _px(-96, 320, -3, "Any other unarmed unit does", "unarmed|launches")]
    support_margin: Annotated[float, _px(-128, 192, 49, "It keeps this far out of range", "unarmed|launches")]
    # Transports
    garrison: Annotated[float, _px(0, 512, 312, "Enter a shelter that is this near", "shelters armed")]
    lift_health: Annotated[float, _share(0, 1, 0.39, "of health", "Board when hunted below this", needs="rides")]
    lift_margin: Annotated[float, _px(-128, 256, 71, "Board after a slow shot, with a threat this near", "rides")]
    ride_frames: Annotated[float, _frames(0, 120, 27, "Stay aboard at least this long", "rides")]
    drop_range: Annotated[float, _share(0.3, 1.5, 0.91, "of range", "Be dropped this near a target", needs="rides")]
    drop_margin: Annotated[float, _px(-128, 256, -2, "And this far out of the enemy's range", "rides")]
    # Which enemies matter
    caster_hunt: Annotated[float, _px(-192, 256, -58, "A caster counts as this much nearer", "enemy-casters", True)]
    healer_hunt: Annotated[float, _px(-192, 256, -36, "A healer does", "enemy-healers", True)]
    detector_hunt: Annotated[float, _px(0, 384, 2, "A detector does, if the squad hides", "enemy-detectors", True)]
    harmless_detour: Annotated[
        float, _px(0, 384, 96, "One that cannot hurt the squad counts as further", "harmless-enemies", True)
    ]
    # Objectives
    single_mind: Annotated[float, _px(0, 1024, 113, "An enemy to be killed counts as nearer", "objective", True)]
    exposure: Annotated[float, _px(0, 128, 30, "And as further, for each that covers it", "objective", True)]
    protect_health: Annotated[float, _share(0, 1, 0.28, "of health", "Save a unit below this", needs="objective")]
    protect_margin: Annotated[float, _px(-64, 256, 58, "By keeping it this far out of range", "objective")]
