"""BWAPI's ids of the stock units that published controllers treat by name."""

MARINE = 0
VULTURE = 2
SIEGE_TANK = 5
SIEGE_TANK_SIEGED = 30
ZERGLING = 37
HYDRALISK = 38
ZEALOT = 65
DRAGOON = 66
ARCHON = 68
