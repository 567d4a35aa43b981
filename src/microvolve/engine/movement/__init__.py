"""How units steer, walk, fly and get past each other. Start at `ground.py`."""
