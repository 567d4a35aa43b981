"""SMAX's speed, in Brood War frames per CPU-second, as JSON. It needs only `jaxmarl`, and `speed` runs it.

Both sides attack the closest enemy, computed from the state. Finished fights restart at once, compilation
is left out, and the best of several batch sizes counts.
"""

import contextlib
import json
import os
import sys
import time

# The second flag makes SMAX up to four times faster.
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false --xla_cpu_experimental_ynn_fusion_type="

with contextlib.redirect_stdout(sys.stderr):
    import jax
    import jax.numpy as jnp
    from jaxmarl.environments.smax.smax_env import SMAX, Scenario

FRAMES_A_STEP = 0.5 / 0.042
STEPS = 100
SECONDS = 1.0
MARINE, STALKER, ZEALOT = 0, 2, 3
FIGHTS = {  # types, and the batch sizes to try
    "5 v 6": ([MARINE] * 5, [MARINE] * 6, (64, 256)),
    "5 v 25": ([STALKER] * 5, [ZEALOT] * 25, (16, 64)),
    "27 v 30": ([MARINE] * 27, [MARINE] * 30, (8, 16)),
}


def attack_closest(game, state):
    offsets = state.unit_positions[None] - state.unit_positions[:, None]
    hostile = (state.unit_teams[None] != state.unit_teams[:, None]) & state.unit_alive[None]
    squared = jnp.where(hostile, (offsets**2).sum(axis=-1), jnp.inf)
    closest, everyone = squared.argmin(axis=1), jnp.arange(game.num_agents)
    distance = jnp.sqrt(squared[everyone, closest])
    in_range = distance < game.unit_type_attack_ranges[state.unit_types]
    number = jnp.where(everyone < game.num_allies, closest - game.num_allies, game.num_allies - 1 - closest)
    moves = jnp.where(in_range[:, None], 0.0, offsets[everyone, closest] / jnp.maximum(distance, 1e-6)[:, None])
    return moves, jnp.where(in_range, number + game.num_movement_actions, 0)


def frames_a_second(game, batch, observe):
    starts = jax.vmap(game.reset)(jax.random.split(jax.random.PRNGKey(0), batch))[1]

    def step(key, state, start):
        observations, state, *_ = game.step_env_no_decode(key, state, attack_closest(game, state))
        finished = state.done
        state = jax.tree.map(lambda fresh, old: jnp.where(finished, fresh, old), start, state)
        return state, finished, [observations[agent] for agent in game.agents] if observe else []

    @jax.jit
    def run(key, states):
        def advance(carried, key):
            states, finished, observations = jax.vmap(step)(jax.random.split(key, batch), carried[0], starts)
            return (states, observations), (finished.sum(), sum(each.sum() for each in observations))

        blank = jax.eval_shape(jax.vmap(step), jax.random.split(key, batch), states, starts)[2]
        first = states, [jnp.zeros(each.shape, each.dtype) for each in blank]
        return jax.lax.scan(advance, first, jax.random.split(key, STEPS))

    (states, _), (finished, _) = jax.block_until_ready(run(jax.random.PRNGKey(1), starts))
    assert finished.sum() >= batch, "the fights do not end"
    calls, started = 0, time.process_time()
    while time.process_time() - started < SECONDS:
        (states, _), _ = jax.block_until_ready(run(jax.random.PRNGKey(calls), states))
        calls += 1
    return calls * STEPS * batch * FRAMES_A_STEP / (time.process_time() - started)


def main():
    speeds = {}
    for name, (ours, theirs, batches) in FIGHTS.items():
        game = SMAX(scenario=Scenario(jnp.array(ours + theirs, jnp.uint8), len(ours), len(theirs), False, False))
        speeds[name] = {
            label: max(frames_a_second(game, batch, observe) for batch in batches)
            for label, observe in (("world step", False), ("with observations", True))
        }
    print(json.dumps(speeds))


if __name__ == "__main__":
    main()
