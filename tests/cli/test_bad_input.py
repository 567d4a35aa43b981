"""Bad input exits 2 with one message, before anything is played or written."""

import pytest

from tests.fixtures.scenarios import DUEL_TOML as SIDES

FILES = {
    "syntax.toml": "max_frames = \n",
    "pasted.toml": "jitter = 1\nname =\xa0\u201cx\u201d\n",
    "nan.toml": "jitter = nan\n" + SIDES,
    "digits.toml": f"jitter = {'9' * 5000}\n" + SIDES,
    "hex.toml": SIDES + f"count = 0x{'f' * 5000}\n",
    "army.toml": SIDES + "count = 1_000_000_000\n",
    "nested.toml": "name = " + "[" * 5000,
    "dotted.toml": "a." * 2000 + "a = 1\n=",
    "quoted.toml": "[" + """"a.\\"" . 'b' . """ * 1000 + "a]\n=",
    "newer.toml": "Version = 2\n" + SIDES,
    "large.toml": "#" * 1_000_001,
    "player.toml": SIDES + '[theirs]\nplayer = "advanse"',
    "nul.toml": SIDES + '[theirs]\nplayer = "a\\u0000.json"',
    "escape.toml": '"\\u001b[2J" = 1\n' + SIDES,
    "latin.toml": 'name = "é"'.encode("latin-1"),
    "wide.json": "{}".encode("utf-16"),
    "empty.json": "",
    "twice.json": '{"version": 1, "version": 1}',
    "nested.json": "[" * 5000,
    "notes.json": '{"version": 1, "controller": "hold", "origin": {"a": ' + "[" * 500 + "]" * 500 + "}}",
    "range.json": '{"version": 1, "controller": "ecsl", "parameters": {"pause": 1e999}}',
}
FIGHT, EVOLVE = ("fight", "marines-5v5"), ("evolve", "marines-5v5", "--controller", "kite")
REFUSALS = [
    (("fight", "syntax.toml"), "syntax.toml: is not valid TOML: Invalid value (at line 1"),
    (
        ("fight", "pasted.toml"),
        r"pasted.toml: is not valid TOML: Invalid value (at line 2, column 7), in 'name =\xa0\u201cx\u201d'",
    ),
    (("fight", "nan.toml"), "nan.toml: jitter: must be a whole number, not nan"),
    (("fight", "digits.toml"), "digits.toml: is not valid TOML"),
    (("fight", "hex.toml"), "hex.toml: theirs.units[0].count: must be a whole number from 1 to 512"),
    (("evolve", "army.toml"), "army.toml: theirs.units[0].count: must be a whole number from 1 to 512"),
    (("fight", "nested.toml"), "nested.toml: is nested too deeply"),
    (("fight", "dotted.toml"), "dotted.toml: is nested too deeply"),  # before the parser meets the bad last line
    (("fight", "quoted.toml"), "quoted.toml: is nested too deeply"),
    (("show", "notes.json"), "notes.json: is nested too deeply"),
    (("fight", "newer.toml"), "newer.toml: version: this file has format 2"),
    (("fight", "large.toml"), "large.toml: is larger than the limit of 1,000,000 bytes"),
    (("fight", "latin.toml"), "latin.toml: is not UTF-8 text"),
    (("fight", "player.toml"), "player.toml: theirs.player: unknown player 'advanse'; did you mean 'advance'?"),
    (("show", "player.toml"), "player.toml: theirs.player: unknown player 'advanse'"),
    (("fight", "nul.toml"), "nul.toml: theirs.player: "),
    (("fight", "escape.toml"), r"escape.toml: unknown key '\x1b[2J'"),
    (("fight", "missing.toml"), "missing.toml: cannot be read: No such file"),
    (("fight", "folder"), "folder: cannot be read: Is a directory"),
    (("fight", "[red]\x1b[2J\n.toml"), r"[red]\x1b[2J\n.toml: cannot be read"),
    (("fight", "vulture-5v6"), "unknown scenario 'vulture-5v6'; did you mean 'vultures-5v6'?"),
    (("fight", ""), "unknown scenario ''; choose from "),
    (("show", "dragon"), "unknown name 'dragon'; did you mean 'dragoon'?"),
    (("show", "nuclear-missile"), "nuclear-missile is a Brood War unit that microvolve does not model"),
    ((*FIGHT, "--ours", "nvoa"), "unknown player 'nvoa'; did you mean 'nova'?"),
    ((*FIGHT, "--ours", ""), "unknown player ''"),
    ((*FIGHT, "--ours", "bot.py"), "bot.py: name the controller in the file too"),
    ((*FIGHT, "--ours", "folder"), "folder/policy.json: cannot be read"),
    ((*FIGHT, "--ours", "wide.json"), "wide.json: is not UTF-8 text"),
    ((*FIGHT, "--ours", "empty.json"), "empty.json: is not valid JSON"),
    ((*FIGHT, "--ours", "twice.json"), "twice.json: is not valid JSON: the key 'version' is given twice"),
    ((*FIGHT, "--ours", "nested.json"), "nested.json: is nested too deeply"),
    ((*FIGHT, "--theirs", "range.json"), "range.json: parameters.pause: must be a number from 0 to 15, not inf"),
    ((*FIGHT, "--games", 10**30), "games: must be a whole number from 1 to 2,000,000"),
    ((*FIGHT, "--seed", -1), "seed: must be a whole number from 0"),
    ((*FIGHT, "--threads", 0), "threads: must be a whole number from 1"),
    ((*EVOLVE, "--budget", 1), "budget: must be a whole number from "),
    ((*EVOLVE, "--seed", 2**63), "seed: must be a whole number from 0"),
    ((*EVOLVE, "--threads", -2), "threads: must be a whole number from 1"),
    ((*EVOLVE, "--optimizer", "forrest"), "unknown optimizer 'forrest'; did you mean 'forest'?"),
    ((*EVOLVE, "--optimizer", ""), "unknown optimizer ''"),
    ((*EVOLVE, "--controller", ""), "unknown player ''"),
    ((*EVOLVE, "--controller", "hold"), "controller: hold has no parameters to evolve"),
    ((*EVOLVE, "--opponent", "gaurd"), "unknown player 'gaurd'; did you mean 'guard'?"),
    ((*EVOLVE, "--fitness", ""), "unknown fitness ''"),
    ((*EVOLVE, "--by-type", "all"), "unknown by_type 'all'; choose from none, own, matchup"),
    ((*EVOLVE, "--out", "."), "out: . is not empty, and holds no run"),
    ((*EVOLVE, "--out", "nan.toml"), "out: nan.toml cannot be used: Not a directory"),
    ((*EVOLVE, "--out", "nan.toml/run"), "out: nan.toml/run cannot be used: Not a directory"),
    ((*EVOLVE, "--out", "dangling"), "out: dangling cannot be written"),
    ((*EVOLVE, "--out", "x" * 300), "out: xxx"),
    ((*EVOLVE, "--out", "folder", "--budget", 0), "budget: "),
]


@pytest.mark.parametrize(("arguments", "message"), REFUSALS, ids=[message[:40] for _, message in REFUSALS])
def test_one_line_says_what_is_wrong(command, tmp_path, arguments, message):
    (tmp_path / "folder").mkdir()
    (tmp_path / "dangling").symlink_to("nowhere/at/all")
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    before = set(tmp_path.rglob("*"))
    process = command(*arguments)
    assert (process.returncode, process.stdout) == (2, "")
    assert process.stderr.startswith(f"error: {message}")
    assert process.stderr.removesuffix("\n").isprintable()
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("arguments", "named"),
    [((*FIGHT, "--games", "many"), "--games"), ((*FIGHT, "--gmes", 1), "--games"), (("fight",), "SCENARIO")],
)
def test_bad_usage_names_the_option(command, arguments, named):
    process = command(*arguments)
    assert (process.returncode, process.stdout) == (2, "")
    assert named in process.stderr.splitlines()[-1]


def test_the_real_program_shows_no_traceback(microvolve):
    process = microvolve("fight", "missing.toml", "--json")
    assert (process.returncode, process.stdout) == (2, "")
    assert process.stderr == "error: missing.toml: cannot be read: No such file or directory\n"
