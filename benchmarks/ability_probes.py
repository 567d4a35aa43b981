"""Playing the probes of `recordings/abilities.json`, and listing where they differ from OpenBW."""

import argparse
import math
from collections import defaultdict
from itertools import pairwise
from statistics import fmean

from benchmarks import recorded
from microvolve.engine.model import abilities as bits
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.state.life_cycle import carry_to, remove
from microvolve.engine.view import world as orders
from microvolve.engine.view.world import NOBODY
from microvolve.scenario.catalogue import catalogue
from tests.engine.stage import Stage

SLACK_FRAMES = 2
SLACK_POINTS = 1 / 16  # a change includes its frame's regeneration, which may come before it or after
SCAN_FRAMES, DETECTION_FRAMES, ORDER_FRAMES = 18, 31, 9  # a unit's phase in each of these cycles is arbitrary
FIRST_RUN_FRAME, RESHUFFLE_FRAME = 7, 58  # on which the order of each probe's first unit runs
MOST_SEEDS = 4
SPELL_UNITS = ("DarkSwarm", "DisruptionWeb", "ScannerSweep")  # which are zones here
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
        self.stage.minds[self.ids[0]].think_frame = FIRST_RUN_FRAME
        self.stage.game.state.reshuffle_frame = 0
        self.followed = len(self.ids) if any("born" in log for log in probe.get("log", {}).values()) else self.listed
        for frame in range(probe["frames"] + 1):
            self._note()
            for _, number, name, *target in (command for command in probe["commands"] if command[0] == frame):
                self._command(self.ids[number], name, *target)
            for side in self.peaceful:
                self.stage.game.scratch.responsive[side].words[:] = 0
            if frame + 1 == RESHUFFLE_FRAME and self.stage.units[self.ids[0]].order == orders.USE:
                self._reshuffle()
            self.stage.step()

    def _reshuffle(self):
        if not self.stage.units[self.ids[0]].status & bits.CHANGING_FORM:
            self.stage.minds[self.ids[0]].think_frame = RESHUFFLE_FRAME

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
        born = stage.units[stage.world.sides[1].end :]
        out = [each.carrier for each in born if each.alive and not each.status & bits.CARRIED]
        for number, unit_id in enumerate(self.ids[: self.followed]):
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
                "ammo_out": out.count(unit_id),
                "owner": int(unit.side),
                "detected": int(unit.detected),
                "burrowed": int(unit.status & bits.BURROWED != 0),
                "changed": bool(stage.world.types[unit.type].is_changed),
                "idle": unit.order == orders.GUARD,
                "shot": bool(unit.alive) and unit.shot_frame == stage.frame,
                "place": (int(unit.x), int(unit.y)),
            }
            for field, value in (figures | {flag: int(unit.status & bit != 0) for flag, bit in FLAGS.items()}).items():
                track[field].append(value)

    def drops(self, number):
        """[(frame, hit points and shields lost)]."""
        track = self.tracks[number]
        health = [hp + shields for hp, shields in zip(track["hp"], track["shields"], strict=True)]
        return [(frame, before - after) for frame, (before, after) in enumerate(pairwise(health), 1) if after < before]

    def damage(self, number):
        return sum(lost for _, lost in self.drops(number))

    def first(self, number, field, condition=bool, after=0):
        """The first frame on which the figure meets the condition, or None."""
        values = self.tracks[number][field]
        return next((frame for frame in range(after, len(values)) if condition(values[frame])), None)

    def signature(self):
        """What has happened at all, to each unit: a sweep's limit is where this changes."""
        return [
            (
                self.damage(number) > 0,
                *(max(track[field]) for field in (*FLAGS, "acid_spores", "shot")),
                track["detected"][-1],
                track["burrowed"][-1],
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


def _is_near(frame, real, slack=SLACK_FRAMES):
    return frame is not None and abs(frame - real) <= slack


def _compare_timeline(field, real, values):
    real = [(frame, min(value, 1) if field in EFFECTS else value) for frame, value in real]
    real = [event for number, event in enumerate(real) if number == 0 or event[1] != real[number - 1][1]]
    ours = _switches(values)
    slack = {"detected": DETECTION_FRAMES, "loaded": ORDER_FRAMES, "ammo": ORDER_FRAMES}.get(field, SLACK_FRAMES)
    same = len(ours) == len(real) and all(
        value == real_value and _is_near(frame, real_frame, slack)
        for (frame, value), (real_frame, real_value) in zip(ours, real, strict=True)
    )
    return same, ours


def _timing(probe):
    """Whether weapons fire, whose cooldowns are drawn by chance; and the slack, wider if units pick targets."""
    if probe["stance"] != "peace":
        return True, SCAN_FRAMES
    return any(command[2] == "attack" for command in probe["commands"]), SLACK_FRAMES


def _compare_points(probe, real, values, alive):
    """Every change that is listed, or where weapons fire the first, must be the same."""
    changes = [
        (frame, values[frame] - values[frame - 1])
        for frame in range(1, len(values))
        if alive[frame - 1] and alive[frame]
    ]
    ours = [(frame, round(float(change), 3)) for frame, change in changes if abs(change) > SLACK_POINTS]
    by_chance, slack = _timing(probe)
    listed = real["changes"][: 1 if by_chance else 10]
    same = all(
        abs(change - real_change) <= SLACK_POINTS and _is_near(frame, real_frame, slack)
        for (frame, change), (real_frame, real_change) in zip(ours, listed, strict=False)
    )
    if by_chance:
        return same and bool(ours) == bool(listed), ours[:3]
    count = real.get("count", len(real["changes"]))
    return same and abs(len(ours) - count) <= (SLACK_FRAMES if "count" in real else 0), (len(ours), ours[:3])


def _compare_path(run, number, real):
    """To within the distance that the unit covers in three frames, since a walker may hesitate for two."""
    ours = run.tracks[number]["place"][:: real["every"]]
    error = max(map(math.dist, ours, real["xy"]))
    return error <= 3 * run.stage.world.types[run.stage.units[run.ids[number]].type].fine_speed / FINE, round(error)


def _unit_checks(run, number, log):
    """Rows of (field, OpenBW's figure, whether ours agrees, ours)."""
    track, (by_chance, slack) = run.tracks[number], _timing(run.probe)
    born = run.first(number, "alive") or 0
    for field, real in log.items():
        if field in ("hp", "shields", "energy", "matrix_hp"):
            yield field, real["changes"][:3], *_compare_points(run.probe, real, track[field], track["alive"])
        elif field in (*FLAGS, "detected", "acid_spores", "owner", "ammo") and not born:
            yield field, real, *_compare_timeline(field, real, track[field])
        elif field == "type":
            sieged = [(frame, name.endswith("Sieged")) for frame, name in real]
            yield field, real, *_compare_timeline(field, sieged, track["changed"])
        elif field == "burrowed" and not real[0][1] and len(real) > 1:
            yield field, real[1][0], _is_near(ours := run.first(number, field), real[1][0]), ours
        elif field == "burrowed" and len(real) == 1:
            yield field, real, *_compare_timeline(field, real, track[field])
        elif field == "ammo_out":  # when they dock is a matter of chance
            yield (
                field,
                real[:5],
                *_compare_timeline(field, real[:5], track[field][: real[:5][-1][0] + ORDER_FRAMES - 1]),
            )
        elif field == "born":
            yield field, real, _is_near(ours := run.first(number, "alive"), real), ours
        elif field == "dies":
            ours = run.first(number, "alive", lambda alive: not alive, born)
            yield field, real, _is_near(ours, real, max(slack, ORDER_FRAMES) if by_chance else slack), ours
        elif field == "shots":
            ours = [frame for frame, shot in enumerate(track["shot"]) if shot][:16]
            as_many = abs(len(ours) - len(real)) <= (len(real) > 1)
            yield field, real, as_many and (not real or _is_near(ours[0], real[0], slack)), ours
        elif field == "path" and not born:
            yield field, real["xy"][-1], *_compare_path(run, number, real)


def _logged_checks(run):
    """Scarabs and interceptors are numbered otherwise here, so they are checked only by what they do."""
    newborn = iter(range(run.listed, run.followed))
    for key, log in run.probe.get("log", {}).items():
        appears = "born" in log and log["is"] not in SPELL_UNITS
        if appears or int(key) < run.listed:
            for field, *row in _unit_checks(run, next(newborn) if appears else int(key), log):
                yield f"{key}.{field}", *row


def _paid(run):
    energy = run.tracks[0]["energy"]
    return next((frame for frame in range(1, len(energy)) if energy[frame] < energy[frame - 1] - 1), None)


def _effect(run):
    """When anything first befalls the second unit. A hallucination is made as it is paid for."""
    track = run.tracks[1]
    changes = [switches[1][0] for field in (*FLAGS, "owner") if len(switches := _switches(track[field])) > 1]
    copies = run.probe["commands"][0][2] == "hallucination"
    return _paid(run) if copies else min([*changes, *(frame for frame, _ in run.drops(1))], default=None)


def _lasts(run):
    flag = next(flag for flag in FLAGS if any(run.tracks[1][flag]))
    return sum(run.tracks[1][flag])


def _first_hit(run):
    return next((frame for frame, _ in run.drops(1)), None)


# For `over_seeds`: how to measure each figure, and by how much its mean may lie outside OpenBW's range.
MEASURES = {
    "energy_paid": (_paid, SLACK_FRAMES),
    "caster_free": (lambda run: run.first(0, "idle", after=_paid(run) or 1), SLACK_FRAMES),
    "distance_when_paid": (lambda run: math.dist(*(run.tracks[unit]["place"][_paid(run)] for unit in (0, 1))), 10),
    "effect": (_effect, SLACK_FRAMES),
    "lasts": (_lasts, SLACK_FRAMES),
    "hit": (_first_hit, SLACK_FRAMES),
    "first_hit": (_first_hit, SLACK_FRAMES),
    "eaten": (_first_hit, SLACK_FRAMES),
    "hits": (lambda run: len(run.drops(1)), 0),
    "damage": (lambda run: run.damage(1), 0.25),
    **{f"damage_{unit}": (lambda run, unit=unit: run.damage(unit), 0.25) for unit in range(1, 5)},
    "stim_frames": (lambda run: sum(run.tracks[0]["stim"]), SLACK_FRAMES),
    "marine_hp_at_end": (lambda run: run.tracks[1]["hp"][-1], 0),
    "energy_at_end": (lambda run: run.tracks[0]["energy"][-1], 0),
    "free": (lambda run: run.first(0, "idle", after=run.probe["commands"][-1][0] + 1), SLACK_FRAMES),
    "sieged": (lambda run: run.first(0, "idle", after=1), SLACK_FRAMES),
    "carrier_damage": (lambda run: run.damage(0), 0.25),
    "goliaths_left": (lambda run: sum(run.tracks[unit]["alive"][-1] for unit in range(1, 5)), 0),
    "interceptors_left": (lambda run: run.tracks[0]["ammo"][-1] * run.tracks[0]["alive"][-1], 0),
    "damage_to_building": (lambda run: run.damage(1), 0.25),
}


def _seeded_checks(run):
    figures = {name: real for name, real in run.probe.get("over_seeds", {}).items() if name in MEASURES}
    varies = any(least != most for least, _, most in figures.values())
    runs = [run, *(Run(run.probe, game=game) for game in range(1, MOST_SEEDS if varies else 1))]
    for name, (least, _, most) in figures.items():
        measure, slack = MEASURES[name]
        values = [measure(each) for each in runs]
        agrees = None not in values and least - slack <= fmean(values) <= most + slack
        yield name, [least, most], agrees, [value and round(float(value), 1) for value in values]


def _swept_checks(probe):
    def run(direction, offset):
        return Run(probe, [offset * sign for sign in DIRECTIONS[direction]])

    for direction, offset in probe.get("max_offset", {}).items():
        edge, outside = (run(direction, offset + more).signature() for more in (0, 1))
        yield f"limit {direction}", offset, edge != outside, "elsewhere"
    for direction, rows in probe.get("by_offset", {}).items():
        for first, last, real in rows:
            ours = run(direction, (first + last) // 2).damage(probe["moved"])
            yield f"damage {direction} {first}-{last}", real, abs(ours - real) <= SLACK_POINTS, ours


def checks(probe):
    """Rows of (what, OpenBW's figure, whether ours agrees, ours)."""
    if "moved" in probe:
        return list(_swept_checks(probe))
    run = Run(probe)
    return [*_logged_checks(run), *_seeded_checks(run)]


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
                print(f"{name} ({probe['what']:.50}) {what}: OpenBW {real!s:.70}, ours {ours!s:.70}")
    print(f"{sum(agreed)} of {len(agreed)} checks agree")


if __name__ == "__main__":
    main()
