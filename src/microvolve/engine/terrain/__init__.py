"""The ground, behind a few queries: does this box fit, is this line clear, and where is the next waypoint."""
