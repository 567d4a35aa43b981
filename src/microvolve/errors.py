"""The errors that users are meant to read."""


class MicrovolveError(Exception):
    """A failure whose message says all that a user needs."""


class InputError(MicrovolveError, ValueError):
    """A bad file, name or option. The message names the place and the cause."""


def check_whole_number(name: str, value: object, low: int, high: int) -> None:
    """Refuse an option that is not a whole number within its limits."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value.__index__() <= high:
        raise InputError(f"{name}: must be a whole number from {low:,} to {high:,}, not {value!r}")
