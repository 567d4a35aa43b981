"""The largest inputs accepted. They size the engine's records, so validation must enforce each one."""

MAX_SIDE_UNITS = 512
MAX_SIDE_TYPES = 32
MAX_MAP_PX = 8192
MIN_MAP_PX = 256
MAX_WALLS = 64
MAX_OBSTACLES = 1024
MAX_TERRAIN_SQUARES = 1024  # characters or pixels each way
MAX_TERRAIN_BYTES = 10_000_000
MIN_WALL_PX = 8  # with the smallest box, too thick to cross in one step at the highest speed
MAX_SPEED_PX = 16
MIN_BOX_PX = 4
MAX_BOX_PX = 64
MAX_FRAMES = 100_000
MAX_LATENCY = 24
MAX_STRIDES = 16
MAX_STRIKES = 4
MAX_PARAMETERS = 48
MAX_GAMES = 2_000_000  # in one fight, which keeps every outcome
MIN_BUDGET = 100
MAX_BUDGET = 1_000_000_000
MAX_THREADS = 1024
MAX_SEED = 2**63 - 1
MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 32  # of a file's tables and lists
