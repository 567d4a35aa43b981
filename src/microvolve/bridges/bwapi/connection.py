"""Finding a BWAPI server, and taking turns with it at their shared memory."""

import mmap
import socket
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from io import RawIOBase
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from microvolve.bridges.bwapi import layout
from microvolve.errors import MicrovolveError

RETRY_SECONDS = 0.25
OPENBW_COMMANDS, RETAIL_COMMANDS = 400, 32
GAME_TABLE = "bwapi_shared_memory_game_list"


class ServerError(MicrovolveError):
    """There is no usable server, or it has gone."""


class Transport(Protocol):
    @property
    def signal_bytes(self) -> int: ...

    def command_room(self, latency: int) -> tuple[int, int]:
        """How many unit commands the game takes in how many frames. It drops any more without a word."""

    def memory(self, name: str, size: int) -> mmap.mmap: ...

    def channel(self, process: int) -> RawIOBase: ...


@dataclass(frozen=True)
class PosixTransport:
    """OpenBW's. The folders differ from these when, for example, a container's are mounted elsewhere."""

    memory_folder: Path = Path("/dev/shm")
    socket_folder: Path = Path("/tmp")
    signal_bytes = 1

    def command_room(self, latency: int) -> tuple[int, int]:
        """Its buffer holds a command until that takes effect."""
        return OPENBW_COMMANDS, latency + 1

    def memory(self, name: str, size: int) -> mmap.mmap:
        with (self.memory_folder / name).open("r+b") as file:
            try:
                return mmap.mmap(file.fileno(), size)
            except ValueError:
                raise ServerError(f"{file.name} is smaller than the {size:,} bytes of BWAPI 4.4") from None

    def channel(self, process: int) -> RawIOBase:
        with socket.socket(socket.AF_UNIX) as link:  # the file that is returned keeps it open
            link.connect(str(self.socket_folder / f"bwapi_socket_{process}"))
            return link.makefile("rwb", buffering=0)


class WindowsTransport:
    """The retail game's. Mapping a name that does not exist makes it, so an empty table means no server."""

    signal_bytes = 4

    def command_room(self, latency: int) -> tuple[int, int]:
        """Its buffer of 512 bytes is sent once a turn, and a turn is shorter than the latency."""
        return RETAIL_COMMANDS, max(latency - 1, 1)

    def memory(self, name: str, size: int) -> mmap.mmap:
        windows_only: dict[str, Any] = {"tagname": f"Local\\{name}"}
        return mmap.mmap(-1, size, **windows_only)

    def channel(self, process: int) -> RawIOBase:
        return Path(rf"\\.\pipe\bwapi_pipe_{process}").open("r+b", buffering=0)


def usual_transport() -> Transport:
    return WindowsTransport() if sys.platform == "win32" else PosixTransport()


class Connection:
    """The memory may be touched only between one `exchange` and the next."""

    def __init__(self, transport: Transport, process: int) -> None:
        # The memory comes first, because OpenBW removes its name on accepting a client.
        memory = transport.memory(f"bwapi_shared_memory_{process}", layout.GAME_DATA.itemsize)
        self.data: Any = np.frombuffer(memory, layout.GAME_DATA, 1)[0]
        self.transport, self.process = transport, process
        self._check_version(process, unset_too=True)
        self._channel, self._signal_bytes, self._our_turn = transport.channel(process), transport.signal_bytes, False
        try:
            self._check_version(process)
        except ServerError:
            self.close()
            raise

    def exchange(self) -> list[list[int]]:
        """Let the game go on, wait for its next frame, and return the events: a type and two values each."""
        try:
            if self._our_turn:
                self._channel.write(layout.FRAME_DONE.to_bytes(self._signal_bytes, "little"))
            while (signal := self._channel.read(self._signal_bytes)) and signal[0] != layout.FRAME_READY:
                pass
        except OSError:
            signal = b""
        if not signal:
            raise ServerError("the game closed the connection")
        self._our_turn = True
        return self.data["events"][: max(self.data["eventCount"], 0)].tolist()  # type: ignore[no-any-return]

    def command_game(self, kind: int, value: int = 0) -> None:
        self._append("commands", "commandCount", [(kind, value, 0)])

    def command_units(self, rows: Sequence[Sequence[int]]) -> None:
        """Each row is a type, a unit, a target, x, y and a number that the type gives a meaning."""
        if rows:
            self._append("unitCommands", "unitCommandCount", rows)

    def close(self) -> None:
        self._channel.close()

    def _append(self, table: str, counter: str, rows: Sequence[Sequence[int]]) -> None:
        count = self.data[counter]
        self.data[table][count : count + len(rows)] = rows
        self.data[counter] = count + len(rows)

    def _check_version(self, process: int, unset_too: bool = False) -> None:
        """Looking before connecting spares a wrong server its one client; looking after is what BWAPI asks."""
        version = int(self.data["client_version"])
        if version != layout.CLIENT_VERSION and not (unset_too and version == 0):
            raise ServerError(
                f"the server in process {process} speaks version {version} of the protocol; "
                f"microvolve needs {layout.CLIENT_VERSION}, which is BWAPI 4.4"
            )


def connect(transport: Transport, process: int | None, wait: float, taken: Sequence[int] = ()) -> Connection:
    """Connect to that process, or else to a free server in the game table, trying for `wait` seconds.

    `taken` are the processes that this client already has. The table lists them as free until they have noticed.
    """
    deadline = time.monotonic() + wait
    while True:
        refusal, cause = None, "none is listed as free"
        try:
            processes = [process] if process else [each for each in _free_servers(transport) if each not in taken]
        except OSError as error:
            processes, cause = [], f"the list of games cannot be opened: {error.strerror}"
        for each in processes:  # rows outlive servers that were killed
            try:
                return Connection(transport, each)
            except ServerError as error:
                refusal = error
            except OSError as error:
                cause = f"process {each} cannot be reached: {error.strerror or error}"
        if refusal:
            raise refusal
        if time.monotonic() >= deadline:
            raise ServerError(f"found no BWAPI server ({cause}); run the game with BWAPI 4.4, as the same user")
        time.sleep(RETRY_SECONDS)


def _free_servers(transport: Transport) -> list[int]:
    """The one that has waited longest comes first."""
    with transport.memory(GAME_TABLE, layout.TABLE_ROWS * layout.GAME_INSTANCE.itemsize) as memory:
        rows = np.frombuffer(memory[:], layout.GAME_INSTANCE)
    free = rows[(rows["serverProcessID"] != 0) & ~rows["isConnected"]]
    return [int(row["serverProcessID"]) for row in np.sort(free, order="lastKeepAliveTime")]
