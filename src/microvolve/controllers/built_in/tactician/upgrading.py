"""Taking forward a policy that was saved when the tactician had only its first parameters."""

from typing import Any

from microvolve.controllers.built_in.tactician.numbers import Numbers

_NAMES = Numbers.dtype.names or ()
_FIRST_NAMES = set(_NAMES[: _NAMES.index("momentum") + 1])

# The values that leave out the later rules for moving and shooting, which its own values were not evolved beside.
_LEFT_OUT = {
    **dict.fromkeys(("cohesion", "height_weight", "restless", "thaw", "duck", "give_ground", "rotation", "dive"), 0),
    **dict.fromkeys(("pursue", "shake_off", "splash_bonus", "lie_in_wait", "choke_reach"), 0),
    **dict.fromkeys(("caster_hunt", "healer_hunt"), 0),
    **dict.fromkeys(("melee_arc", "walker_stride", "outrun", "melee_nerve"), 1),
    **{"hunted_speed": 2, "escape": 96, "straggle": 512},
}


def upgrade(parameters: dict[str, Any]) -> dict[str, Any]:
    return parameters | _LEFT_OUT if parameters.keys() == _FIRST_NAMES else parameters
