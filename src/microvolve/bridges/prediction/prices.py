"""What a unit is worth to a prediction: the minerals and gas that went into it."""

from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.specs import UnitSpec

# A type's `cost` also counts supply, and leaves out what it was made from. For a type that is not here the two agree.
_PRICES = {
    **{"marine": 50, "firebat": 75, "ghost": 100, "medic": 75, "scv": 50, "vulture": 75, "goliath": 150},
    **{"siege-tank": 250, "siege-tank-sieged": 250, "wraith": 250, "dropship": 200, "valkyrie": 375},
    **{"science-vessel": 325, "battlecruiser": 700},
    **{"probe": 50, "zealot": 100, "dragoon": 175, "high-templar": 200, "dark-templar": 225, "archon": 400},
    **{"dark-archon": 450, "reaver": 300, "shuttle": 200, "observer": 100, "scout": 400, "corsair": 250},
    **{"carrier": 600, "arbiter": 450},
    **{"drone": 50, "zergling": 25, "hydralisk": 100, "lurker": 250, "ultralisk": 400, "defiler": 200, "queen": 200},
    **{"mutalisk": 200, "guardian": 350, "devourer": 400, "scourge": 50, "infested-terran": 150},
    **{"sunken-colony": 125, "spore-colony": 125, "lair": 550, "hive": 900, "greater-spire": 600},
}


def price_of(kind: UnitSpec) -> float:
    """A user's own type has the price of the unit that it is based on, in proportion to any change in its `cost`."""
    stock = catalogue().units[kind.stock_name]
    return max(_PRICES.get(stock.name, stock.cost) * kind.cost / max(stock.cost, 1), 1)
