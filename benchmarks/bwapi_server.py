"""A stand-in for a BWAPI server, in a folder of its own, for timing and testing the client without the game."""

import math
import mmap
import socket
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import GAME_TABLE, PosixTransport
from microvolve.engine.frame import RUNNING
from microvolve.engine.model.unit_types import FINE

PROCESS = 4242
TIMEOUT_SECONDS = 10
PATIENCE_SECONDS = 200  # for a client, which may be compiling
BWAPI_ORDERS = np.array([3, 6, 10, 14, 152, 107, 1])  # by the simulator's order


class Server:
    """`script(server)` is a generator that writes to the memory, and yields whenever it is the client's turn."""

    def __init__(self, script, version=layout.CLIENT_VERSION, beside=None):
        """`beside` is another server, whose folder it shares."""
        self._folder, process = TemporaryDirectory(), PROCESS + bool(beside)
        self.folder = folder = beside.folder if beside else Path(self._folder.name)
        self.transport = PosixTransport(folder, folder)
        self.replies = []  # for each exchange, the client's game commands and unit commands
        self._names = [folder / f"bwapi_shared_memory_{process}", folder / f"bwapi_socket_{process}"]
        with self._names[0].open("w+b") as file:
            file.truncate(layout.GAME_DATA.itemsize)
            self.memory = mmap.mmap(file.fileno(), 0)
        self.data = np.frombuffer(self.memory, layout.GAME_DATA)[0]
        self.data["client_version"] = version
        self.list_processes(*range(PROCESS, process + 1))
        self._listener = socket.create_server(str(self._names[1]), family=socket.AF_UNIX)
        self._thread = threading.Thread(target=self._serve, args=(script(self),), daemon=True)
        self._thread.start()

    def list_processes(self, *processes):
        rows = np.zeros(layout.TABLE_ROWS, layout.GAME_INSTANCE)
        rows["serverProcessID"][: len(processes)] = processes
        rows["lastKeepAliveTime"] = np.arange(len(rows))
        (self.folder / GAME_TABLE).write_bytes(rows.tobytes())

    def announce(self, *events):
        self.data["eventCount"] = len(events)
        for row, event in zip(self.data["events"], events, strict=False):
            row[:2] = event

    def _serve(self, script):
        try:
            with self._listener.accept()[0] as link:
                link.settimeout(PATIENCE_SECONDS)
                for name in self._names:
                    name.unlink()  # as OpenBW does
                for _ in script:
                    data = self.data
                    data["commandCount"] = data["unitCommandCount"] = 0
                    link.sendall(bytes([layout.FRAME_READY]))
                    if link.recv(1) != bytes([layout.FRAME_DONE]):
                        return
                    commands = data["commands"][: data["commandCount"]].tolist()
                    self.replies.append((commands, data["unitCommands"][: data["unitCommandCount"]].tolist()))
        except OSError:
            pass  # the client never came, or has gone

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        with socket.socket(socket.AF_UNIX) as caller, suppress(OSError):
            caller.connect(str(self._names[1]))  # ends the wait for a client that never came
        self._thread.join(TIMEOUT_SECONDS)
        self._listener.close()
        self._folder.cleanup()


def show_simulated_game(server, pairing, seed=0, decided=None):
    """Show game 0 of a pairing, whatever the client orders. `decided` collects what our simulated player orders."""
    batch, data = pairing.batch(seed, [0]), server.data
    match = batch.pairing.new_match()
    outcome, world = batch.play(match, frames=0), match.game.world
    units = world.units[: world.unit_count]
    records, members = data["units"][: len(units)], match.bots[0].squad.members[: world.sides[0].end]
    cells = world.clearance[: world.height // layout.TILE_PX, : world.width // layout.TILE_PX]
    data["mapHeight"], data["mapWidth"] = cells.shape
    data["isWalkable"][: 4 * cells.shape[1], : 4 * cells.shape[0]] = np.kron(cells.T > 0, np.ones((4, 4), bool))
    data["latencyFrames"], data["self"], data["enemy"], data["flags"][0] = world.latency, 0, 1, True
    data["players"]["isEnemy"][0, 1] = True
    records["player"], records["type"] = units["side"], world.types["bwapi_id"][units["type"]]
    records["isCompleted"], records["isDetected"], records["transport"], records["carrier"] = True, True, -1, -1
    events = [(layout.MATCH_START, 0), *((layout.UNIT_DISCOVER, unit) for unit in range(len(units)))]
    while True:
        _publish(units, records)
        data["frameCount"], frame, alive = world.frame, world.frame, units["alive"].copy()
        server.announce(*events, (layout.MATCH_FRAME, 0))
        yield
        if outcome["result"][0] != RUNNING:
            break
        outcome = batch.play_on(match, 1)
        if decided is not None:
            given = np.flatnonzero(members["command_frame"] == frame).tolist()
            decided.append({unit: members["command"][unit].item()[:4] for unit in given})
        dead = np.flatnonzero(alive & ~units["alive"]).tolist()
        events = [(kind, unit) for unit in dead for kind in (layout.UNIT_EVADE, layout.UNIT_DESTROY)]
    server.announce((layout.MATCH_FRAME, 0), (layout.MATCH_END, 0))
    yield


def _publish(units, records):
    records["positionX"], records["positionY"] = units["x"], units["y"]
    records["hitPoints"], records["shields"] = units["hp"], units["shields"]
    records["groundWeaponCooldown"] = records["airWeaponCooldown"] = units["cooldown"]
    records["order"], records["orderTarget"] = BWAPI_ORDERS[units["order"]], units["target"]
    records["orderTargetPositionX"], records["orderTargetPositionY"] = units["order_x"], units["order_y"]
    records["angle"] = (units["heading"] - 64) % 256 * math.pi / 128
    course, speed = units["course"] * math.pi / 128, units["fine_speed"] / FINE
    records["velocityX"], records["velocityY"] = speed * np.sin(course), -speed * np.cos(course)
