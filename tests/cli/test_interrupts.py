"""Ctrl-C ends a command with status 130 and no traceback, wherever it lands."""

import os
import signal
import subprocess
import sys
import time

import pytest

from microvolve.cli.output import COMPILING

PROGRAM = """
import ctypes, signal, threading, time
from concurrent.futures import ThreadPoolExecutor
import microvolve as mv
from microvolve.cli import interrupts, main
from microvolve.compiler import on_compile

def press():
    signal.raise_signal(signal.SIGINT)

class Finalised:
    def __del__(self):
        press()

def as_another_error():
    try:
        press()
    except KeyboardInterrupt as error:
        raise ImportError("initialization failed") from error

def in_native_code():
    threading.Timer(0.1, press).start()
    ctypes.CDLL(None).sleep(600)

def in_llvm():
    interrupts.SECONDS_TO_SAVE = 600
    with on_compile.get()():
        in_native_code()

def twice_in_native_code():
    interrupts.SECONDS_TO_SAVE = 600
    threading.Timer(0.2, press).start()
    in_native_code()

def waiting_for_another_thread():
    with ThreadPoolExecutor() as pool:
        pool.submit(in_native_code).result()

def fight(*arguments, **options):
    {place}
    for _ in range(3000):
        time.sleep(0.01)
    raise SystemExit("Ctrl-C was lost")

mv.fight, interrupts.SECONDS_TO_SAVE = fight, 0.3
main()
"""


def start(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs inherit "ignore"
        **options,
    )


@pytest.mark.parametrize(
    "place",
    [
        "press()",
        "Finalised()",
        "ctypes.CFUNCTYPE(None)(press)()",
        "as_another_error()",
        "in_native_code()",
        "in_llvm()",
        "twice_in_native_code()",
        "waiting_for_another_thread()",
    ],
)
def test_wherever_it_lands(place):
    with start("-c", PROGRAM.format(place=place), "fight", "marines-5v5") as process:
        try:
            printed, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    assert (process.returncode, printed, errors.replace(COMPILING, "").strip()) == (130, "", "")


@pytest.mark.parametrize("seconds", [0, 0.5])
def test_during_the_first_compilation(tmp_path, seconds):
    empty_cache = os.environ | {"MICROVOLVE_CACHE": str(tmp_path)}
    with start("-m", "microvolve", "fight", "marines-5v5", env=empty_cache) as process:
        assert process.stderr.readline().strip() == COMPILING
        time.sleep(seconds)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(), process.returncode) == (("", ""), 130)
