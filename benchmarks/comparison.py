"""Evolved rules against networks, reinforcement learning and look-ahead. `docs/comparison.md` has the figures.

Each player is trained on each fight for a share of CPU time, and is then measured by its break-even army.
"""

import argparse
import json
import math
import time
from pathlib import Path

import numpy as np

import microvolve as mv
from benchmarks.strength import from_middle
from microvolve.games.balance import resized
from microvolve.limits import MIN_BUDGET
from microvolve.search.champion import PLAYOFF_SHARE, TEST

FIGHTS = ("bunker-break", "hydras-storm", "marines-lurkers", "outnumbered", "siege-line", "worker-defence")
OPPONENT = "attack-closest"
# By player, its time for training, as a multiple of the tactician's.
SHARES = {"tactician": 1, "from-middle": 1, "ecsl": 2, "bayesian": 2, "network": 10, "ppo": 10}
UNTRAINED = ("no-overkill", "untuned", "look-ahead")
PLAYERS = [*UNTRAINED, *SHARES]
GAMES = {"look-ahead": 24, "ppo": 50}  # against each army, for the players whose games are dear
USUAL_GAMES, TIMED_GAMES, FRESH_SEED = 100, 40, 777
FOREST_SECONDS = 1.5  # what a search spends on its trees
CAUTION = 0.8  # the tactician aims at this share of its time, so as not to overrun it
# The shares of its time by which each of the network's searches should end. Its games grow longer as it learns.
ROUNDS = (0.2, 0.6, 1.0)
COACHING_GAMES, LEAST_ARMY, STRETCH = 10, 0.4, 1.2  # the network meets this much more than it can beat


def seconds_a_game(scenario, player, games=TIMED_GAMES):
    mv.fight(scenario, player, OPPONENT, games=1, threads=1)  # compiling is not counted
    started = time.process_time()
    mv.fight(scenario, player, OPPONENT, games=games, threads=1)
    return (time.process_time() - started) / games


def harm(game):
    """It minds no losses until it wins, so hiding never pays."""
    ours, theirs = game.ours, game.theirs
    done = theirs.lost / theirs.units + 1 - theirs.health / theirs.full_health + ours.progress
    return done + game.won * (1 + ours.health / ours.full_health)


def search(scenario, start, seconds, seed, fitness=None):
    """Return the champion and the time taken, from a budget that should take about so long with its final test."""
    games = seconds / seconds_a_game(scenario, start)
    budget = max(int((games - 2 * TEST.fewest) / (1 + 1 / PLAYOFF_SHARE)), MIN_BUDGET)
    fitness = fitness or ("objective" if any(scenario.objectives) else "health")
    options = {"fitness": fitness, "seed": seed, "prune": False, "held_out": False, "threads": 1}
    started = time.process_time()
    return mv.evolve(scenario, start, OPPONENT, budget=budget, **options).policy, time.process_time() - started


def train_network(scenario, seconds, seed):
    """It goes on from its last champion until it has had all of its time."""
    policy, spent, rounds = mv.Policy("network"), 0.0, iter(ROUNDS)
    mv.fight(scenario, policy, OPPONENT, games=1, threads=1)  # compiling is not counted
    started = time.process_time()
    while spent < seconds:
        lesson = within_reach(scenario, policy, seed)
        policy, _ = search(lesson, policy, next(rounds, 1) * seconds - spent, seed, harm)
        seed, spent = seed + 1, time.process_time() - started
    return policy, spent


def within_reach(scenario, policy, seed):
    """The fight with an army a little larger than the policy can beat, so that its candidates sometimes win."""
    even = mv.balance(scenario, policy, OPPONENT, games=COACHING_GAMES, seed=seed, threads=1)
    return resized(scenario, math.ceil(max(STRETCH * even.factor, LEAST_ARMY) * even.enemies))


def train_ppo(scenario, seconds, seed):
    import torch
    from stable_baselines3.common.callbacks import ConvertCallback

    from examples.train_with_ppo import train

    torch.set_num_threads(1)
    train(scenario, OPPONENT, 1, seed, ConvertCallback(lambda *_: False))  # compiling and importing are not counted
    started = time.process_time()
    player = train(
        scenario, OPPONENT, 10**12, seed, ConvertCallback(lambda *_: time.process_time() < started + seconds)
    )
    return player, time.process_time() - started


def trained(name, scenario, seconds, seed):
    if not seconds:
        return mv.Policy("tactician" if name == "untuned" else name), 0.0
    if name == "ppo":
        return train_ppo(scenario, seconds, seed)
    if name == "network":
        return train_network(scenario, seconds, seed)
    import sklearn.ensemble  # noqa: F401 (importing is not counted)

    start = from_middle("tactician") if name == "from-middle" else name
    return search(scenario, start, seconds * (CAUTION if SHARES[name] == 1 else 1) - FOREST_SECONDS, seed)


def measure(name, fight, options):
    scenario, games = mv.load_scenario(fight), GAMES.get(name, USUAL_GAMES)
    player, training = trained(name, scenario, SHARES.get(name, 0) * options.seconds, options.seed)
    if training and isinstance(player, mv.Policy):
        player.save(options.folder / f"{fight}.{name}.policy.json")
    even = mv.balance(scenario, player, OPPONENT, games=games, seed=FRESH_SEED, threads=1).to_dict()
    return even | {"training_seconds": training, "game_seconds": seconds_a_game(scenario, player, games // 4)}


def print_tables(results):
    """`results` is by player and then by fight."""
    fights = list(next(iter(results.values())))
    print(f"\n| Player | {' | '.join(f'`{each}`' for each in fights)} | Mean |")
    for name, row in results.items():
        factors = [each["factor"] for each in row.values()]
        print(f"| {name} | {' | '.join(f'{each:.2f}' for each in factors)} | {np.exp(np.log(factors).mean()):.2f} |")
    print("\n| Player | Training, CPU-s | A game, CPU-ms | Widest interval |")
    for name, row in results.items():
        times = [each["training_seconds"] for each in row.values()]
        game = 1000 * np.mean([each["game_seconds"] for each in row.values()])
        width = max((each["interval"][1] or np.inf) - each["interval"][0] for each in row.values())
        print(f"| {name} | {min(times):.1f} to {max(times):.1f} | {game:.1f} | {width:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for results and policies; what is there is not measured again")
    parser.add_argument("--players", nargs="+", default=PLAYERS, choices=PLAYERS)
    parser.add_argument("--fights", nargs="+", default=FIGHTS)
    parser.add_argument("--seconds", type=float, default=8, help="the tactician's CPU time for each fight")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    results = {name: {} for name in options.players}
    for name, row in results.items():
        for fight in options.fights:
            path = options.folder / f"{fight}.{name}.json"
            if not path.exists():
                path.write_text(json.dumps(measure(name, fight, options)))
            row[fight] = found = json.loads(path.read_text())
            print(f"{name} in {fight}: {found['factor']:.2f}, 95%: {found['interval']}", flush=True)
    print_tables(results)


if __name__ == "__main__":
    main()
