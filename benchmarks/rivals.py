"""The strength and the cost of `network`, `look-ahead` and players that are functions. Their pages have the figures."""

import argparse
import threading
import time

import numpy as np

import microvolve as mv
from benchmarks.armies import mirrored_army
from benchmarks.bwapi_server import Server, show_simulated_game
from benchmarks.fights import facing
from microvolve.controllers.built_in.look_ahead.controller import PORTFOLIO
from microvolve.controllers.learned.actions import FIRST_ATTACK
from microvolve.engine.frame import RUNNING
from microvolve.games.fight import pair
from microvolve.games.statistics import mean_interval

FRESH_SEED, FIRST_FRESH_ARMY = 777, 50_000
SIZES = (5, 12, 25, 50, 150)  # Dragoons a side
HARD_FIGHTS = ("hydras-storm", "marines-lurkers", "ramp-hold", "siege-line", "worker-defence")


def network(options):
    fight, opponent = "marines-5v5", "attack-closest"
    start = mv.fight(fight, "network", opponent, games=1000, seed=FRESH_SEED, threads=1)
    print(f"network, at random: wins {start.win_rate:.1%}")
    for seed in range(1, 1 + options.seeds):
        started = time.process_time()
        policy = mv.evolve(fight, "network", opponent, seed=seed, threads=1).policy
        seconds = time.process_time() - started
        result = mv.fight(fight, policy, opponent, games=1000, seed=FRESH_SEED, threads=1)
        print(f"network, seed {seed}: {seconds:.0f} CPU-s, wins {result.win_rate:.1%}", flush=True)


def score(player, opponent, armies):
    """The share of games won, with half for a draw or a time-out. Each army plays from both ends."""
    results = [mv.fight(army, player, opponent, games=2, seed=FRESH_SEED, threads=1) for army in armies]
    scores = [(1 + (each.wins - each.losses) / each.games) / 2 for each in results]
    return "{:.1%} ({:.1%} to {:.1%})".format(np.mean(scores), *mean_interval(scores))


def strength(options):
    armies = [mirrored_army(FIRST_FRESH_ARMY + number) for number in range(options.armies)]
    for opponent in (*(each.name for each in PORTFOLIO), "ualbertabot"):
        scores = (f"{player} {score(player, opponent, armies)}" for player in ("look-ahead", "tactician"))
        print(f"against {opponent}: {', '.join(scores)}", flush=True)


def live_milliseconds(scenario):
    """The client's CPU time for each frame after the first, while it is shown a game of the tactician's."""
    pairing, marks = pair(scenario, "tactician", "attack-closest"), []
    clock = time.pthread_getcpuclockid(threading.get_ident())

    def script(server):
        for _ in show_simulated_game(server, pairing):
            marks.append(time.clock_gettime(clock))
            yield

    with Server(script) as server:
        mv.play("look-ahead", transport=server.transport)
    return 1000 * np.diff(marks[1:])


def simulated_milliseconds(scenario):
    """The same in the simulator, since the mock server shows no abilities. It includes the engine's own frame."""
    pairing, times = pair(scenario, "look-ahead", "attack-closest"), []
    match, batch = pairing.new_match(), pairing.batch(FRESH_SEED, [0])
    outcomes = batch.play(match, 1)
    while outcomes["result"][0] == RUNNING:
        started = time.process_time()
        outcomes = batch.play_on(match, 1)
        times.append(time.process_time() - started)
    return 1000 * np.array(times)


def live(_):
    fights = [(live_milliseconds, facing("dragoon", size, "dragoon", size)) for size in SIZES]
    for timed, scenario in (*fights, *((simulated_milliseconds, mv.load_scenario(name)) for name in HARD_FIGHTS)):
        times = timed(scenario)
        print(f"look-ahead in {scenario.name}: {times.mean():.2f} ms a frame, at most {times.max():.1f}", flush=True)


def first_enemy(observations, masks):
    attacks = masks[..., FIRST_ATTACK:]
    return np.where(attacks.any(axis=2), FIRST_ATTACK + attacks.argmax(axis=2), 0)


def microseconds_a_frame(scenario, player, games):
    mv.fight(scenario, player, "attack-closest", games=1, threads=1)
    started = time.process_time()
    result = mv.fight(scenario, player, "attack-closest", games=games, threads=1)
    return 1e6 * (time.process_time() - started) / result.per_game["frames"].sum()


def speed(_):
    print("CPU-microseconds for a frame of a game against attack-closest")
    for size in SIZES:
        scenario, games = facing("dragoon", size, "dragoon", size), 3 + 6000 // size**2
        players = {name: name for name in ("attack-closest", "tactician", "network", "look-ahead")}
        players |= {"function": first_enemy, "refitted": mv.Agent(first_enemy, scenario="dragoons-12v12")}
        times = {
            name: microseconds_a_frame(scenario, player, 2 if name == "look-ahead" else games)
            for name, player in players.items()
        }
        print(f"{scenario.name}: {', '.join(f'{name} {each:.1f}' for name, each in times.items())}", flush=True)


def main():
    parts = {part.__name__: part for part in (network, strength, live, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--seeds", type=int, default=3, help="for the network")
    parser.add_argument("--armies", type=int, default=150, help="for the strength of look-ahead")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
