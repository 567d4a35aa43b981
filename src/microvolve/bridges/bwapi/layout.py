"""The parts of BWAPI 4.4's shared memory that the client uses, under BWAPI's own names.

The offsets are those of the headers in `include/BWAPI/Client` at github.com/bwapi/bwapi, tag v4.4.0.
"""

from typing import Annotated, Any

import numpy as np

CLIENT_VERSION = 10003
FRAME_DONE, FRAME_READY = 1, 2
TILE_PX = 32
MAX_PLAYERS = 12
MAX_UNIT_IDS = 10_000
TABLE_ROWS = 8

MATCH_START, MATCH_END, MATCH_FRAME = 0, 1, 2
UNIT_DISCOVER, UNIT_EVADE, UNIT_DESTROY = 8, 9, 13

ENABLE_FLAG, LEAVE_GAME, SET_LOCAL_SPEED, SET_LATENCY_COMPENSATION = 3, 8, 10, 11
COMPLETE_MAP_INFORMATION = 0

UNIT_TYPES, UPGRADE_TYPES, TECH_TYPES, MAX_BULLETS = 234, 63, 47, 100
ATTACK_UNIT = 10  # an order

MARKERS = MAP_REVEALER, START_LOCATION = 101, 214  # unit types that take no part
RESOURCES = {176: "mineral-field", 177: "mineral-field-type-2", 178: "mineral-field-type-3", 188: "vespene-geyser"}
SPELL_UNITS = {33: "scanner-sweep", 105: "disruption-web", 202: "dark-swarm"}  # spells that the game keeps as units
EMP_MISSILE, PSIONIC_STORM = 151, 157  # types of bullet


def _structure(size: int, **fields: tuple[int, Any]) -> np.dtype[Any]:
    offsets, formats = zip(*fields.values(), strict=True)
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size})


_INT, _DOUBLE = "<i4", "<f8"
_FLAG = "u1"  # in arrays that compiled code reads, since Numba's records cannot hold an array of bools

GAME_INSTANCE = _structure(12, serverProcessID=(0, "<u4"), isConnected=(4, bool), lastKeepAliveTime=(8, "<u4"))

PLAYER_DATA = _structure(
    5788,
    name=(0, "S25"),
    isEnemy=(52, (_FLAG, MAX_PLAYERS)),
    isNeutral=(64, bool),
    upgradeLevel=(4816, (_INT, UPGRADE_TYPES)),
    hasResearched=(5068, (_FLAG, TECH_TYPES)),
)

UNIT_DATA = _structure(
    336,
    player=(8, _INT),
    type=(12, _INT),
    positionX=(16, _INT),
    positionY=(20, _INT),
    angle=(24, _DOUBLE),
    velocityX=(32, _DOUBLE),
    velocityY=(40, _DOUBLE),
    hitPoints=(48, _INT),
    shields=(56, _INT),
    energy=(60, _INT),
    acidSporeCount=(76, _INT),
    scarabCount=(80, _INT),
    interceptorCount=(84, _INT),
    spiderMineCount=(88, _INT),
    groundWeaponCooldown=(92, _INT),
    airWeaponCooldown=(96, _INT),
    defenseMatrixPoints=(104, _INT),
    defenseMatrixTimer=(108, _INT),
    ensnareTimer=(112, _INT),
    irradiateTimer=(116, _INT),
    lockdownTimer=(120, _INT),
    maelstromTimer=(124, _INT),
    plagueTimer=(132, _INT),
    removeTimer=(136, _INT),
    stasisTimer=(140, _INT),
    stimTimer=(144, _INT),
    order=(216, _INT),
    orderTarget=(220, _INT),
    orderTargetPositionX=(224, _INT),
    orderTargetPositionY=(228, _INT),
    transport=(260, _INT),
    carrier=(264, _INT),
    isBlind=(278, bool),
    isBurrowed=(280, bool),
    isCloaked=(288, bool),
    isCompleted=(289, bool),
    isDetected=(291, bool),
    isHallucination=(293, bool),
    isInvincible=(296, bool),
    isLifted=(297, bool),
    isParasited=(300, bool),
    isUnderDarkSwarm=(306, bool),
    isUnderDWeb=(307, bool),
    isVisible=(309, (_FLAG, 9)),
)

BULLET_DATA = _structure(
    80,
    id=(0, _INT),
    player=(4, _INT),
    type=(8, _INT),
    positionX=(16, _INT),
    positionY=(20, _INT),
    targetPositionX=(52, _INT),
    targetPositionY=(56, _INT),
    exists=(64, bool),
)

# For the annotations of compiled code.
PlayerData = Annotated[Any, PLAYER_DATA]
UnitData = Annotated[Any, UNIT_DATA]
BulletData = Annotated[Any, BULLET_DATA]

GAME_DATA = _structure(
    33_017_048,
    client_version=(0, _INT),
    players=(192, (PLAYER_DATA, MAX_PLAYERS)),
    units=(69_656, (UNIT_DATA, MAX_UNIT_IDS)),
    bullets=(3_436_456, (BULLET_DATA, MAX_BULLETS)),
    latencyFrames=(3_446_068, _INT),
    frameCount=(3_446_096, _INT),
    flags=(3_446_396, (bool, 2)),
    mapWidth=(3_446_400, _INT),
    mapHeight=(3_446_404, _INT),
    mapFileName=(3_446_408, "S261"),
    getGroundHeight=(3_447_004, (_INT, (256, 256))),
    isWalkable=(3_709_148, (bool, (1024, 1024))),
    isVisible=(4_823_260, (bool, (256, 256))),
    self=(10_586_608, _INT),
    enemy=(10_586_612, _INT),
    eventCount=(10_586_620, _INT),
    events=(10_586_624, (_INT, (10_000, 3))),
    commandCount=(32_242_636, _INT),
    commands=(32_242_640, (_INT, (20_000, 3))),
    unitCommandCount=(32_482_640, _INT),
    unitCommands=(32_482_644, (_INT, (20_000, 6))),
)
