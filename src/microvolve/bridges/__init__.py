"""Ways out of the simulator: the real game, other bots, and reinforcement learning."""
