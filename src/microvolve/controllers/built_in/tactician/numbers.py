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
    patience: Annotated[float, Parameter(0, 240, 174, "frames", "Wait this long for the arc to form", shared=True)]
    flank: Annotated[float, _share(0, 1, 0.22, "", "How far to go round a standing enemy's end", shared=True)]
    arc: Annotated[float, Parameter(10, 200, 195, "degrees", "Widest arc before a second row forms", shared=True)]
    spacing: Annotated[float, _share(1, 3, 1.16, "of size", "Distance between places on the arc", shared=True)]
    ambush: Annotated[float, Parameter(0, 640, 408, "px", "Form up this far before an oncoming enemy", shared=True)]
    standoff: Annotated[float, Parameter(0, 320, 107, "px", "Gather this far outside both sides' ranges")]
    alarm: Annotated[float, Parameter(-32, 128, 34, "px", "Start the fight once an enemy is this near to range")]
    # Choosing a target
    search: Annotated[float, Parameter(0, 128, 1, "px", "Consider enemies this far beyond range")]
    threat_weight: Annotated[float, _share(0, 4, 0.04, "", "Prefer enemies that do more damage")]
    chase_cost: Annotated[float, _share(0, 12, 10.09, "shots", "Cost of each 32 px to walk")]
    distance_cost: Annotated[float, _share(0, 4, 0.36, "shots", "Cost of each 32 px of distance")]
    loyalty: Annotated[float, _share(0, 4, 0.11, "shots", "Preference for the present target")]
    company: Annotated[float, _share(-1, 2, 0.04, "shots", "Preference for each ally on the target; below 0, spread")]
    overkill_cost: Annotated[float, _share(0, 20, 18.34, "shots", "Cost of an enemy that is already doomed")]
    # Firing
    ready: Annotated[float, Parameter(0, 12, 4, "frames", "Turn to fire this early, beyond the latency")]
    turn_allowance: Annotated[float, _share(0, 2, 1.29, "", "And earlier by this share of the time to turn and close")]
    swing_angle: Annotated[float, Parameter(0, 128, 22, "headings", "A glider this far off swings round first")]
    swing_frames: Annotated[float, Parameter(0, 10, 2, "frames", "Longest swing")]
    pause: Annotated[float, Parameter(0, 12, 0, "frames", "Stand this long once the shot is safe")]
    # Kiting
    kite_speed: Annotated[float, _share(0, 2, 1.34, "of its speed", "Kite only when at least this fast")]
    kite_margin: Annotated[float, _share(0, 2, 1.34, "of lead", "Step back while reloading inside this margin")]
    hold_margin: Annotated[float, _share(0, 1, 0.35, "of lead", "Run, even loaded, from a slower threat inside this")]
    caution: Annotated[float, _share(0, 0.2, 0.02, "of lead", "Added to both for each further pursuer")]
    # While reloading, without a lead
    wounded: Annotated[float, _share(0, 1.5, 0.61, "of squad health", "Pull back when hunted and weaker than this")]
    dodge: Annotated[float, _share(0, 2, 0.06, "", "Count this share of the volleys aimed at it as landed")]
    desperate: Annotated[float, _share(0, 1, 0.09, "of squad health", "Pull back even loaded when weaker than this")]
    shelter: Annotated[float, Parameter(0, 96, 63, "px", "Pull back until the hunters are this far out of range")]
    press: Annotated[float, _share(0, 1.1, 1, "of range", "Close in to this distance, making room behind")]
    splash_room: Annotated[float, _share(0, 1.5, 0.82, "of splash", "Keep this far from allies when facing splash")]
    # Where to retreat
    probe: Annotated[float, Parameter(16, 160, 86, "px", "Compare the danger this far away")]
    stride: Annotated[float, Parameter(32, 320, 275, "px", "Length of each move")]
    ally_weight: Annotated[float, _share(-0.5, 2, 0.47, "enemies", "Danger of an ally in the way")]
    idle_weight: Annotated[float, _share(0, 3, 1.69, "enemies", "Danger of an enemy that is standing guard")]
    wall_weight: Annotated[float, _share(0, 10, 3.41, "", "Danger of a wall")]
    wall_reach: Annotated[float, Parameter(32, 640, 140, "px", "How far a wall's danger reaches")]
    momentum: Annotated[float, _share(0, 1, 0, "", "Preference for going on the same way")]
    cohesion: Annotated[float, _share(-0.5, 3, 0.4, "", "Preference for staying near the squad")]
    height_weight: Annotated[float, _share(0, 6, 2.2, "", "Preference for higher ground", needs="heights")]
    # Finer points of the fight
    melee_arc: Annotated[float, _share(0.1, 1.5, 1.09, "of arc", "Scales a melee unit's arc", needs="melee")]
    walker_stride: Annotated[float, _share(0.1, 1, 0.21, "of stride", "Scales the moves of a unit that does not glide")]
    restless: Annotated[float, Parameter(0, 72, 34, "frames", "Renew an attack that is stuck this long; 0 for never")]
    thaw: Annotated[float, Parameter(0, 24, 8, "frames", "Renew a move that is stuck this long; 0 for never")]
    duck: Annotated[
        float, _share(0, 2, 0.32, "of reload", "Leave a slower gunner's range if it takes this long", needs="outranged")
    ]
    outrun: Annotated[float, _share(1, 2, 1.65, "of its speed", "Hold fire only when faster than this")]
    hunted_speed: Annotated[float, _share(0, 2, 0.5, "of its speed", "When hunted, kite if at least this fast")]
    escape: Annotated[float, Parameter(0, 96, 46, "frames", "Pull back only if it can be out of range this soon")]
    melee_nerve: Annotated[float, _share(0, 2, 0.69, "", "Scales when a melee unit pulls back", needs="melee")]
    give_ground: Annotated[
        float, _share(0, 1.25, 0.53, "of range", "Step back while reloading inside this distance", needs="ranged")
    ]
    rotation: Annotated[float, _share(0, 4, 0.95, "of range", "The healthier stand nearer, and the weaker further")]
    dive: Annotated[float, _share(0, 1, 0.94, "of range", "Closer still to a minimum range", needs="enemy-blind-spots")]
    pursue: Annotated[float, _share(0, 1, 0.37, "of range", "And to a longer range", needs="outranged")]
    splash_bonus: Annotated[float, _share(0, 2, 0.79, "", "Worth of each further enemy splashed", needs="splash")]
    shake_off: Annotated[float, _share(0, 2, 0.58, "of lead", "Under fire, kite a pursuer inside this", needs="ranged")]
    # Ground
    lie_in_wait: Annotated[float, _px(0, 1024, 770, "Wait behind a wall for an oncoming enemy this near", "walls")]
    choke_reach: Annotated[float, _px(0, 800, 246, "Hold a choke that is this near", "walls", True)]
    choke_patience: Annotated[float, _frames(0, 600, 297, "Leave it after this long a lull", "walls", True)]
    choke_stand: Annotated[float, _px(-48, 160, 4, "A melee unit stands this far behind it", "walls melee")]
    choke_depth: Annotated[float, _share(0, 1.5, 1.15, "of range", "Any other stands this far", needs="walls ranged")]
    leash: Annotated[float, _px(0, 256, 63, "Leave a post by this much to attack", "walls|objective armed")]
    give_up: Annotated[float, _frames(24, 240, 127, "Leave an enemy after being stuck this long", "walls", True)]
    straggle: Annotated[float, _px(32, 512, 111, "Wait for the squad when this far ahead", "fog|hidden-enemies|walls")]
    shun: Annotated[float, _px(-256, 128, 90, "Keep this far out of an undetected enemy's range", "hidden-enemies")]
    # Dodging
    spell_margin: Annotated[float, _px(-48, 64, 33, "Keep this far outside a harmful spell", "harmful-areas")]
    sidestep: Annotated[float, _frames(0, 20, 9, "Leave a line of fire this early; 0 for never", "enemy-lines")]
    blast_room: Annotated[float, _share(0, 1.5, 0.96, "of splash", "Scatter from a bomb's victim", needs="enemy-bombs")]
    sweep_reach: Annotated[float, _px(-128, 128, 53, "Shoot a mine this far beyond range", "enemy-mines ranged")]
    # Abilities
    cast_worth: Annotated[float, _share(0, 8, 0.12, "health an energy", "Cast for this much", needs="spells")]
    friendly_fire: Annotated[float, _share(0, 3, 0.49, "", "Weight of a spell's harm to friends", needs="spells")]
    cast_reach: Annotated[float, _px(-128, 192, -50, "Walk this far to cast", "spells")]
    cast_lead: Annotated[float, _frames(0, 32, 14, "Aim an area this far ahead of its victims", "spells")]
    stim_health: Annotated[float, _share(0, 1, 0.37, "of health", "Use a stimulant from this up", needs="stims")]
    stim_reach: Annotated[float, _px(-64, 192, 107, "With an enemy this far beyond range", "stims")]
    cloak_margin: Annotated[float, _px(-128, 256, 74, "Cloak when a threat is this near to range", "cloak")]
    mine_reach: Annotated[float, _px(0, 640, 633, "Lay a mine when a walker is this near", "mines")]
    mine_room: Annotated[float, _px(0, 320, 165, "Unless an enemy is this near", "mines")]
    lure: Annotated[float, _px(0, 384, 260, "Draw pursuers this far past a mine; 0 for never", "own-mines")]
    deploy_reach: Annotated[float, _share(0.3, 1, 0.97, "of range", "Siege or burrow this near", needs="deploys")]
    deploy_lead: Annotated[float, _frames(0, 160, 54, "Or this long before the enemy is", "deploys|shelters")]
    deploy_room: Annotated[float, _px(0, 400, 138, "But fight as it is if one is this near", "deploys")]
    pack_patience: Annotated[float, _frames(0, 240, 28, "Pack up after this long with no target", "deploys|shelters")]
    ambush_frames: Annotated[float, _frames(0, 480, 32, "If it starts burrowed, wait this long", "hides")]
    repair_reach: Annotated[float, _px(0, 640, 297, "Repair what is this near", "repairs")]
    recharge_below: Annotated[float, _share(0, 1, 0.38, "of shields", "Recharge below this", needs="batteries")]
    # Support
    healer_distance: Annotated[float, _px(-96, 192, -40, "A healer follows this far behind the front", "heals")]
    detector_distance: Annotated[float, _px(-192, 320, -67, "An unarmed detector does", "unarmed detects")]
    scout_lead: Annotated[float, _px(0, 384, 86, "It leads a search by", "unarmed detects fog|hidden-enemies")]
    caster_distance: Annotated[
        float, _px(-96, 320, -59, "Other unarmed units follow this far behind", "unarmed|launches")
    ]
    support_margin: Annotated[float, _px(-128, 192, 53, "It keeps this far out of range", "unarmed|launches")]
    # Transports
    garrison: Annotated[float, _px(0, 512, 292, "Enter a shelter that is this near", "shelters armed")]
    lift_health: Annotated[float, _share(0, 1, 0.45, "of health", "Board when hunted below this", needs="rides")]
    lift_margin: Annotated[float, _px(-128, 256, 96, "Board after a slow shot, with a threat this near", "rides")]
    ride_frames: Annotated[float, _frames(0, 120, 12, "Stay aboard at least this long", "rides")]
    drop_range: Annotated[float, _share(0.3, 1.5, 0.97, "of range", "Be dropped this near a target", needs="rides")]
    drop_margin: Annotated[float, _px(-128, 256, 24, "And this far out of the enemy's range", "rides")]
    # Which enemies matter
    caster_hunt: Annotated[float, _px(-192, 256, -27, "A caster counts as this much nearer", "enemy-casters", True)]
    healer_hunt: Annotated[float, _px(-192, 256, -70, "A healer does", "enemy-healers", True)]
    # Objectives
    single_mind: Annotated[float, _px(0, 1024, 286, "An enemy to be killed counts as nearer", "objective", True)]
    exposure: Annotated[float, _px(0, 128, 54, "And as further, for each that covers it", "objective", True)]
    protect_health: Annotated[float, _share(0, 1, 0.18, "of health", "Save a unit below this", needs="objective")]
    protect_margin: Annotated[float, _px(-64, 256, 31, "By keeping it this far out of range", "objective")]
