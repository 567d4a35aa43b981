"""Playing the probes of `recordings/abilities.json`, and listing where they differ from OpenBW."""

import argparse
from collections import defaultdict
from itertools import pairwise

from benchmarks import recorded
from microvolve.engine.model import abilities as bits
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.state.life_cycle import carry_to, remove
from microvolve.engine.view import world as orders
from microvolve.engine.view.world import NOBODY
from microvolve.scenario.catalogue import catalogue
from tests.engine.stage import Stage

SLACK_FRAMES = 2
TICK_FRAMES, DETECTION_FRAMES, ORDER_FRAMES = 8, 31, 9  # a unit's phase in each of these cycles is arbitrary
BYSTANDERS = [["Pylon", 0, 64, 64, 0], ["Pylon", 1, 1984, 64, 0]]  # so that no probe ends early
TECHS = {name: ability.tech for name, ability in catalogue().abilities.items()}
RESEARCH = [name for name, ability in catalogue().abilities.items() if ability.researched]
PLAIN_ORDERS = {
    "move": orders.MOVE,
    "attack": orders.ATTACK,
    "attack-move": orders.ATTACK_MOVE,
    "hold": orders.HOLD,
    "stop": orders.STOP,
    "follow": orders.FOLLOW,
    "load": orders.LOAD,
    "unload": orders.UNLOAD,
    "unload-all": orders.UNLOAD_ALL,
}
SWITCHES = {"burrow": ["burrowing"], "siege": ["tank-siege-mode"], "cloak": ["cloaking-field", "personnel-cloaking"]}
EFFECTS = {
    "stim": bits.STIM,
    "ensnare": bits.ENSNARE,
    "lockdown": bits.LOCKDOWN,
    "maelstrom": bits.MAELSTROM,
    "stasis": bits.STASIS,
    "matrix": bits.MATRIX,
    "irradiate": bits.IRRADIATE,
    "plague": bits.PLAGUE,
    "blind": bits.BLIND,
    "parasite": bits.PARASITE,
}
FLAGS = EFFECTS | {
    "cloaked": bits.CLOAKED,
    "loaded": bits.CARRIED,
    "under_swarm": bits.UNDER_SWARM,
    "under_web": bits.UNDER_WEB,
}
DIRECTIONS = {"right": (1, 0), "left": (-1, 0), "below": (0, 1), "above": (0, -1), "diagonal": (1, 1)}


class Run:
    """One probe, played. `tracks[number][field]` has a value for each frame."""

    def __init__(self, probe, shift=(0, 0), game=0):
        self.probe, rows = probe, [list(row) for row in probe["units"]]
        if "moved" in probe:
            rows[probe["moved"]][2] += shift[0]
            rows[probe["moved"]][3] += shift[1]
        self.place = rows[probe["moved"]][2:4] if probe["what"].startswith("Range") else None
        listed = [*probe.get("upgrades", []), [], []]
        upgrades = [[*RESEARCH, *listed[side]] for side in range(2)]
        self.stage = Stage(recorded.scenario(rows + BYSTANDERS, upgrades=upgrades, latency=0, jitter=0)).begin(game)
        self.ids = _ids(rows)
        for row, unit_id in zip(rows, self.ids, strict=False):
            carry_to(self.stage.game, self.stage.units[unit_id], row[2], row[3])
        self.listed = len(self.ids)
        self.ids += range(self.stage.world.sides[1].end, len(self.stage.units))  # for those that appear
        self.peaceful = {"peace": (0, 1), "passive": (1,), "war": ()}[probe["stance"]]
        self.tracks = defaultdict(lambda: defaultdict(list))
        self._make_peace()
        for frame in range(probe["frames"] + 1):
            self._note()
            for _, number, name, *target in (command for command in probe["commands"] if command[0] == frame):
                self._command(self.ids[number], name, *target)
            for side in self.peaceful:
                self.stage.game.scratch.responsive[side].words[:] = 0
            self.stage.step()

    def _make_peace(self):
        """Allies pick no targets, and do not flee."""
        stage, commanded = self.stage, {self.ids[command[1]] for command in self.probe["commands"]}
        for unit in stage.units:
            kind = stage.world.types[unit.type]
            if unit.alive and unit.side in self.peaceful:
                for form in (unit.type, *kind.by_haste, kind.other_form):
                    stage.world.types[form].acquisition = -1
                if (unit.id not in commanded and not kind.room and not kind.energy) or unit.side == 1:
                    unit.order = orders.HOLD

    def _command(self, unit_id, name, target=None):
        stage, unit = self.stage, self.stage.units[unit_id]
        if name == "kill":
            remove(stage.game, unit)
            return
        other = self.ids[target] if isinstance(target, int) else NOBODY
        x, y = self.place or target if isinstance(target, list) else (unit.x, unit.y)
        if name in PLAIN_ORDERS:
            stage.command(unit_id, PLAIN_ORDERS[name], x, y, other)
        else:
            switch = name.removeprefix("un").removeprefix("de")
            own = {each.name for each in stage.pairing.arena.kinds[unit.type].abilities}
            name, order = ("recharge-shields" if name == "right-click" else name), orders.USE
            if switch in SWITCHES:
                name, order = next(each for each in SWITCHES[switch] if each in own), orders.USE + (switch != name)
            stage.command(unit_id, order, x, y, other, TECHS[name])
        stage.deliver()

    def _note(self):
        stage = self.stage
        for number, unit_id in enumerate(self.ids[: self.listed]):
            unit, track = stage.units[unit_id], self.tracks[number]
            exact = stage.exact_health(unit_id)
            figures = {
                "alive": bool(unit.alive),
                "hp": exact[0],
                "shields": exact[1],
                "energy": stage.game.powers[unit_id].fine_energy / FINE if len(stage.game.powers) else 0,
                "matrix_hp": unit.fine_matrix / FINE,
                "acid_spores": int(unit.spores),
                "ammo": int(unit.ammo),
                "owner": int(unit.side),
                "detected": int(unit.detected),
                "shot": unit.shot_frame == stage.frame,
                "place": (int(unit.x), int(unit.y)),
            }
            for field, value in (figures | {flag: int(unit.status & bit != 0) for flag, bit in FLAGS.items()}).items():
                track[field].append(value)

    def damage(self, number):
        track = self.tracks[number]
        health = [hp + shields for hp, shields in zip(track["hp"], track["shields"], strict=True)]
        return sum(max(before - after, 0) for before, after in pairwise(health))

    def signature(self):
        """What has happened at all, to each unit: a sweep's limit is where this changes."""
        return [
            (
                self.damage(number) > 0,
                *(max(track[field]) for field in (*FLAGS, "acid_spores")),
                track["detected"][-1],
                track["place"][0] != track["place"][-1],
                track["energy"][-1] < track["energy"][0],
            )
            for number, track in self.tracks.items()
        ]


def _ids(rows):
    """Probes number units as listed, and then passengers. Here each side's follow each other, passengers and all."""
    ids, cargo, next_id = {}, {}, 0
    for side in range(2):
        for number, row in enumerate(rows):
            if row[1] == side:
                aboard = len(row[5].get("cargo", [])) if len(row) > 5 else 0
                ids[number], cargo[number] = next_id, range(next_id + 1, next_id + 1 + aboard)
                next_id += 1 + aboard
        next_id += 1
    return [ids[number] for number in sorted(ids)] + [each for number in sorted(cargo) for each in cargo[number]]


def _switches(values):
    return [(frame, value) for frame, value in enumerate(values) if frame == 0 or value != values[frame - 1]]


def _compare_timeline(field, real, values):
    real = [(frame, min(value, 1) if field in EFFECTS else value) for frame, value in real]
    real = [event for number, event in enumerate(real) if number == 0 or event[1] != real[number - 1][1]]
    ours = _switches(values)
    slack = {"detected": DETECTION_FRAMES, "loaded": ORDER_FRAMES, "ammo": ORDER_FRAMES}.get(field, SLACK_FRAMES)
    same = len(ours) == len(real) and all(
        value == real_value
        and abs(frame - real_frame) <= (TICK_FRAMES if field in (*EFFECTS, "acid_spores") and not value else slack)
        for (frame, value), (real_frame, real_value) in zip(ours, real, strict=True)
    )
    return same, ours


def _compare_points(real, values, alive):
    """The first change must be the same to a quarter of a point, and come within a tick."""
    changes = [(frame, values[frame] - values[frame - 1]) for frame in range(1, len(values)) if alive[frame]]
    ours = [(frame, round(float(change), 3)) for frame, change in changes if abs(change) > 0.06]
    if not (real["changes"] and ours):
        return not (real["changes"] or ours), ours[:3]
    (frame, change), (real_frame, real_change) = ours[0], real["changes"][0]
    return abs(change - real_change) <= 0.25 and abs(frame - real_frame) <= ORDER_FRAMES, ours[:3]


def _logged_checks(probe):
    run = Run(probe)
    for key, log in probe["log"].items():
        track = run.tracks.get(int(key))
        for field, real in log.items() if track else ():
            if field in ("hp", "shields", "energy", "matrix_hp"):
                yield f"{key}.{field}", real["changes"][:3], *_compare_points(real, track[field], track["alive"])
            elif field in (*FLAGS, "detected", "acid_spores", "owner", "ammo"):
                yield f"{key}.{field}", real, *_compare_timeline(field, real, track[field])
            elif field == "dies":
                ours = track["alive"].index(False) if False in track["alive"] else None
                yield f"{key}.dies", real, ours is not None and abs(ours - real) <= ORDER_FRAMES, ours
            elif field == "shots":
                ours = [frame for frame, shot in enumerate(track["shot"]) if shot][:16]
                yield f"{key}.shots", real, abs(len(ours) - len(real)) <= (len(real) > 1), ours


def _swept_checks(probe):
    def run(direction, offset):
        return Run(probe, [offset * sign for sign in DIRECTIONS[direction]])

    for direction, offset in probe.get("max_offset", {}).items():
        inside, edge, outside = (run(direction, offset + more).signature() for more in (-2, -1, 2))
        yield f"limit {direction}", offset, inside == edge != outside, "within" if edge == outside else "short"
    for direction, rows in probe.get("by_offset", {}).items():
        for first, last, real in rows:
            ours = run(direction, (first + last) // 2).damage(probe["moved"])
            yield f"damage {direction} {first}-{last}", real, abs(ours - real) <= 0.25, ours


def checks(probe):
    """Rows of (what, OpenBW's figure, whether ours agrees, ours)."""
    return [*(_logged_checks(probe) if probe.get("log") else ()), *_swept_checks(probe)]


def probes():
    return {
        f"{name}-{number}": probe
        for name, group in recorded.recording("abilities")["probes"].items()
        for number, probe in enumerate(group)
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the beginnings of the probes' names")
    names, agreed = tuple(parser.parse_args().names) or ("",), []
    for name, probe in probes().items():
        for what, real, agrees, ours in checks(probe) if name.startswith(names) else ():
            agreed.append(agrees)
            if not agrees:
                print(f"{name} ({probe['what']:.50}) {what}: OpenBW {real!s:.90}, ours {ours!s:.90}")
    print(f"{sum(agreed)} of {len(agreed)} checks agree")


if __name__ == "__main__":
    main()
