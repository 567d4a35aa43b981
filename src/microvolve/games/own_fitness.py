"""A fitness as a user asks for it: by a built-in name, as a Python function, or as FILE.py:NAME."""

import inspect
import linecache
import re
import runpy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import TypeAlias

import numpy as np

from microvolve.controllers.definition import OwnSource
from microvolve.errors import InputError, brief
from microvolve.files import blame, decode_text, read_bytes
from microvolve.games.outcome import GameOutcome
from microvolve.limits import MAX_FILE_BYTES
from microvolve.names import MAX_NAME_LENGTH, choose, one_line, unused_name
from microvolve.scenario.schema import FITNESS_NAMES

MAX_FITNESS = 10**12  # beyond any built-in's, and far from overflowing an optimiser's sums
MAX_FITNESSES = 6  # with more, nearly every policy is best at some mix of them, and a front says nothing
_IN_A_FILE = re.compile(r"(?P<file>.+\.py):(?P<name>\w+)", re.IGNORECASE)

FitnessFunction: TypeAlias = Callable[[GameOutcome], float]


@dataclass(frozen=True)
class Fitness:
    """With no function, it is the formula of that name in `fitness.py`."""

    name: str
    function: FitnessFunction | None = None
    meaning: str = ""
    option: str = ""  # what `--fitness` takes to mean it

    @property
    def is_built_in(self) -> bool:
        """Whether its name is all that it takes to have it again."""
        return self.name == self.option

    @property
    def is_users_own(self) -> bool:
        return self.function is not None and self.option not in MEASURES

    def score(self, game: GameOutcome) -> float:
        assert self.function
        try:
            score: object = self.function(game)
        except Exception as error:
            file = getattr(getattr(self.function, "__code__", None), "co_filename", "fitness")
            raise OwnSource("".join(linecache.getlines(file)), file, self.name).blame(error) from error
        if not (isinstance(score, Real | np.bool_) and abs(float(score)) <= MAX_FITNESS):
            raise InputError(
                f"fitness: {self.name} must return one number from {-MAX_FITNESS:.0e} to {MAX_FITNESS:.0e}, "
                f"but for a {game.result} on frame {game.frames:,} it returned {brief(score)}"
            )
        return float(score)


FitnessLike: TypeAlias = Fitness | FitnessFunction | str
Fitnesses: TypeAlias = FitnessLike | Sequence[FitnessLike] | Mapping[str, FitnessLike]

# Each counts one thing, so alone most can be earned without winning. They are meant to be traded against each other.
MEASURES = {
    name: Fitness(name, function, meaning, name)
    for name, function, meaning in (
        ("wins", lambda game: game.won, "It is 1 for a win, and otherwise 0."),
        ("kills", lambda game: game.theirs.lost, "It counts the enemies killed."),
        ("survivors", lambda game: game.ours.survivors, "It counts our units that are left."),
        ("health-left", lambda game: game.ours.health, "It is the hit points and shields that we have left."),
        ("speed", lambda game: game.won * game.time_left, "It is the share of the time left at a win, or else 0."),
        ("progress", lambda game: game.ours.progress, "It is the share of our objective that is done."),
    )
}
BUILT_IN_NAMES = (*FITNESS_NAMES, *MEASURES)


def load_fitness(fitness: FitnessLike) -> Fitness:
    if isinstance(fitness, Fitness):
        return fitness
    if callable(fitness):
        return _from_function(fitness, "FILE.py")
    if not isinstance(fitness, str):
        raise InputError(f"fitness: must be a name or a function of a game's outcome, not {brief(fitness)}")
    if code := _IN_A_FILE.fullmatch(fitness.strip()):
        return _from_file(Path(code["file"]), code["name"])
    if fitness.strip().lower().endswith(".py"):
        raise InputError(f"{fitness}: name the function in the file too, as in {fitness}:NAME")
    name = choose("fitness", fitness, BUILT_IN_NAMES)
    return MEASURES.get(name, Fitness(name, option=name))


def load_fitnesses(asked: Fitnesses) -> list[Fitness]:
    """A mapping gives them names of the user's own. A name that is repeated gains a number."""
    if isinstance(asked, Mapping):
        fitnesses = [_renamed(load_fitness(each), str(name)) for name, each in asked.items()]
    else:
        fitnesses = [load_fitness(each) for each in (asked if isinstance(asked, list | tuple) else [asked])]  # type: ignore[arg-type]
    if not 1 <= len(fitnesses) <= MAX_FITNESSES:
        raise InputError(f"fitness: give from 1 to {MAX_FITNESSES}, not {len(fitnesses)}")
    named: dict[str, Fitness] = {}
    for each in fitnesses:
        if each.name in named and named[each.name].function is each.function:
            raise InputError(f"fitness: {each.name} is given twice")
        name = unused_name(each.name, named)
        named[name] = _renamed(each, name)
    return list(named.values())


def _renamed(fitness: Fitness, name: str) -> Fitness:
    return replace(fitness, name=one_line(name)[:MAX_NAME_LENGTH])


def _from_function(function: FitnessFunction, file: str) -> Fitness:
    name = getattr(function, "__name__", "")
    name = name if name.isidentifier() else "fitness"
    described = inspect.getdoc(function) if inspect.isroutine(function) else None
    return Fitness(name, function, (described or "It is a function of your own.").splitlines()[0], f"{file}:{name}")


def _from_file(path: Path, name: str) -> Fitness:
    source = OwnSource(decode_text(read_bytes(path, MAX_FILE_BYTES), path), str(path), name)
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise source.blame(error) from error
    functions = [key for key, value in names.items() if callable(value) and not key.startswith("__")]
    with blame(str(path)):
        name = name if name in functions else choose("function", name, functions)
    return replace(_from_function(names[name], str(path)), name=name, option=f"{path}:{name}")
