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
from microvolve.viewer.replay.page import Opening, page_data
from microvolve.viewer.replay.recording import record
from microvolve.viewer.replay.scene import Scene

INLINE_HEIGHTS_PX = (640, 760)  # for one game, and for two
PAGE_SIGNATURE = b'<body>\n<main class="replay">'  # a report holds replays too, but escaped
SIGNED_WITHIN_BYTES = 65_536


def replay(
    scenario: ScenarioLike,
    ours: Player | None = None,
    theirs: Player | None = None,
    *,
    seed: int = 0,
    game: int = 0,
    beside: Player | None = None,
) -> "Replay":
    """Record the game of this number, counting from 0, in the `fight` with the same players and seed.

    With `beside`, that player also plays the game in place of ours, and the two games are shown side by side.
    """
    check_whole_number("seed", seed, 0, MAX_SEED)
    check_whole_number("game", game, 0, MAX_GAMES - 1)
    pairing = pair(scenario, ours, theirs)
    other = None if beside is None else Replay(pair(pairing.arena.scenario, beside, pairing.theirs), seed, game)
    return Replay(pairing, seed, game, other)


class Replay:
    """A recorded game. `result` is a fight of this one game, and `recording` has its frames as NumPy arrays."""

    def __init__(self, pairing: Pairing, seed: int, game: int, beside: "Replay | None" = None, name: str = "") -> None:
        """`name` is what to call our player, in place of its own name."""
        self.seed, self.game, self.beside = int(seed), int(game), beside
        self.recording = record(pairing.batch(self.seed, [self.game]))
        self.result = result_of(pairing, seed, self.recording.outcome)
        self._scenes: list[Scene] = [
            *(beside._scenes if beside else []),
            Scene(pairing, self.recording, name or pairing.ours.name),
        ]

    @property
    def outcome(self) -> str:
        """For our player: win, loss, draw or timeout."""
        return RESULT_NAMES[int(self.recording.outcome["result"][0])]

    @property
    def frames(self) -> int:
        return int(self.recording.frames[-1])

    @property
    def title(self) -> str:
        ours = " and ".join(scene.names[0] for scene in self._scenes)
        return f"{self.result.scenario}: {ours} against {self._scenes[-1].names[1]}"

    def save(self, path: str | os.PathLike[str], *, force: bool = False, **options: Any) -> None:
        """Write a page or a GIF, by the path's ending, with the options of `to_html` or `to_gif`.

        An earlier replay is replaced, and any other file only with `force`.
        """
        pairing, path = self._scenes[-1].pairing, Path(as_text("path", path))
        inputs = pairing.arena.scenario.source, pairing.theirs.name, *(each.pairing.ours.name for each in self._scenes)
        is_gif = check_destination(path, options, force, inputs)
        save(path, self.to_gif(**options) if is_gif else self.to_html(**options), force or _holds_a_replay(path))

    def to_html(self, *, embedded: bool = False, frame: int | None = None, unit: int | None = None) -> str:
        """A whole page, which opens paused on `frame` and with `unit` chosen, if they are given.

        An embedded one waits at the first shot, and leaves scrolling to the page around it.
        """
        data = page_data(self._scenes, Opening(frame, unit))
        return render(
            "replay/page.html", title=self.title, replay=self, scenes=self._scenes, data=data, embedded=embedded
        )

    def to_gif(self, **options: Any) -> bytes:
        """The options are `width` in px, `speed` as a multiple of real time, and the `first` and `last` frame."""
        from microvolve.viewer.replay.gif import animate

        return animate(self._scenes, GifOptions(**options))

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
        } | ({"beside": self.beside.to_dict()} if self.beside else {})

    def __repr__(self) -> str:
        return f"<Replay of {self.title}, seed {self.seed}, game {self.game}: {self.outcome} in {self.frames} frames>"

    def _repr_html_(self) -> str:
        return str(self.to_frame())

    def to_frame(self) -> Markup:
        """An `iframe` element that holds the page, for a notebook or another page."""
        frame = Markup('<iframe title="{}" sandbox="allow-scripts" allow="{}" style="{}" srcdoc="{}"></iframe>')
        style = f"width: 100%; height: {INLINE_HEIGHTS_PX[bool(self.beside)]}px; border: 0; border-radius: 8px"
        return frame.format(self.title, "fullscreen *; clipboard-write *", style, self.to_html(embedded=True))


def check_destination(path: Path, options: dict[str, Any], force: bool, inputs: Iterable[str] = ()) -> bool:
    """Refuse a path or options that cannot be used. Return whether the path is a GIF's."""
    ending = path.suffix.lower()
    if ending not in (".html", ".gif"):
        raise InputError(f"{path}: a replay's name must end in .html or .gif")
    page_options = {name: options[name] for name in vars(Opening()) if name in options}
    gif_options = {name: options[name] for name in options if name not in page_options}
    Opening(**page_options)
    GifOptions(**gif_options)
    if ending == ".html" and gif_options:
        raise InputError(f"{next(iter(gif_options))}: applies only to a GIF, and {path} is a page")
    if ending == ".gif" and page_options:
        raise InputError(f"{next(iter(page_options))}: applies only to a page, and {path} is a GIF")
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
