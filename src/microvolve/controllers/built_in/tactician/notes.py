"""What the tactician notes about each unit, its own or the enemy's."""

from microvolve.compiler import Record


class Notes(Record):
    chosen_frame: int  # when it chose the target of its next attack, plus one; 0 if it has not
    target: int
    swing_frame: int
    pledge_until: int
    stuck_frames: int  # for how long it has stood at this place, though told to move, or loaded and told to attack
    stuck_x: int
    stuck_y: int
    stuck_heading: int
    stuck_order: int
    # Only the special rules write the rest.
    busy_until: int  # it is left to carry out its last command until then
    change_frame: int  # when it last boarded a transport
    needed_frame: int  # when it last had a reason to stay sieged, burrowed or sheltered
    post_x: int  # 0 if it has no post
    post_y: int
    progress_frame: int  # when it last fired, or came a good way from where it was
    progress_x: int
    progress_y: int
    detour: int  # of an enemy: how many px further away it counts as, in the choice of targets
    unreachable_until: int  # of an enemy
    hidden_until: int  # of an enemy: it is thought to lurk where it was last glimpsed
    swept_until: int  # of a mine: a unit has been told to shoot it
