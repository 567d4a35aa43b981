"""Environments for reinforcement learning. `docs/reinforcement-learning.md` describes them."""
