import html
import io
import json
import re

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

import microvolve as mv
from microvolve.viewer.labels import short_name
from microvolve.viewer.palette import FIELD, PLAYERS
from microvolve.viewer.replay import gif
from tests.fixtures.scenarios import DUEL_TOML, duel, group

ROUT = duel(group("dragoon", count=4), group("marine", (700, 500)), map={"walls": [[540, 340, 580, 400]]})


@pytest.fixture(scope="module")
def replay():
    return mv.replay(ROUT, "attack-closest", "hold")


def pictures_of(content):
    return [
        (np.array(each.convert("RGB")), each.info["duration"])
        for each in ImageSequence.Iterator(Image.open(io.BytesIO(content)))
    ]


def shows(picture, colour):
    """A body, and not just the few pixels of a last shot or of the mark of a death."""
    under_the_banner = picture[len(picture) // 8 :]
    return (under_the_banner == ImageColor.getrgb(colour)).all(axis=2).sum() > 8


def test_a_gif_shows_the_game_from_start_to_end(replay):
    (first, _), *_, (last, _) = pictures_of(replay.to_gif(width=400))
    assert replay.outcome == "win"
    assert first.shape == (250, 400, 3)
    assert [shows(first, colour) for colour in (*PLAYERS, FIELD["wall"])] == [True, True, True]
    assert [shows(last, colour) for colour in PLAYERS] == [True, False]


def test_a_gif_of_two_players_shows_each_game_to_its_end():
    both = mv.replay(ROUT | {"max_frames": 200}, "attack-closest", "hold", beside="hold")
    *_, (last, _) = pictures_of(both.to_gif(width=400))
    assert (both.beside.outcome, both.to_dict()["beside"]["frames"], both.outcome) == ("timeout", 200, "win")
    assert [shows(half, PLAYERS[1]) for half in np.hsplit(last, 2)] == [True, False]


@pytest.mark.parametrize("speed", [0.5, 1, 4])
def test_a_gif_runs_at_the_speed_asked_for(replay, speed):
    total = sum(duration for _, duration in pictures_of(replay.to_gif(width=240, speed=speed, first=5, last=29)))
    assert total - gif.CLOSING_MILLISECONDS == pytest.approx(1000 / speed, rel=0.1)


def test_a_long_or_tiny_game_makes_a_gif_of_bounded_length():
    for frames in (1, 30_000):
        replay = mv.replay(duel(max_frames=frames), "hold", "hold")
        assert Image.open(io.BytesIO(replay.to_gif(width=240))).n_frames <= 1.25 * gif.USUAL_PICTURES
    with pytest.raises(mv.InputError, match="too large"):
        replay.to_gif(speed=1)


def test_the_same_game_is_the_same_bytes_with_no_absolute_path(tmp_path):
    mv.Policy("ecsl").save(tmp_path / "mine.json")
    (tmp_path / "duel.toml").write_text("max_frames = 40" + DUEL_TOML)
    one, other = (mv.replay(tmp_path / "duel.toml", tmp_path / "mine.json", "bayesian") for _ in range(2))
    assert (one.to_html(), one.to_gif()) == (other.to_html(), other.to_gif())
    assert "mine.json" in one.to_html()
    assert tmp_path.name not in one.to_html()


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("evolved /home/a b/mine.py:rush", "evolved mine.py:rush"),
        ("/bots/mine.py:rush@C:\\runs\\policy.json", "mine.py:rush@policy.json"),
        ("/home/me@work/mine.py:rush@/home/me@work/policy.json", "mine.py:rush@policy.json"),
        ("runs/ambush/policy.json", "runs/ambush/policy.json"),
        ("hit / run", "hit / run"),
    ],
)
def test_only_absolute_folders_are_dropped_from_names(name, shown):
    assert short_name(name) == shown


def test_a_file_name_that_is_not_utf_8_is_escaped(tmp_path):
    mv.replay(ROUT, mv.Policy("hold", name="caf\udce9.json"), "hold").save(tmp_path / "x.html")
    assert r"caf\udce9.json" in (tmp_path / "x.html").read_text(encoding="utf-8")


def test_a_notebook_gets_the_page_in_a_frame(replay):
    frame = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>', replay._repr_html_())
    assert html.unescape(frame[1]) == replay.to_html(embedded=True)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("x.mp4", {}, "must end in .html or .gif"),
        ("x.html", {"speed": 2}, "speed: applies only to a GIF"),
        ("x.gif", {"frame": 2}, "frame: applies only to a page"),
        ("x.html", {"frame": 99_999}, "frame: the game ends on frame"),
        ("x.html", {"unit": 5}, "unit: this game has no unit 5; its last is 4"),
        ("x.html", {"unit": -1}, "unit: must be a whole number"),
        ("x.gif", {"speed": float("nan")}, "speed: must be a number"),
        ("x.gif", {"width": 10}, "width: must be a whole number"),
        ("x.gif", {"first": 9, "last": 8}, "last: must be a whole number from 9"),
        ("x.gif", {"first": 99_999}, "first: the game ends on frame"),
        ("x" * 300 + ".html", {}, "cannot be written"),
    ],
)
def test_a_bad_destination_is_refused(replay, tmp_path, name, options, message):
    with pytest.raises(mv.InputError, match=message):
        replay.save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", [{"game": -1}, {"game": 1.5}, {"seed": -1}])
def test_a_bad_game_is_refused(options):
    with pytest.raises(mv.InputError, match=next(iter(options))):
        mv.replay(ROUT, "guard", "guard", **options)


def test_an_input_is_never_overwritten(tmp_path):
    (scenario := tmp_path / "duel.html").write_text(DUEL_TOML)
    with pytest.raises(mv.InputError, match="one of the replay's inputs"):
        mv.replay(scenario, "advance", "guard").save(scenario)
    assert scenario.read_text() == DUEL_TOML


@pytest.mark.parametrize("name", ["report.html", "notes.html", "empty.html", "holiday.gif"])
def test_no_file_but_an_earlier_replay_is_replaced_without_force(replay, tmp_path, name):
    (tmp_path / "report.html").write_text(f"<body>\n<main>{replay.to_frame()}</main>", encoding="utf-8")
    (tmp_path / "notes.html").write_text("<p>My microvolve replay notes")
    (tmp_path / "empty.html").touch()
    Image.new("P", (9, 9)).save(tmp_path / "holiday.gif")
    path, options = tmp_path / name, {"last": 5} if name.endswith(".gif") else {}
    theirs = path.read_bytes()
    with pytest.raises(mv.InputError, match=r"already exists.*--force"):
        replay.save(path, **options)
    assert path.read_bytes() == theirs
    replay.save(path, force=True, **options)
    first = path.read_bytes()
    mv.replay(ROUT, "advance", "hold").save(path, **options)
    assert len({theirs, first, path.read_bytes()}) == 3


@pytest.mark.parametrize(
    "command",
    [
        ("replay", "marines-5v5", "--ours", "advance", "--out", "reproduction.html"),
        ("tournament", "marines-5v5", "advance", "guard", "--games", 2, "--html", "reproduction.html"),
        ("tournament", "marines-5v5", "advance", "guard", "--games", 2, "--csv", "reproduction.html"),
        ("reproduce", "--games", 1, "--runs", 1, "--generations", 0, "--out", "."),
    ],
    ids=["replay", "html", "csv", "reproduce"],
)
def test_no_command_replaces_a_users_file_without_force(microvolve, tmp_path, command):
    (mine := tmp_path / "reproduction.html").write_text("mine")
    refused = microvolve(*command)
    assert (refused.returncode, refused.stdout, mine.read_text()) == (2, "", "mine")
    assert "--force" in refused.stderr
    assert microvolve(*command, "--force").returncode == 0
    assert mine.read_text(encoding="utf-8") != "mine"


def test_a_file_that_appears_while_the_games_are_played_is_kept(tmp_path):
    def write_one(*progress):
        (tmp_path / "reproduction.md").write_text("mine")

    with pytest.raises(mv.InputError, match="already exists"):
        mv.reproduce(games=1, runs=1, generations=0, out=tmp_path, progress=write_one)
    assert (tmp_path / "reproduction.md").read_text() == "mine"


def test_the_command_opens_the_worst_game_of_a_fight(microvolve, tmp_path):
    fight = mv.fight("marines-5v5", "kite", games=20, seed=3)
    worst = fight.notable_games["worst"]
    done = microvolve(
        "replay",
        "marines-5v5",
        "--ours",
        "kite",
        "--seed",
        3,
        "--game",
        worst,
        "--out",
        "x.GIF",
        "--speed",
        20,
        "--json",
    )
    printed = json.loads(done.stdout)
    assert (printed["fitness"], printed["frames"]) == (fight.fitness_per_game.min(), fight.per_game["frames"][worst])
    assert Image.open(tmp_path / "x.GIF").format == "GIF"


def test_the_command_prints_names_as_text_and_refuses_a_bad_ending(microvolve, tmp_path):
    (tmp_path / "duel.toml").write_text('name = "[red]x"' + DUEL_TOML)
    assert "[red]x: advance against" in microvolve("replay", "duel.toml", "--ours", "advance", "--out", "x.html").stdout
    options = "--beside", "hold", "--frame", 3, "--unit", 1
    assert (
        "Beside it, hold: a "
        in microvolve("replay", "duel.toml", "--ours", "advance", "--out", "x.html", *options).stdout
    )
    assert '"opening": {"frame": 3, "unit": 1}' in (tmp_path / "x.html").read_text(encoding="utf-8")
    refused = microvolve("replay", "duel.toml", "--out", "duel.toml")
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
