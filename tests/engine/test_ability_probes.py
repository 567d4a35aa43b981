"""The probes of abilities that were recorded in OpenBW."""

import numpy as np
import pytest

from benchmarks.ability_probes import Run, checks, probes
from microvolve.engine.view.world import NOBODY, UNLOAD
from tests.engine.stage import Stage

# Those in which some check differs. `python -m benchmarks.ability_probes` prints how, and the docs say why.
DIFFERING = {
    *("bunker-0", "burrowing-6", "dark-templar-0", "disruption-web-5", "emp-shockwave-4", "hallucination-4"),
    *("healing-1", "interceptor-0", "interceptor-6", "interceptor-9", "repair-0", "repair-1"),
    *("repair-2", "repair-4", "restoration-4", "scarab-0", "scarab-3", "scarab-7"),
    *("scourge-2", "shield-battery-1", "spider-mines-0", "spider-mines-1", "spider-mines-2", "spider-mines-5"),
    *("transport-0", "transport-3"),
}
UNCHECKED = {"interceptor-7"}  # it logs only deaths that are drawn by chance
PROBES = probes()


@pytest.mark.parametrize("name", [name for name in PROBES if name not in DIFFERING | UNCHECKED])
def test_a_probe_goes_as_in_the_real_engine(name):
    rows = checks(PROBES[name])
    assert rows
    assert not [(what, real, ours) for what, real, agrees, ours in rows if not agrees]


@pytest.mark.parametrize("name", ["bunker-3", "transport-1"])
def test_passengers_land_where_they_do_in_the_real_engine(name):
    real = sorted(PROBES[name]["end_positions"])
    ours = sorted([int(unit.x), int(unit.y)] for unit in Run(PROBES[name]).stage.units[: len(real)])
    assert np.abs(np.subtract(ours, real)).max() <= 1


def test_a_moving_transport_drops_a_named_passenger_before_it_moves_on():
    stage = Stage([["Shuttle", 0, 500, 500, 64, {"cargo": ["Zealot"]}], ["Marine", 1, 1500, 1500, 0]])
    stage.move(0, 1500, 500)
    stage.step(60)
    place = stage.units[0].x, stage.units[0].y
    stage.command(0, UNLOAD, target=1)
    stage.step()
    assert stage.units[1].carrier == NOBODY
    assert (stage.units[1].x, stage.units[1].y) == place != (stage.units[0].x, stage.units[0].y)
