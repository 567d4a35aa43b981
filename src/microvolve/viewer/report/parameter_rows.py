"""The report's table of parameters: what each is, how it converged and how much it matters."""

import re
from dataclasses import dataclass

import numpy as np

from microvolve.controllers.definition import Parameter
from microvolve.games.statistics import evenly
from microvolve.search.assessment.sensitivity import Probe, decisive, gravity
from microvolve.search.run import Run
from microvolve.search.space import Floats
from microvolve.viewer.report.sparklines import Sparkline, band, path

MOST_GENERATIONS_DRAWN = 48
MOST_TYPES_DRAWN = 7
LEAST_SCALE = 4  # times a slight change, up and down, so that a slight change looks it


@dataclass(frozen=True)
class Value:
    applies_to: str  # a unit type or matchup; empty for all units
    start: float
    evolved: float


@dataclass(frozen=True)
class ParameterRow:
    name: str
    parameter: Parameter
    values: list[Value]
    probes: list[Probe]
    convergence: Sparkline
    response: Sparkline

    @property
    def alike(self) -> bool:
        """Whether several unit types have the same value, and had the same at the start."""
        return len(self.values) > 1 and len({(each.start, each.evolved) for each in self.values}) == 1

    @property
    def decisive(self) -> Probe:
        return decisive(self.probes)

    def unit_for(self, value: float) -> str:
        """One frame or one enemy, but two frames."""
        unit = self.parameter.unit
        return re.sub("ies$", "y", unit).removesuffix("s") if value == 1 and " " not in unit else unit


def parameter_rows(run: Run, probes: dict[str, list[Probe]]) -> list[ParameterRow]:
    """Those that matter come first, by the size of their effect. A unit type for which one cannot act is left out."""
    space, rows = run.space, []
    start, evolved = space.to_vectors(space.start), space.to_vectors(run.point)
    for name, tried in probes.items():
        dimensions = [place for place, key in enumerate(space.keys) if key == name and space.can_act[place]]
        values = [Value(space.applies_to[each], start[each], evolved[each]) for each in dimensions]
        drawn, parameter = dimensions[:MOST_TYPES_DRAWN], space.parameters[dimensions[0]]
        charts = _convergence(run, drawn), _response(parameter, tried, space.to_shares(evolved)[drawn])
        rows.append(ParameterRow(name, parameter, values, tried, *charts))
    return sorted(rows, key=lambda row: gravity(row.decisive))


def _convergence(run: Run, dimensions: list[int]) -> Sparkline:
    history, chart = evenly(run.history, MOST_GENERATIONS_DRAWN), Sparkline()
    x = np.array([snapshot.games for snapshot in history]) / run.games
    centres, spreads = (
        np.array([getattr(each, name)[dimensions] for each in history]) for name in ("centre", "spread")
    )
    for centre, spread, champion in zip(centres.T, spreads.T, run.point[dimensions], strict=True):
        chart.bands.append(band(x, centre - spread, centre + spread))
        chart.lines.append(path(x, centre))
        chart.dots.append(path(1, champion))
    return chart


def _response(parameter: Parameter, probes: list[Probe], own_shares: Floats) -> Sparkline:
    """A mark and its interval for each value that was played, with nothing drawn between them."""
    ends = [end for probe in probes for end in probe.fitness.interval]
    least = LEAST_SCALE * probes[0].slight or 1.0
    scale = min(*ends, -least), max(*ends, least)
    level = np.interp(0, scale, (0, 1))
    chart = Sparkline(guides=[path((0, 1), (level, level))], dots=[path(share, level) for share in own_shares])
    for probe in probes:
        x = parameter.share(probe.value)
        chart.whiskers.append(path((x, x), np.interp(probe.fitness.interval, scale, (0, 1))))
        chart.marks.append(path(x, np.interp(probe.fitness.value, scale, (0, 1))))
    return chart
