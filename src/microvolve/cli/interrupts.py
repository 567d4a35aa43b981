"""Ending quietly on Ctrl-C, wherever it lands.

Python raises KeyboardInterrupt at whichever line comes next. In LLVM's bindings, a finaliser or an import, that is
printed and dropped, or becomes another error. While LLVM optimises, no line comes for many seconds.
"""

import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

INTERRUPTED = 130
RESEND_SECONDS = 0.01


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """Ctrl-C raises as usual, so that a command can save its work. Whatever error follows from it is not shown."""
    interrupted = False

    def interrupt() -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    def unraisable(report: Any) -> None:
        if isinstance(report.exc_value, KeyboardInterrupt):  # it was dropped, so send another when this is over
            threading.Timer(RESEND_SECONDS, signal.raise_signal, [signal.SIGINT]).start()
        elif not interrupted:
            usual_hook(report)

    usual_hook, sys.unraisablehook = sys.unraisablehook, unraisable
    try:
        with _on_interrupt(interrupt):
            yield
    except (Exception, KeyboardInterrupt):
        if not interrupted:
            raise
        sys.exit(INTERRUPTED)
    finally:
        sys.unraisablehook = usual_hook


@contextmanager
def exit_at_once_on_interrupt(tidy: Callable[[], None]) -> Iterator[None]:
    """For work that has nothing to save. A thread waits for the signal, so that Python need not get a turn."""
    listener, waker = socket.socketpair()

    def watch() -> None:
        while numbers := listener.recv(1):
            if signal.SIGINT in numbers:
                tidy()
                os._exit(INTERRUPTED)

    waker.setblocking(False)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    usual_waker = signal.set_wakeup_fd(waker.fileno())
    try:
        with _on_interrupt(lambda: None):
            yield
    finally:
        signal.set_wakeup_fd(usual_waker)
        waker.close()
        watcher.join()
        listener.close()


@contextmanager
def _on_interrupt(handle: Callable[[], None]) -> Iterator[None]:
    """A background job, which was started with Ctrl-C ignored, goes on ignoring it."""
    usual = signal.getsignal(signal.SIGINT)
    if usual != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: handle())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
