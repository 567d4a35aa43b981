"""What the State keeps of each unit for its abilities, in a fight that has any."""

from enum import auto
from typing import Annotated

from microvolve.compiler import Array, Enum, Int16, Record
from microvolve.engine.model.abilities import EFFECT_COUNT

MAX_SPORES = 9


class Phase(Enum):
    """How far a unit has come with an order, or a launched unit with its errand."""

    STARTING = auto()
    PAID = auto()  # for a spell
    TURNING = auto()  # before it changes form
    CHANGING = auto()
    MENDING = auto()
    ARMING = auto()  # a mine
    LURKING = auto()
    RISING = auto()
    RUNNING = auto()
    LEAVING = auto()  # an interceptor
    STRAFING = auto()
    PASSING = auto()
    WHEELING = auto()
    RETURNING = auto()
    DOCKED = auto()


class Powers(Record):
    fine_energy: int
    tick_phase: int
    detection_frame: int  # when, if it is hidden, it is next checked for detectors
    ticks_left: Annotated[Array[Int16], EFFECT_COUNT]  # by the number of the effect's bit; 0 if it lasts for good
    spore_ticks: Annotated[Array[Int16], MAX_SPORES]
    fine_irradiation: int  # the damage of each tick
    fine_plague: int
    irradiated_by: int
    pulsed_tick: int  # the tick in which a zone last hurt it
    spell_frame: int  # when it can next cast
    unlock_frame: int
    phase: Phase
    phase_until: int
    expiry_frame: int  # 0 for none
    cloak_on: bool  # it pays to be cloaked, and means to go on
    draining: bool  # it pays still
    fading_frame: int  # until when it pays
    cloaked_until: int
    covered_until: int
    webbed_until: int
    tended: bool  # an automatic mender has served it since its last turn
    look_frame: int  # when, as a mender on the move or holding its position, it next looks for a patient
    patient: int  # of a mender that holds its position; or the target of a mine or a scarab
    docked_frame: int  # when an interceptor aboard it was last mended
    boarded_frame: int
    unlaunched: int  # of its interceptors, those that have no slot yet
    drop_frame: int  # when it can next unload
