"""The report's table of parameters: what each is, how it converged and how much it matters."""

import re
from dataclasses import dataclass

import numpy as np
from microvolve.viewer.sensitivity import Sweep, dimensions_by_name
from microvolve.viewer.sparklines import Sparkline, band, path

from microvolve.controllers.definition import Parameter
from microvolve.games.statistics import evenly
from microvolve.search.run import Run
from microvolve.search.space import Floats

MOST_GENERATIONS_DRAWN = 48
MOST_TYPES_DRAWN = 7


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
    sweep: Sweep
    convergence: Sparkline
    response: Sparkline

    def unit_for(self, value: float) -> str:
        """One frame or one enemy, but two frames."""
        unit = self.parameter.unit
        return re.sub("ies$", "y", unit).removesuffix("s") if value == 1 and " " not in unit else unit


def parameter_rows(run: Run, sweeps: dict[str, Sweep]) -> list[ParameterRow]:
    """Those that matter come first, by the size of their effect. All responses are drawn to one scale."""
    space, rows = run.space, []
    start, evolved = space.to_vectors(space.start), space.to_vectors(run.point)
    means = np.concatenate([[0], *(sweep.means for sweep in sweeps.values())])
    margin = float(np.ptp(means)) / 8 or 1.0
    scale = float(means.min()) - margin, float(means.max()) + margin
    for name, dimensions in dimensions_by_name(space).items():
        values = [
            Value(space.names[each].removeprefix(name).strip()[1:-1], start[each], evolved[each]) for each in dimensions
        ]
        drawn = dimensions[:MOST_TYPES_DRAWN]
        charts = _convergence(run, drawn), _response(sweeps[name], space.to_shares(evolved)[drawn], scale)
        rows.append(ParameterRow(name, space.parameters[dimensions[0]], values, sweeps[name], *charts))
    return sorted(rows, key=lambda row: (not row.sweep.matters, -abs(row.sweep.effect)))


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


def _response(sweep: Sweep, own_shares: Floats, scale: tuple[float, float]) -> Sparkline:
    """With a single value, the champion's own is a point on the curve too."""
    columns = np.column_stack([sweep.shares, sweep.means, sweep.intervals])
    if len(own_shares) == 1:
        columns = np.unique(np.vstack([columns, [own_shares[0], 0, 0, 0]]), axis=0)
    x, (mean, low, high) = columns[:, 0], np.interp(columns[:, 1:].T, scale, (0, 1))
    level = np.interp(0, scale, (0, 1))
    dots = [path(share, level) for share in own_shares]
    return Sparkline([band(x, low, high)], [path((0, 1), (level, level))], [path(x, mean)], dots)
