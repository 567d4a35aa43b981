"""What a controller declares. Optimisers, policy files, reports and docs all derive from it."""

import math
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args, get_origin, get_type_hints

from microvolve.compiler import WORD_BYTES, Record, Routine
from microvolve.controllers.common_rules.reasons import COMMON_REASONS
from microvolve.errors import InputError, MicrovolveError


@dataclass(frozen=True)
class Parameter:
    """Annotates a field of a controller's parameter record: `hold: Annotated[float, Parameter(...)]`.

    Optimisers keep to multiples of `step` above `low`. If `step` is whole, so must every value be.
    A `shared` parameter has one value for the whole squad, whatever its units' types.
    `needs` names what a fight must have for it to matter, as in "casters fog|walls": see `needs.py`.
    """

    low: float
    high: float
    default: float
    unit: str
    meaning: str
    step: float = 1
    shared: bool = False
    needs: str = ""

    @property
    def levels(self) -> int:
        return math.floor((self.high - self.low) / self.step + 1e-9) + 1

    def at(self, share: float) -> float:
        """The value on the grid that lies this share of the way from low to high."""
        return self.tidy(self.low + round(share * (self.levels - 1)) * self.step)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def tidy(self, value: float) -> float:
        value = round(float(value), 9)
        return int(value) if value.is_integer() else value

    def check(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not self.low <= value <= self.high:
            raise InputError(f"must be a number from {self.low:g} to {self.high:g}, not {value!r:.60}")
        if float(self.step).is_integer() and not float(value).is_integer():
            raise InputError(f"must be a whole number, not {value!r}")
        return self.tidy(value)


def parameter_table(record: type[Record]) -> dict[str, Parameter]:
    hints = get_type_hints(record, include_extras=True)
    return {name: get_args(hints[name])[1] for name in record.dtype.names or () if name in hints}


class Nothing(Record):
    """For a controller with no parameters, notes or plan."""


@dataclass(frozen=True)
class OwnSource:
    """A user's controller as text, from which `own.loading.build_controller` makes it in any process."""

    text: str = field(repr=False)
    file: str
    name: str
    digest: str = ""  # of the values that it reads, once it has been run

    def fault(self, line: int | None, cause: str) -> str:
        """The message for a mistake in it, which quotes the line."""
        lines = self.text.split("\n")
        if line is None or not 0 < line <= len(lines):
            return f"{self.file}: {self.name}: {cause}"
        return f"{self.file}:{line}: {cause}\n    {lines[line - 1].strip()}"

    def blame(self, error: BaseException) -> InputError:
        """Name the last of its lines that the error passed through."""
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.file]
        cause = f"{type(error).__name__}: {error!s:.300}".removesuffix(": ")
        return InputError(self.fault(lines[-1] if lines else None, cause))


@dataclass(frozen=True)
class Controller:
    """`decide(world, squad, parameters, notes, plan)` is called before every frame and gives commands.

    `parameters` and `notes` are arrays by unit id, of record types that its annotations choose. Notes start
    each game zeroed. `plan` is one record for the squad, which `decide` clears when `squad.fresh` is set.
    `reasons` describe its rules, by the number that it gives with each command; `{subject}` and `{gap}`
    stand for the other unit's type and distance.

    `rules` is a second program with the same arguments, which is compiled only for a fight that has a use for the
    common rules, or that meets `rules_needs`. It is called on every frame, after the common rules and before `decide`.
    """

    name: str
    summary: str
    decide: Routine[..., None]
    reasons: tuple[str, ...] = ()
    variant: int = 0
    source: OwnSource | None = None  # None for a built-in
    shares_rules: bool = False  # `common_rules` use its units' abilities for it,
    searches: bool = True  # and look beyond the enemy's start under fog
    rules: Routine[..., None] | None = None
    rules_needs: str = ""

    @property
    def all_reasons(self) -> tuple[str, ...]:
        return self.reasons + COMMON_REASONS

    @cached_property
    def record_types(self) -> list[type[Record]]:
        """Those of its parameters, its notes and its plan."""
        hints = list(get_type_hints(self.decide.python).values())[2:5]
        return [get_args(hint)[0] if get_origin(hint) else hint for hint in hints]

    @property
    def width(self) -> int:
        """How many numbers a set of its parameters takes."""
        return self.record_types[0].dtype.itemsize // WORD_BYTES

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameter_table(self.record_types[0])


@contextmanager
def blame_own_code(*controllers: Controller) -> Iterator[None]:
    """The engine and the built-in controllers raise nothing, so an error in a game comes from a user's code."""
    try:
        yield
    except Exception as error:
        sources = [controller.source for controller in controllers if controller.source]
        if not sources or isinstance(error, MicrovolveError):
            raise
        files = {frame.filename for frame in traceback.extract_tb(error.__traceback__)}
        suspects = [source for source in sources if source.file in files][:1] or sources
        raise InputError("\nor ".join(dict.fromkeys(str(source.blame(error)) for source in suspects))) from error
