"""The weapons of users' own unit types. Each figure that is set is honoured, or refused."""

from typing import Any

from microvolve.errors import InputError
from microvolve.scenario.specs import AnimationSpec, BulletSpec, WeaponSpec

LONGEST_FLIGHT_FRAMES = 255
SHARPEST_TURN = 127

# What cannot be changed in the weapons that work in ways of their own.
_FIXED_KEYS = {
    "launched": {"damage", "damage_type", "hits", "splash", "friendly_fire", "projectile_speed"},
    "suicide": {"cooldown", "projectile_speed"},
    "line": {"projectile_speed", "friendly_fire"},
    "flame": {"projectile_speed"},
    "bouncing": {"splash", "friendly_fire"},
}


def changed_weapon(weapon: WeaponSpec, changes: dict[str, Any], base_name: str) -> WeaponSpec:
    for key in sorted(changes.keys() & _FIXED_KEYS.get(weapon.delivery, set())):
        raise InputError(f"{key}: cannot be changed in {base_name}'s weapon; base this type on another unit")
    speed = changes.get("projectile_speed")
    changed = weapon.model_copy(update={key: value for key, value in changes.items() if key != "projectile_speed"})
    if changed.range <= changed.min_range:
        raise InputError(f"range: must be more than {base_name}'s minimum range of {changed.min_range}")
    if changes.get("friendly_fire") and not changed.splash:
        raise InputError("friendly_fire: needs a `splash`")
    if weapon.delivery in ("line", "flame") and not changed.splash:
        raise InputError(f"splash: {base_name}'s weapon hits by its splash alone, and so needs one")
    if changed.splash and changed.delivery == "melee":
        changed = changed.model_copy(update={"delivery": "on-target", "sure": True})
    if speed:
        changed = _with_projectile(changed, speed)
    if changed.hits != weapon.hits or "cooldown" in changes:
        animations = {"first": changed.first, "repeat": changed.repeat or changed.first}
        changed = changed.model_copy(update={key: _fitted(each, changed) for key, each in animations.items()})
    return changed


def _with_projectile(weapon: WeaponSpec, speed: float) -> WeaponSpec:
    """A shot with splash flies to where its target stood, and any other follows it."""
    if weapon.range > speed * LONGEST_FLIGHT_FRAMES:
        raise InputError(f"projectile_speed: a shot must cover its range within {LONGEST_FLIGHT_FRAMES} frames")
    bullet = BulletSpec(speed=speed, acceleration=speed, turn_rate=SHARPEST_TURN, lifetime=LONGEST_FLIGHT_FRAMES)
    own_way = weapon.delivery in ("bouncing", "scattering")
    delivery = weapon.delivery if own_way else "thrown" if weapon.splash else "homing"
    return weapon.model_copy(update={"bullet": bullet, "delivery": delivery, "delay": 0})


def _fitted(animation: AnimationSpec, weapon: WeaponSpec) -> AnimationSpec:
    """The hits must divide among the strikes, and the animation must be over before the weapon has reloaded."""
    last = max(weapon.cooldown - 2, 0)
    strikes = animation.strikes
    if weapon.hits % len(strikes) or strikes[-1] > last:
        strikes = [min(strikes[0], last)]
    lock = animation.lock and [min(frame, last) for frame in animation.lock]
    return AnimationSpec(strikes=strikes, lock=lock, ready=min(animation.ready, last))
