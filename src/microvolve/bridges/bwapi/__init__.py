"""A client for BWAPI 4.4. `docs/real-game.md` says how to set the game up."""
