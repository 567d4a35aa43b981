from microvolve.controllers.definition import Controller
from microvolve.controllers.scripts import REASONS, kite

TACTICIAN = Controller("tactician", "Under construction", kite, REASONS)
