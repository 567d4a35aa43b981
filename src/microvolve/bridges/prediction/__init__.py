"""Who wins from here? A moment of a real game, played out several times in the simulator."""
