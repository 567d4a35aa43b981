"""Taking forward a policy that was saved when the tactician had only its first parameters."""

from typing import Any

from microvolve.controllers.built_in.tactician.numbers import Numbers

_NAMES = Numbers.dtype.names or ()
_FIRST_NAMES = set(_NAMES[: _NAMES.index("momentum") + 1])

# The values that leave out the later rules for moving and shooting, which its own values were not evolved beside.
_LEFT_OUT = {
    **dict.fromkeys(("cohesion", "height_weight", "restless", "duck", "give_ground", "rotation", "climb", "dive"), 0),
    **dict.fromkeys(("splash_bonus", "choke_reach", "caster_hunt", "healer_hunt", "harmless_detour"), 0),
    **{"melee_arc": 1, "outrun": 1, "hunted_speed": 2, "escape": 96, "melee_nerve": 1, "straggle": 512},
}


def upgrade(parameters: dict[str, Any]) -> dict[str, Any]:
    return parameters | _LEFT_OUT if parameters.keys() == _FIRST_NAMES else parameters
