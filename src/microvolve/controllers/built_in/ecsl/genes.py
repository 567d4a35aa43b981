"""The 14 genes in game units, in the genome's order. The defaults are the genome evolved against Zealots."""

from typing import Annotated

from microvolve.compiler import Record
from microvolve.controllers.built_in.casting_rule import CastFriendlyFire, CastLead, CastReach, CastWorth
from microvolve.controllers.definition import Parameter

PUBLISHED_GENOMES = {
    "vultures-vs-zealots": "1439ead9444adf8",
    "vultures-5v6": "7e4e71670f123f7",
    "vultures-5v5": "b4d5a72b4e9c398",
}


class Genes(Record):
    enemy_weight: Annotated[float, Parameter(1, 32, 3, "", "Influence of a healthy enemy (W_U)", shared=True)]
    enemy_radius: Annotated[float, Parameter(1, 16, 9, "cells", "Reach of an enemy's influence (R_U)", shared=True)]
    terrain_weight: Annotated[float, Parameter(1, 32, 15, "", "Influence of a wall (W_T)", shared=True)]
    terrain_radius: Annotated[float, Parameter(1, 16, 8, "cells", "Reach of a wall's influence (R_T)", shared=True)]
    attraction: Annotated[float, Parameter(100, 6400, 4300, "", "Pull of the gathering point (c_a)", step=100)]
    repulsion: Annotated[float, Parameter(1000, 64000, 55000, "", "Push of each ally (c_r)", step=1000)]
    repulsion_exponent: Annotated[
        float, Parameter(0.1, 1.6, 0.6, "", "How fast the push fades (e_r)", step=0.1, shared=True)
    ]
    attraction_exponent: Annotated[float, Parameter(0.1, 1.6, 0.2, "", "How fast the pull fades (e_a)", step=0.1)]
    pause: Annotated[float, Parameter(0, 15, 1, "frames", "Stand still after firing (S_t)")]
    kiting_margin: Annotated[
        float, Parameter(0, 992, 160, "px", "Retreat within the target's range plus this (D_k)", step=32)
    ]
    retarget_radius: Annotated[
        float,
        Parameter(0, 150, 60, "px", "Look this far round the nearest enemy for a better (R_nt)", step=10),
    ]
    retreat_length: Annotated[float, Parameter(0, 7, 7, "cells", "Steps down the influence map (D_kb)")]
    finish_below: Annotated[
        float,
        Parameter(0, 0.7, 0.7, "of health", "Switch to finish off an enemy this weak (HP_ef)", step=0.1),
    ]
    flee_below: Annotated[
        float,
        Parameter(0, 0.7, 0, "of health", "Flee, while reloading, when hunted and this weak (HP_fb)", step=0.1),
    ]
    # Not the paper's, and off unless they are evolved or set.
    cast_worth: CastWorth
    cast_friendly_fire: CastFriendlyFire
    cast_reach: CastReach
    cast_lead: CastLead
