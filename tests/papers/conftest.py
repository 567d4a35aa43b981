import pytest

import microvolve as mv


@pytest.fixture(scope="package")
def small(tmp_path_factory):
    """A short reproduction, its folder, and what it said of its progress."""
    folder, progress = tmp_path_factory.mktemp("papers") / "out", []
    found = mv.reproduce(games=4, runs=2, generations=1, seed=5, out=folder, progress=lambda *at: progress.append(at))
    return found, folder, progress
