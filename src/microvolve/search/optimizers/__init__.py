"""The ask/tell optimisers, and how each is sized to a budget."""
