"""Why a library refuses a call, apart from the faults in units that Python meets too."""

from microvolve.compiler import Enum


class Refusal(Enum):
    """A function returns the negative of one of these, or of a `Fault`. The comments are C's messages."""

    HANDLE = 32  # the handle is not an open one of the right kind
    BUSY = 33  # another thread is using the handle
    ARGUMENT = 34  # an argument is out of range, or a pointer is null
    MEMORY = 35  # there is not enough memory
    TOO_MANY_HANDLES = 36  # too many handles are open
    BROKEN_MAP = 37  # the map's ground is in too many small pieces
    SMALL_MAP = 38  # the map is smaller than that of the scenario whose goals the player has
    CONTROLLER = 39  # a user's own controller raised an error
