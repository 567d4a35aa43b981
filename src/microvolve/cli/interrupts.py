"""Ending quietly on Ctrl-C, wherever it lands.

Python raises KeyboardInterrupt at whichever line comes next. In a finaliser, a callback or an import, that is
printed and dropped, or becomes another error. In LLVM or a user's compiled loop, no line may come for a long time.
So a thread waits for the signal too, and ends the process if the command does not.
"""

import os
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

INTERRUPTED = 130
SECONDS_TO_SAVE = 5.0


@dataclass
class _Ending:
    """How to end the process from outside the command."""

    tidy: Callable[[], None] = lambda: None
    at_once: bool = False
    is_due: bool = False


_ending = _Ending()


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """Ctrl-C raises as usual, and gives a command a few seconds to save its work. No error that follows is shown."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:  # as in a background job
        yield
        return
    usual_handler, usual_hook = signal.signal(signal.SIGINT, _interrupt), sys.unraisablehook
    sys.unraisablehook = lambda report: None if _ending.is_due else usual_hook(report)
    _ending.is_due = False
    try:
        with _watched():
            yield
    finally:
        signal.signal(signal.SIGINT, usual_handler)
        sys.unraisablehook = usual_hook
        if _ending.is_due:
            sys.exit(INTERRUPTED)


@contextmanager
def ending_with(tidy: Callable[[], None], at_once: bool = False) -> Iterator[None]:
    """Call `tidy` before the process is ended. `at_once` is for work that has nothing to save."""
    usual = _ending.tidy, _ending.at_once
    _ending.tidy, _ending.at_once = tidy, at_once
    try:
        yield
    finally:
        _ending.tidy, _ending.at_once = usual


def _interrupt(*_: Any) -> None:
    _ending.is_due = True
    if not _ending.at_once:
        raise KeyboardInterrupt


@contextmanager
def _watched() -> Iterator[None]:
    """Python writes each signal's number to a socket as it arrives, whatever the main thread is doing."""
    listener, waker = socket.socketpair()
    waker.setblocking(False)
    watcher = threading.Thread(target=_watch, args=[listener], daemon=True)
    watcher.start()
    usual_waker = signal.set_wakeup_fd(waker.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(usual_waker)
        waker.close()
        watcher.join()
        listener.close()


def _watch(listener: socket.socket) -> None:
    """Return when the command is over, which closes the socket. A second Ctrl-C cuts the wait short."""
    while (number := listener.recv(1)) != bytes([signal.SIGINT]):
        if not number:
            return
    has_news = not _ending.at_once and select.select([listener], [], [], SECONDS_TO_SAVE)[0]
    if not has_news or listener.recv(1):
        _ending.tidy()
        os._exit(INTERRUPTED)
