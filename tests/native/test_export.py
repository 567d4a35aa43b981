"""One library serves all of these tests. It is not optimised, which `benchmarks/native.py` makes up for."""

import ctypes
import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from benchmarks.native import record_fight, record_snapshots
from benchmarks.predict import sized
from benchmarks.tapes import DRIVER, EMULATORS, Tape, build_program, launcher
from microvolve.bridges.live.records import Complaint, Directive, Fault, Sighting
from microvolve.bridges.prediction.forecasting import Question
from microvolve.bridges.prediction.summing import Forecast
from microvolve.native import exporting
from microvolve.native.codes import Refusal
from microvolve.native.entries import ENTRIES
from microvolve.native.exporting import find_target
from microvolve.native.header import STRUCTS, constants
from microvolve.native.holdings import MAX_HANDLES
from microvolve.native.signatures import signature_of
from tests.native.own import FATAL_HP

pytestmark = pytest.mark.skipif(launcher(find_target(None).name) is None, reason="the tests run Linux libraries")

OWN = Path(__file__).with_name("own.py")
FANTASY = Path(__file__).parents[2] / "examples" / "fantasy.toml"
HOST = find_target(None).name
OWN_PLAYER, TACTICIAN, ATTACK_CLOSEST = range(3)


@cache
def own_policy():
    return mv.Policy(mv.load_player(f"{OWN}:wary").controller, {"danger": 90}, name="wary */ #error\n??/")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    @cache
    def folder_for(target):
        folder = tmp_path_factory.mktemp(target)
        mv.export(own_policy(), folder, target=target, scenario=FANTASY, also=["tactician"], quick=True)
        return folder

    return folder_for


@pytest.fixture(scope="module")
def tape():
    tape, fantasy = Tape(), mv.load_scenario(FANTASY)
    tape.record_games(fantasy, own_policy(), OWN_PLAYER, [0], 200, fantasy)
    for scenario in (fantasy, mv.load_scenario("ramp-hold").but(fog=True)):
        tape.record_games(scenario, mv.Policy("tactician"), TACTICIAN, [0], 200, fantasy)
    record_snapshots(tape, sized(6, 13)[:5], ATTACK_CLOSEST, games=2)
    record_fight(tape, mv.load_scenario("reaver-drop"), "tactician", (TACTICIAN, ATTACK_CLOSEST), games=1, frames=300)
    return tape


@pytest.mark.parametrize("target", [HOST, *sorted({"linux-x86-64", "linux-x86"} - {HOST})])
def test_the_example_and_a_tape_of_games_agree_with_the_package(exported, tape, target):
    if target not in EMULATORS or launcher(target) is None:
        pytest.skip("needs qemu-user and the target's C library")
    folder = exported(target)
    example = subprocess.run(build_program("example.c", folder, target), capture_output=True, text=True)
    assert (example.returncode, re.sub(r"^[1-9]\d* ", "", example.stdout.splitlines()[-1])) == (
        0,
        "orders; the library agrees with the package",
    )
    assert tape.counts["orders"] > 100
    assert tape.play(build_program(DRIVER, folder, target)).stdout == tape.results


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_example_builds_as_it_says_and_fails_if_an_order_differs(exported, tmp_path):
    shutil.copytree(exported(HOST), tmp_path, dirs_exist_ok=True)
    text = (tmp_path / "example.c").read_text()
    command = re.search(r"cc (.*) \*/", text)[1]
    sizes = "".join(f'_Static_assert(sizeof({name}) == {kind.dtype.itemsize}, "");\n' for name, kind in STRUCTS.items())
    for source, status in ((text + sizes, 0), (text.replace("{0, {", "{1, {", 1), 1)):
        (tmp_path / "example.c").write_text(source)
        assert (
            subprocess.run(f"cc -Wall -Wextra -pedantic -Werror {command}", shell=True, cwd=tmp_path).returncode
            == status
        )


@pytest.fixture(scope="module")
def library(exported):
    loaded = ctypes.CDLL(exported(HOST) / "libmicrovolve.so")
    for name, result, arguments, _ in map(signature_of, ENTRIES):
        kinds = {"int64_t": ctypes.c_int64, "int32_t": ctypes.c_int32, "mv_handle": ctypes.c_int32}
        function = getattr(loaded, name)
        function.restype = kinds.get(result, ctypes.c_char_p)
        function.argtypes = [kinds.get(kind, ctypes.c_void_p) for kind in arguments.values()]
    return loaded


class Calls:
    """Sound arguments for each function that takes a pointer or a handle."""

    def __init__(self, library):
        self.library, self.units = library, np.zeros(2, Sighting.dtype)
        for row in range(2):
            library.mv_clear_unit(self.units[row:].ctypes.data)
            self.units[["id", "x", "y", "hp"]][row] = row, 500 + 100 * row, 500, 40
        self.question = np.array([(OWN_PLAYER, ATTACK_CLOSEST, 30, 1, 0, 0, 0, 0, 0)], Question.dtype)
        self.orders, self.forecast, self.complaint = (
            np.zeros(2, kind.dtype) for kind in (Directive, Forecast, Complaint)
        )
        self.grid, self.box = np.ones(128 * 128, np.uint8), np.array([10, 10, 20, 20])
        self.map = library.mv_map_new(1024, 1024, None, 0, None, 0, None, 0)
        self.pilot, self.predictor = library.mv_pilot_new(self.map, 0, 2, 0, 0, 0), library.mv_predictor_new(self.map)
        armies = {"ours": self.units[:1], "our_count": 1, "theirs": self.units[1:], "their_count": 1}
        grids = {"walkable": self.grid, "walkable_count": 128 * 128, "heights": self.grid, "height_count": 32 * 32}
        self.sound = {
            **{"map": self.map, "pilot": self.pilot, "predictor": self.predictor, "handle": self.pilot},
            **{"width": 1024, "height": 1024, **grids, "obstacles": self.box, "obstacle_count": 1},
            **{**armies, "spells": None, "orders": self.orders, "room": 2, "unit": self.orders},
            **{"question": self.question, "forecast": self.forecast, "complaint": self.complaint},
        }

    def __call__(self, name, **changes):
        (signature,) = [each for each in map(signature_of, ENTRIES) if each.name == name]
        values = [(self.sound | changes).get(argument, 0) for argument in signature.arguments]
        return getattr(self.library, name)(*(each.ctypes.data if hasattr(each, "ctypes") else each for each in values))


@pytest.fixture
def call(library):
    calls = Calls(library)
    yield calls
    for handle in (calls.map, calls.pilot, calls.predictor):
        library.mv_free(handle)


BAD_ARGUMENTS = {
    "mv_map_new": {
        **{"width": (0, 255, 8193, -(2**31)), "height": (2**31 - 1,), "walkable": (None,), "heights": (None,)},
        **{"walkable_count": (-1, 5), "height_count": (-1, 5), "obstacles": (None, np.array([9, 9, 1024, 20]))},
        "obstacle_count": (-1, 1025),
    },
    "mv_pilot_new": {"player": (-1, 2), "latency": (-1, 241), "fog": (2,), "seed": (-1,), "game": (-1,)},
    "mv_pilot_step": {"ours": (None,), "theirs": (None,), "orders": (None,), "our_count": (-1,), "room": (-1,)}
    | {"spell_count": (-1, 1)},
    "mv_predict": {"question": (None,), "forecast": (None,), "ours": (None,), "their_count": (-1,)},
    "mv_set_upgrade": {"side": (-1, 2), "code": (-1, 128), "level": (-1, 4)},
    "mv_explain": {"complaint": (None,)},
}


@pytest.mark.parametrize("name", BAD_ARGUMENTS)
def test_a_bad_argument_is_refused_and_a_sound_one_is_then_taken(call, name):
    for argument, values in BAD_ARGUMENTS[name].items():
        assert [call(name, **{argument: value}) for value in values] == [-Refusal.ARGUMENT] * len(values), argument
    result = call(name)
    assert result >= 0
    assert not name.endswith("_new") or call("mv_free", handle=result) == 0


@pytest.mark.parametrize("field", Question.dtype.names)
def test_each_part_of_a_question_is_checked(call, field):
    call.question["has_goal"] = 1
    for value in (-1, 2**62) if field != "seed" else (-1,):
        question = call.question.copy()
        question[field] = value
        assert call("mv_predict", question=question) == -Refusal.ARGUMENT


def test_a_bad_unit_is_named(call, library):
    call.units["y"][1] = np.nan
    for name, handle in (("mv_pilot_step", call.pilot), ("mv_predict", call.predictor)):
        assert call(name) == -Fault.OUT_OF_RANGE
        assert call("mv_explain", handle=handle) == 0
        side, row, field, lowest, highest = call.complaint[0]
        assert (side, row, library.mv_field_name(field), lowest, highest) == (1, 0, b"y", 0, 1023)
    assert call("mv_pilot_step", our_count=2**31 - 1) == -Fault.TOO_MANY
    assert library.mv_error_text(-Fault.TOO_MANY) == b"a side has more units than the limit"
    assert {library.mv_error_text(code) for code in (1, -20, -(2**31), 2**31 - 1)} == {b"microvolve has no such error"}
    assert {library.mv_field_name(field) for field in (-1, 21, 2**31 - 1)} == {b""}


def test_a_handle_that_is_wrong_or_stale_is_refused(call):
    assert call("mv_free", handle=call.map) == 0
    assert call("mv_pilot_step") == 1, "a pilot keeps its map alive"
    assert call("mv_free") == 0
    fresh = call("mv_map_new")
    for handle in (0, -1, 2**31 - 1, -(2**31), call.map, call.pilot, call.predictor, fresh):
        assert call("mv_pilot_step", pilot=handle) == call("mv_pilot_set_goal", pilot=handle) == -Refusal.HANDLE
    assert call("mv_free") == call("mv_predictor_new") == call("mv_set_upgrade", handle=fresh) == -Refusal.HANDLE
    assert call("mv_free", handle=fresh) == 0


def test_handles_run_out_and_come_back(call, library):
    maps = [library.mv_map_new(256, 256, None, 0, None, 0, None, 0) for _ in range(MAX_HANDLES)]
    assert maps[-3:] == [-Refusal.TOO_MANY_HANDLES] * 3 == [call("mv_predictor_new")] * 3
    assert {library.mv_free(each) for each in maps[:-3]} == {0}
    assert call("mv_free", handle=call("mv_predictor_new")) == 0


def test_threads_that_share_a_predictor_are_told_that_it_is_busy(call):
    call.question["games"] = 300
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(lambda _: call("mv_predict"), range(200))) == {0, -Refusal.BUSY}


def test_an_error_in_a_users_controller_is_a_code_with_its_text(call):
    assert (call("mv_pilot_step"), call("mv_controller_error")) == (1, b"")
    call.units["hp"][0] = FATAL_HP
    assert call("mv_pilot_step", frame=20_000) == -Refusal.CONTROLLER
    assert call("mv_controller_error") == b"ValueError: an unlucky number"
    call.units["hp"][0] = 40
    assert call("mv_pilot_step", frame=20_001) == -Refusal.CONTROLLER
    assert call("mv_free") == 0


def test_any_names_become_distinct_identifiers():
    names = ["a b", "a-b", "A_B_1", "*/ #error", "日本語"]
    assert [name for name, _ in constants("TYPE", zip(names, range(5), strict=True))] == [
        f"MV_TYPE_{ending}" for ending in ("A_B", "A_B_1", "A_B_1_2", "ERROR", "4")
    ]


def test_the_command_writes_a_pilot_only_library_and_spares_its_files(command, tmp_path):
    arguments = "export", "tactician", "--out", "a b/lib", "--pilot-only", "--quick", "--json"
    files = json.loads(command(*arguments).stdout)["files"]
    assert files == [f"a b/lib/{name}" for name in ("libmicrovolve.so", "microvolve.h", "example.c")]
    assert "mv_predict(" not in (tmp_path / files[1]).read_text()
    assert subprocess.run(build_program("example.c", tmp_path / "a b/lib", HOST)).returncode == 0
    assert "already exists; choose another folder, or add --force" in command(*arguments).stderr
    example = tmp_path / files[2]
    example.write_bytes(example.read_bytes().replace(b"\n", b"\r\n"))
    assert command(*arguments, "--force").returncode == 0
    for mine in (example.read_text().replace("FRAMES = 48", "FRAMES = 40"), "int main;"):
        example.write_text(mine)
        assert "example.c: is not as export wrote it" in command(*arguments, "--force").stderr
        assert example.read_text() == mine


def test_a_link_or_a_file_that_appears_meanwhile_is_spared(monkeypatch, tmp_path):
    header = tmp_path / "microvolve.h"
    monkeypatch.setattr(exporting, "build_library", lambda *_: header.symlink_to("nowhere") or [b""])
    with pytest.raises(mv.InputError, match=re.escape("microvolve.h: already exists")):
        mv.export("tactician", tmp_path, pilot_only=True)
    assert list(tmp_path.iterdir()) == [header]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"target": "windows-x68"}, "did you mean 'windows-x86'"),
        ({"player": "tactican"}, "did you mean 'tactician'"),
        ({"also": "kite"}, "also: must be a list of players"),
        ({"also": ["kite"] * 32}, "also: 33 players is over the limit of 32"),
        ({"out": OWN / "lib"}, "is not a folder that you may write to"),
        ({"player": lambda observations, masks: masks.argmax(-1)}, "cannot be exported"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(changes, cause, tmp_path):
    with pytest.raises(mv.InputError, match=re.escape(cause)):
        mv.export(**{"player": "kite", "out": tmp_path / "lib"} | changes)
    assert not list(tmp_path.iterdir())


def test_a_controller_that_needs_python_is_refused(tmp_path):
    with pytest.raises(mv.InputError, match="needs Python while it plays"):
        mv.export(f"{OWN}:chatty", tmp_path / "lib", pilot_only=True, quick=True)
    assert not list(tmp_path.iterdir())


def test_targets_are_known_by_their_usual_spellings():
    spellings = {"Linux-AArch64": "linux-arm64", "darwin-x86_64": "macos-x86-64", " windows_i686": "windows-x86"}
    assert {text: find_target(text).name for text in spellings} == spellings
