"""The tactician's parameters. The defaults were evolved on random armies: see `docs/tactician.md`.

A unit's *lead* over a threat is how much further it can shoot, and a threat's *margin* is how far it
still has to come before it can.
"""

from typing import Annotated

from microvolve.compiler import Record
from microvolve.controllers.definition import Parameter


def _share(low: float, high: float, default: float, unit: str, meaning: str, shared: bool = False) -> Parameter:
    return Parameter(low, high, default, unit, meaning, 0.01, shared)


class Numbers(Record):
    # Gathering
    patience: Annotated[float, Parameter(0, 240, 169, "frames", "Wait this long for the arc to form", shared=True)]
    flank: Annotated[float, _share(0, 1, 0.48, "", "How far to go round a standing enemy's end", shared=True)]
    arc: Annotated[float, Parameter(10, 200, 178, "degrees", "Widest arc before a second row forms", shared=True)]
    spacing: Annotated[float, _share(1, 3, 1, "of size", "Distance between places on the arc", shared=True)]
    ambush: Annotated[float, Parameter(0, 640, 397, "px", "Form up this far before an oncoming enemy", shared=True)]
    standoff: Annotated[float, Parameter(0, 192, 192, "px", "Gather this far outside both sides' ranges")]
    alarm: Annotated[float, Parameter(-32, 128, 46, "px", "Start the fight once an enemy is this near to range")]
    # Choosing a target
    search: Annotated[float, Parameter(0, 128, 0, "px", "Consider enemies this far beyond range")]
    threat_weight: Annotated[float, _share(0, 4, 0, "", "Prefer enemies that do more damage")]
    chase_cost: Annotated[float, _share(0, 12, 12, "shots", "Cost of each 32 px to walk")]
    distance_cost: Annotated[float, _share(0, 4, 0.71, "shots", "Cost of each 32 px of distance")]
    loyalty: Annotated[float, _share(0, 4, 1.58, "shots", "Preference for the present target")]
    company: Annotated[float, _share(-1, 2, 0.03, "shots", "Preference for each ally on the target; below 0, spread")]
    overkill_cost: Annotated[float, _share(0, 20, 17.57, "shots", "Cost of an enemy that is already doomed")]
    # Firing
    ready: Annotated[float, Parameter(0, 12, 5, "frames", "Turn to fire this early, beyond the latency")]
    turn_allowance: Annotated[float, _share(0, 2, 1.12, "", "And earlier by this share of the time to turn and close")]
    swing_angle: Annotated[float, Parameter(0, 128, 14, "headings", "A glider this far off swings round first")]
    swing_frames: Annotated[float, Parameter(0, 10, 3, "frames", "Longest swing")]
    pause: Annotated[float, Parameter(0, 12, 0, "frames", "Stand this long once the shot is safe")]
    # Kiting
    kite_speed: Annotated[float, _share(0, 2, 1.01, "of its speed", "Kite only when at least this fast")]
    kite_margin: Annotated[float, _share(0, 2, 1.6, "of lead", "Step back while reloading inside this margin")]
    hold_margin: Annotated[float, _share(0, 1, 0.5, "of lead", "Run, even loaded, from a slower threat inside this")]
    caution: Annotated[float, _share(0, 0.2, 0.03, "of lead", "Added to both for each further pursuer")]
    # While reloading, without a lead
    wounded: Annotated[float, _share(0, 1.5, 0.61, "of squad health", "Pull back when hunted and weaker than this")]
    dodge: Annotated[float, _share(0, 2, 0.32, "", "Count this share of the volleys aimed at it as landed")]
    desperate: Annotated[float, _share(0, 1, 0, "of squad health", "Pull back even loaded when weaker than this")]
    shelter: Annotated[float, Parameter(0, 96, 50, "px", "Pull back until the hunters are this far out of range")]
    press: Annotated[float, _share(0, 1.1, 1.07, "of range", "Close in to this distance, making room behind")]
    splash_room: Annotated[float, _share(0, 1.5, 0.79, "of splash", "Keep this far from allies when facing splash")]
    # Where to retreat
    probe: Annotated[float, Parameter(16, 160, 79, "px", "Compare the danger this far away")]
    stride: Annotated[float, Parameter(32, 320, 320, "px", "Length of each move")]
    ally_weight: Annotated[float, _share(-0.5, 2, 1.21, "enemies", "Danger of an ally in the way")]
    idle_weight: Annotated[float, _share(0, 3, 1.59, "enemies", "Danger of an enemy that is standing guard")]
    wall_weight: Annotated[float, _share(0, 10, 5.98, "", "Danger of a wall")]
    wall_reach: Annotated[float, Parameter(32, 640, 417, "px", "How far a wall's danger reaches")]
    momentum: Annotated[float, _share(0, 1, 0.13, "", "Preference for going on the same way")]
