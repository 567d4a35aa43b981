"""Random mirrored armies: one to three unit types a side, the same on both, met from any direction."""

import numpy as np

import microvolve as mv
from microvolve.scenario.catalogue import catalogue

PLAIN_UNITS = (
    *("marine", "firebat", "ghost", "vulture", "goliath", "siege-tank", "wraith", "zealot", "dragoon", "archon"),
    *("zergling", "hydralisk", "ultralisk", "mutalisk", "scv", "probe", "drone"),
)
WORKERS_WEIGHT = 0.25
FRONT_PX, GROUP_PX = 330, 190


def mirrored_army(seed):
    random = np.random.default_rng(seed)
    units = [catalogue().units[name] for name in PLAIN_UNITS]
    weights = np.array([WORKERS_WEIGHT if unit.worker else 1 for unit in units])
    chosen = [units[each] for each in random.choice(len(units), random.integers(1, 4), False, weights / weights.sum())]
    counts = [int(np.clip(random.integers(500, 2200) / len(chosen) / unit.cost * 1.3, 2, 12)) for unit in chosen]

    def side(sign):
        places = (
            [1024 + sign * FRONT_PX, 1024 + GROUP_PX * (2 * row + 1 - len(chosen)) // 2] for row in range(len(chosen))
        )
        groups = zip(chosen, counts, places, strict=True)
        return {
            "units": [
                {"type": unit.name, "count": count, "at": at, "spacing": unit.breadth + 8} for unit, count, at in groups
            ]
        }

    name = " + ".join(f"{count} {unit.name}" for unit, count in zip(chosen, counts, strict=True))
    return mv.Scenario({"name": name, "rotation": 128, "swap_ends": True, "ours": side(-1), "theirs": side(1)})
