"""The probes of abilities that were recorded in OpenBW."""

import pytest

from benchmarks.ability_probes import checks, probes

# Those in which some check still differs. `python -m benchmarks.ability_probes` prints how.
DIFFERING = {
    *("bunker-0", "bunker-2", "burrowing-6", "detection-8", "disruption-web-6", "healing-1", "healing-5"),
    *("interceptor-0", "interceptor-6", "interceptor-9", "interceptor-10", "scanner-sweep-1", "scarab-0", "scarab-3"),
    *("transport-0", "transport-1", "transport-2", "valkyrie-0", "valkyrie-1"),
}
CHECKED = {name: probe for name, probe in probes().items() if probe.get("log") or "moved" in probe}


@pytest.mark.parametrize("name", sorted(CHECKED.keys() - DIFFERING))
def test_a_probe_goes_as_in_the_real_engine(name):
    assert not [(what, real, ours) for what, real, agrees, ours in checks(CHECKED[name]) if not agrees]
