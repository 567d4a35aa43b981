"""A small neural network that chooses each unit's action from the observations of the learning environments."""
