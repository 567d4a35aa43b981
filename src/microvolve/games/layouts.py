"""Working out the shapes of a fight's observations and masks."""

from microvolve.compiler import plain
from microvolve.controllers.learned.ability_actions import ABILITY_FEATURES, ability_action_count
from microvolve.controllers.learned.actions import FIRST_ATTACK
from microvolve.controllers.learned.features import AGENT_COLUMNS, RELATION_FEATURES, UNIT_COLUMNS, UNIT_FEATURES
from microvolve.controllers.learned.outlook import Outlook
from microvolve.controllers.learned.surroundings import terrain_size
from microvolve.engine.arena import Arena
from microvolve.games.observing import Layout


def lay_out(
    layout: Layout, arena: Arena, sides: list[int], types: int, terrain_radius: int, abilities: bool
) -> tuple[str, ...]:
    """For agents on these sides, and with columns for this many types. Return the names of a row's columns."""
    slots, places = [len(army) for army in arena.scenario.armies], Outlook.of(arena, 0).places
    features = (*UNIT_FEATURES, *(f"type_{number}" for number in range(types)), *ABILITY_FEATURES * abilities)
    plain(layout.slots)[:] = slots
    layout.agents, layout.attacks = sum(slots[side] for side in sides), max(slots[1 - side] for side in sides)
    layout.actions = FIRST_ATTACK + layout.attacks + abilities * ability_action_count.python(places, max(slots))
    layout.abilities, layout.more_columns, layout.terrain_radius = (
        abilities,
        len(features) - UNIT_COLUMNS,
        terrain_radius,
    )
    layout.state_size = sum(slots) * len(features) + 1
    row = (*features, *RELATION_FEATURES)
    layout.observation_size = sum(slots) * len(row) + AGENT_COLUMNS + terrain_size.python(terrain_radius)
    return row
