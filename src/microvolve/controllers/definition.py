"""What a controller declares. Optimisers, policy files, reports and docs all derive from it."""

import math
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import WORD_BYTES, Handle, Record, Routine
from microvolve.controllers.common_rules.reasons import COMMON_REASONS
from microvolve.errors import InputError, MicrovolveError, brief

if TYPE_CHECKING:
    from microvolve.controllers.bot import Equipment
    from microvolve.controllers.learned.agent import Agent

MAX_ARRAY_NUMBERS = 50_000  # in all of a controller's arrays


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


@dataclass(frozen=True, eq=False)
class ArrayParameter:
    """Annotates an `Array` or `Grid` of parameters: `weights: Annotated[Array[float], 500, ArrayParameter(...)]`.

    `default` is one number for them all, or an array of the field's shape. The whole squad shares the array.
    """

    low: float
    high: float
    default: Any
    meaning: str
    step: float = 0.001

    @property
    def each(self) -> Parameter:
        """The range and grid of each of its numbers."""
        return Parameter(self.low, self.high, self.low, "", self.meaning, self.step, shared=True)

    def check(self, values: object, shape: tuple[int, ...]) -> NDArray[np.float64]:
        """Return a read-only copy. One number stands for an array that is full of it."""
        numbers = values if isinstance(values, np.ndarray) else np.array(values, object)
        if numbers.shape not in ((), shape):
            raise InputError(f"must be an array of {_in_words(shape)} numbers, not of {_in_words(numbers.shape)}")
        each, checked = self.each, np.empty(shape)
        if numbers.dtype.kind not in "fiu" or not ((self.low <= numbers) & (numbers <= self.high)).all():
            for index, value in np.ndenumerate(numbers.astype(object)):
                is_number = isinstance(value, Real) and not isinstance(value, bool)
                if not (is_number and self.low <= value <= self.high):
                    place = f"the number at {list(index)} " if index else ""
                    raise InputError(f"{place}must be a number from {self.low:g} to {self.high:g}, not {brief(value)}")
        checked[...] = numbers
        if float(self.step).is_integer() and (checked % 1).any():
            each.check(float(checked[checked % 1 != 0][0]))
        checked.flags.writeable = False
        return checked

    def __repr__(self) -> str:
        """In full, because a user's controller is known by it. NumPy would leave out the middle of a large array."""
        return f"ArrayParameter{(self.low, self.high, np.asarray(self.default).tolist(), self.meaning, self.step)}"


def _in_words(shape: tuple[int, ...]) -> str:
    return " by ".join(f"{length:,}" for length in shape)


def declarations(record: type[Record]) -> dict[str, Any]:
    """What each field of a parameter record is annotated with, after its type and shape."""
    hints = get_type_hints(record, include_extras=True)
    return {name: get_args(hints[name])[-1] for name in record.dtype.names or () if name in hints}


def parameter_table(record: type[Record]) -> dict[str, Parameter]:
    return {name: each for name, each in declarations(record).items() if isinstance(each, Parameter)}


class Acquaintance(Record):
    """What a bot last knew of the unit in a slot."""

    serial: int
    type: int
    parameter_set: int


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

    Arrays of parameters are too large to copy for each unit. So if there are any, `parameters` is by set instead,
    and `decide` takes a sixth argument, an `Array[Acquaintance]` by unit id, which says the set that each unit uses.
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
    upgrade: Callable[[dict[str, Any]], dict[str, Any]] | None = None  # takes an earlier release's parameters forward
    make_plan: "Callable[[Equipment], Handle] | None" = None  # for a plan that is a handle, with memory of its own
    delegates: "tuple[Controller, ...]" = ()  # those that such a plan has bots for
    agent: "Agent | None" = None  # the Python function that chooses its units' actions, between frames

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
        """The single ones."""
        return parameter_table(self.record_types[0])

    @cached_property
    def arrays(self) -> dict[str, ArrayParameter]:
        declared = declarations(self.record_types[0])
        return {name: each for name, each in declared.items() if isinstance(each, ArrayParameter)}

    @cached_property
    def columns(self) -> dict[str, int]:
        """Where each parameter or array begins in a set of values."""
        fields: Any = self.record_types[0].dtype.fields or {}
        return {name: field[1] // WORD_BYTES for name, field in fields.items()}

    def shape_of(self, array: str) -> tuple[int, ...]:
        return self.record_types[0].dtype[array].shape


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
