"""What replays and reports cost, after start-up: `python -m benchmarks.viewer [--budget GAMES]`."""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import microvolve as mv
from microvolve.search.evolution import Status

MAIN_JOB = "vultures-vs-zealots"
PLAYERS = ("ecsl", "bayesian", "tactician")
CROWD = {
    "name": "200 v 200",
    "map": {"size": [3072, 2048]},
    "ours": {
        "units": [
            {"type": "marine", "count": 150, "at": [1000, 1024]},
            {"type": "goliath", "count": 50, "at": [500, 1024]},
        ]
    },
    "theirs": {
        "units": [
            {"type": "hydralisk", "count": 120, "at": [2400, 1024]},
            {"type": "zergling", "count": 80, "at": [1900, 1024]},
        ]
    },
}
WATCHED_PICTURES = 400
# The page's clock goes on by a sixtieth of a second for each picture, so that a busy machine draws the same ones.
_PLAY = """async (pictures) => {
  const request = requestAnimationFrame;
  let picture = 0;
  window.requestAnimationFrame = (draw) => request(() => draw((1000 * picture) / 60));
  document.getElementById("play").click();
  for (; picture < pictures; picture++) await new Promise(request);
}"""
SETTLING_MILLISECONDS = 2000  # for the work that follows loading


def replay_costs(folder: Path) -> Iterator[str]:
    """In CPU time. Each includes playing and recording the game."""
    for player in PLAYERS:
        mv.replay(mv.load_scenario(MAIN_JOB).but(max_frames=1), player).to_gif()  # loads the compiled code
        for ending in ("html", "gif"):
            started, path = time.process_time(), folder / f"replay.{ending}"
            replay = mv.replay(MAIN_JOB, player)
            replay.save(path)
            yield f"5 v 25, {player}, {replay.frames:,} frames, {ending}: {_cost(time.process_time() - started, path)}"


def crowd_costs(folder: Path) -> Iterator[str]:
    started, path = time.process_time(), folder / "crowd.html"
    replay = mv.replay(CROWD, "bayesian", "ecsl")
    replay.save(path)
    yield f"200 v 200, {replay.frames:,} frames, html: {_cost(time.process_time() - started, path)}"
    if shutil.which("chromium"):
        milliseconds = drawing_milliseconds(path, int(replay.recording.shots[0, 0]))
        yield f"200 v 200 in headless Chromium: {milliseconds:.1f} ms of CPU a picture"


def drawing_milliseconds(path: Path, first_frame: int) -> float:
    """The CPU time of all the browser's processes, for each picture of a page that is playing."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, session = browser.new_page(), browser.new_browser_cdp_session()
        page.goto(f"{path.as_uri()}#frame={first_frame}")
        page.locator("#notice").wait_for(state="hidden")
        page.wait_for_timeout(SETTLING_MILLISECONDS)

        def seconds_used() -> float:
            return sum(process["cpuTime"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"])

        before = seconds_used()
        page.evaluate(_PLAY, WATCHED_PICTURES)
        return 1000 * (seconds_used() - before) / WATCHED_PICTURES


def report_cost(folder: Path, budget: int | None) -> Iterator[str]:
    for player in mv.list_names()["players"]:
        mv.fight(MAIN_JOB, player, games=1)
    began: dict[str, float] = {}

    def note(status: Status) -> None:
        began.setdefault(status.stage, time.perf_counter())

    run = mv.evolve(MAIN_JOB, budget=budget, out=folder / "run", progress=note)
    search, report = began["reporting"] - began["evolving"], time.perf_counter() - began["reporting"]
    cost = _cost(report, folder / "run" / "report.html")
    yield f"report: {cost}, which adds {report / search:.0%} to a run of {run.games:,} games in {search:.1f} s"


def _cost(seconds: float, path: Path) -> str:
    return f"{seconds:.2f} s, {path.stat().st_size / 1e6:.2f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=int, help="games in the run whose report is timed; default: evolve's")
    budget = parser.parse_args().budget
    with tempfile.TemporaryDirectory() as name:
        for lines in (replay_costs(Path(name)), crowd_costs(Path(name)), report_cost(Path(name), budget)):
            for line in lines:
                print(line, flush=True)


if __name__ == "__main__":
    main()
