"""The tactician's rules for abilities, transports, fog, terrain and objectives. Start at `stage.py`.

They are a compiled program of their own, which runs before the main one, and only in a fight that has a use for it.
A unit that they take charge of on a frame is closed to the main program's commands on that frame.
"""
