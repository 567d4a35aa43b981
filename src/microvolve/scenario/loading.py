"""A checked scenario, from a built-in name, a file or a dictionary."""

import os
from pathlib import Path
from typing import Any, TypeAlias

from microvolve.errors import InputError
from microvolve.files import as_text, blame, looks_like_a_file, read_toml
from microvolve.limits import MAX_FOG_SIGHT_PX
from microvolve.names import MAX_NAME_LENGTH, match, one_line, unknown
from microvolve.scenario.armies import raise_army
from microvolve.scenario.arsenal import Arsenal
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.objectives import Objective, read_objective
from microvolve.scenario.own_abilities import define_abilities
from microvolve.scenario.own_types import define_types
from microvolve.scenario.schema import ScenarioFile

SIDE_LABELS = ("ours", "theirs")
_BUILT_IN = Path(__file__).parent / "built_in"


class Scenario:
    """A fight. `table` is what a scenario file holds; paths in it are relative to `folder`."""

    def __init__(self, table: dict[str, Any], source: str = "scenario", folder: Path = Path()) -> None:
        self.source, self.folder = source, folder
        file = ScenarioFile.check(table, source)
        self.name = file.name or one_line(Path(source).stem)[:MAX_NAME_LENGTH]
        with blame(source):
            self.ground = Ground(file.map, folder)
            self.file = file = file.model_copy(update={"map": self.ground.table})
            self.own_types = define_types(file.unit_types, define_abilities(file.abilities))
            sides = file.ours, file.theirs
            self.arsenals = [
                Arsenal(label, side.upgrades, self.own_types) for label, side in zip(SIDE_LABELS, sides, strict=True)
            ]
            self.armies = (
                raise_army("ours", *sides, self.ground, self.arsenals[0]),
                raise_army("theirs", *sides[::-1], self.ground, self.arsenals[1]),
            )
            self._check_sides()
            self.objectives = self._objective(0), self._objective(1)
        travels = any(soldier.task != "fight" for soldier in self.armies[0])
        self.fitness = file.fitness or ("objective" if any(self.objectives) else "mission" if travels else "survival")

    def _objective(self, side: int) -> Objective | None:
        with blame(f"{SIDE_LABELS[side]}.objective"):
            return read_objective(self.file, side, self.armies, self.arsenals)

    def _check_sides(self) -> None:
        for label, army in zip(SIDE_LABELS, self.armies, strict=True):
            if not any(soldier.kind.counts(self.file.counts) for soldier in army):
                raise InputError(f"{label}.units: none of them counts, with counts = {self.file.counts!r}")
            farthest = max((soldier.kind for soldier in army), key=lambda kind: kind.sight)
            if self.file.fog and farthest.sight > MAX_FOG_SIGHT_PX:
                raise InputError(f"unit_types.{farthest.name}.sight: under fog the limit is {MAX_FOG_SIGHT_PX} px")

    def to_dict(self) -> dict[str, Any]:
        """The scenario's table, from which an equal one can be made."""
        return {
            "version": self.file.version,
            **self.file.model_dump(exclude_defaults=True),
            "name": self.name,
        }

    def but(self, **changes: Any) -> "Scenario":
        """A copy with some top-level keys replaced."""
        return Scenario(self.to_dict() | changes, self.source, self.folder)

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {len(self.armies[0])} v {len(self.armies[1])}>"


ScenarioLike: TypeAlias = Scenario | str | os.PathLike[str] | dict[str, Any]


def built_in_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUILT_IN.glob("*.toml"))}


def load_scenario(scenario: ScenarioLike) -> Scenario:
    """Load a built-in scenario by name, or a TOML file. Files are read afresh each time."""
    if isinstance(scenario, Scenario):
        return scenario
    if isinstance(scenario, dict):
        return Scenario(scenario)
    text, built_in = as_text("scenario", scenario), built_in_scenarios()
    if name := match(text, built_in):
        return Scenario(read_toml(built_in[name]), name)
    if not looks_like_a_file(text):
        raise InputError(unknown("scenario", text, built_in))
    return Scenario(read_toml(Path(text)), text, Path(text).absolute().parent)
