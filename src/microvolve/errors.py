"""The errors that users are meant to read."""

from numbers import Integral

_LONGEST_VALUE = 60


class MicrovolveError(Exception):
    """A failure whose message says all that a user needs."""


class InputError(MicrovolveError, ValueError):
    """A bad file, name or option. The message names the place and the cause."""


def brief(value: object) -> str:
    """Quote a value in a message, however large it is."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print thousands of digits
        return "a number that large"
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def check_whole_number(name: str, value: object, low: int, high: int) -> None:
    """Refuse an option that is not a whole number within its limits."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name}: must be a whole number from {low:,} to {high:,}, not {brief(value)}")
