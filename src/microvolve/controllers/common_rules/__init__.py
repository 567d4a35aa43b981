"""The rules by which every built-in player uses abilities and meets fog: those of the recordings' scripts.

They are a compiled program of their own, which runs before the controller in a fight that needs them. A unit that
they take charge of on a frame is closed to the controller's commands on that frame. Start at `stage.py`.
"""
