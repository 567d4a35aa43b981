"""One game of a fight, to be watched as a page or a GIF."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from markupsafe import Markup

from microvolve.controllers.players import Player
from microvolve.engine import RULES_VERSION
from microvolve.errors import InputError, check_whole_number
from microvolve.files import as_text, file_errors
from microvolve.games.batch import Pairing
from microvolve.games.fight import pair, result_of
from microvolve.games.results import RESULT_NAMES
from microvolve.limits import MAX_GAMES, MAX_SEED
from microvolve.scenario.loading import ScenarioLike
from microvolve.viewer.destinations import check_destinations, save
from microvolve.viewer.pages import render
from microvolve.viewer.replay.gif_options import SIGNATURE, GifOptions
from microvolve.viewer.replay.recording import record
from microvolve.viewer.replay.scene import Scene

INLINE_HEIGHT_PX = 560
PAGE_SIGNATURE = b'<body>\n<main class="replay">'  # a report holds replays too, but escaped
SIGNED_WITHIN_BYTES = 65_536


def replay(
    scenario: ScenarioLike, ours: Player | None = None, theirs: Player | None = None, *, seed: int = 0, game: int = 0
) -> "Replay":
    """Record the game of this number, counting from 0, in the `fight` with the same players and seed."""
    check_whole_number("seed", seed, 0, MAX_SEED)
    check_whole_number("game", game, 0, MAX_GAMES - 1)
    return Replay(pair(scenario, ours, theirs), seed, game)


class Replay:
    """A recorded game. `result` is a fight of this one game, and `recording` has its frames as NumPy arrays."""

    def __init__(self, pairing: Pairing, seed: int, game: int) -> None:
        self.seed, self.game = int(seed), int(game)
        self.recording = record(pairing.batch(self.seed, [self.game]))
        self.result = result_of(pairing, seed, self.recording.outcome)
        self._scene = Scene(pairing, self.recording)

    @property
    def outcome(self) -> str:
        """For our player: win, loss, draw or timeout."""
        return RESULT_NAMES[int(self.recording.outcome["result"][0])]

    @property
    def frames(self) -> int:
        return int(self.recording.frames[-1])

    @property
    def title(self) -> str:
        return "{}: {} against {}".format(self.result.scenario, *self._scene.names)

    def save(self, path: str | os.PathLike[str], *, force: bool = False, **gif_options: Any) -> None:
        """Write a page or a GIF, by the path's ending. A GIF takes the options of `to_gif`.

        An earlier replay is replaced, and any other file only with `force`.
        """
        pairing, path = self._scene.pairing, Path(as_text("path", path))
        inputs = pairing.arena.scenario.source, pairing.ours.name, pairing.theirs.name
        is_gif = check_destination(path, gif_options, force, inputs)
        save(path, self.to_gif(**gif_options) if is_gif else self.to_html(), force or _holds_a_replay(path))

    def to_html(self, *, embedded: bool = False) -> str:
        """A whole page. An embedded one waits at the first shot, and leaves scrolling to the page around it."""
        return render("replay/page.html", title=self.title, replay=self, scene=self._scene, embedded=embedded)

    def to_gif(self, **options: Any) -> bytes:
        """The options are `width` in px, `speed` as a multiple of real time, and the `first` and `last` frame."""
        from microvolve.viewer.replay.gif import animate

        return animate(self._scene, GifOptions(**options))

    def to_dict(self) -> dict[str, Any]:
        return {
            "scenario": self.result.scenario,
            "seed": self.seed,
            "game": self.game,
            "outcome": self.outcome,
            "frames": self.frames,
            "ours": self.result.ours.to_dict(),
            "theirs": self.result.theirs.to_dict(),
            "fitness": self.result.fitness,
            "rules_version": RULES_VERSION,
        }

    def __repr__(self) -> str:
        return f"<Replay of {self.title}, seed {self.seed}, game {self.game}: {self.outcome} in {self.frames} frames>"

    def _repr_html_(self) -> str:
        return str(self.to_frame())

    def to_frame(self) -> Markup:
        """An `iframe` element that holds the page, for a notebook or another page."""
        frame = Markup('<iframe title="{}" sandbox="allow-scripts" allowfullscreen style="{}" srcdoc="{}"></iframe>')
        style = f"width: 100%; height: {INLINE_HEIGHT_PX}px; border: 0; border-radius: 8px"
        return frame.format(self.title, style, self.to_html(embedded=True))


def check_destination(path: Path, gif_options: dict[str, Any], force: bool, inputs: Iterable[str] = ()) -> bool:
    """Refuse a path or options that cannot be used. Return whether the path is a GIF's."""
    ending = path.suffix.lower()
    if ending not in (".html", ".gif"):
        raise InputError(f"{path}: a replay's name must end in .html or .gif")
    GifOptions(**gif_options)
    if ending == ".html" and gif_options:
        raise InputError(f"{next(iter(gif_options))}: applies only to a GIF, and {path} is a page")
    if any(os.path.exists(path) and os.path.exists(each) and path.samefile(each) for each in inputs):  # noqa: PTH110 (never raises)
        raise InputError(f"{path}: is one of the replay's inputs; choose another name")
    check_destinations([path], force or _holds_a_replay(path))
    return ending == ".gif"


def _holds_a_replay(path: Path) -> bool:
    with file_errors(f"{path}: cannot be written"):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            opening = file.read(SIGNED_WITHIN_BYTES)
    return (SIGNATURE if opening.startswith(b"GIF") else PAGE_SIGNATURE) in opening
