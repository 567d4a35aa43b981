"""Tune a controller with Optuna. Any optimiser can do the same: `mv.Evaluator` takes vectors and returns fitness."""

import argparse

import optuna

import microvolve as mv

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scenario", nargs="?", default="vultures-vs-zealots")
parser.add_argument("--controller", default="kite")
parser.add_argument("--rounds", type=int, default=25)
parser.add_argument("--trials", type=int, default=8, help="in each round, played side by side")
parser.add_argument("--games", type=int, default=16, help="for each trial")
parser.add_argument("--out", default="tuned.json")
options = parser.parse_args()

optuna.logging.set_verbosity(optuna.logging.WARNING)
study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0, constant_liar=True))
with mv.Evaluator(options.scenario, options.controller) as evaluate:
    ranges = {
        name: optuna.distributions.FloatDistribution(low, high)
        for name, (low, high) in zip(evaluate.names, evaluate.bounds, strict=True)
    }
    for _ in range(options.rounds):
        trials = [study.ask(ranges) for _ in range(options.trials)]
        vectors = [[trial.params[name] for name in evaluate.names] for trial in trials]
        for trial, fitness in zip(trials, evaluate(vectors, games=options.games, seed=0), strict=True):
            study.tell(trial, fitness)
    policy = evaluate.policy([study.best_params[name] for name in evaluate.names])

policy.save(options.out)
for label, player in (("before", options.controller), ("after", policy)):
    result = mv.fight(options.scenario, player, games=10 * options.games, seed=1)
    print(f"{label}: fitness {result.fitness:,.0f} and {result.win_rate:.0%} won, on fresh games")
