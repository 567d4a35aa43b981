"""The tactician's two programs. They live in separate modules, so that each is compiled and cached apart."""

from microvolve.controllers.built_in.tactician.reasons import REASONS
from microvolve.controllers.built_in.tactician.special.stage import run_special_rules
from microvolve.controllers.built_in.tactician.squad import decide
from microvolve.controllers.built_in.tactician.upgrading import upgrade
from microvolve.controllers.definition import Controller

TACTICIAN = Controller(
    "tactician",
    "Gathers, focuses fire, kites, casts, dodges and holds ground, for any unit",
    decide,
    REASONS,
    rules=run_special_rules,
    rules_needs="walls|heights|objective",
    upgrade=upgrade,
)
