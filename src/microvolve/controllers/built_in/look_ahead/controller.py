"""The look-ahead player's portfolio, and the making of its memory."""

import numpy as np

from microvolve.compiler import linkable
from microvolve.controllers.bot import Bot, Equipment, equip, instruct
from microvolve.controllers.built_in.look_ahead.control import decide
from microvolve.controllers.built_in.look_ahead.memory import Plan
from microvolve.controllers.definition import Controller
from microvolve.controllers.players import values_of
from microvolve.controllers.policy import Policy
from microvolve.controllers.registry import built_in_controller
from microvolve.engine.state.game import link_game

PORTFOLIO = tuple(map(built_in_controller, ("tactician", "no-overkill", "attack-closest", "kite", "advance")))
REASONS = tuple(f"as {each.name}, {reason}" for each in PORTFOLIO for reason in each.all_reasons)


def make_plan(equipment: Equipment) -> Plan:
    plan, policies = Plan(), [Policy(each) for each in PORTFOLIO]
    link_game(plan.game, equipment.model)
    width = max(each.width for each in PORTFOLIO)
    plan.values = linkable(
        np.vstack([np.pad(values_of(each), ((0, 0), (0, width - each.controller.width))) for each in policies])
    )
    plan.first_reasons = linkable(np.cumsum([0, *(len(each.all_reasons) for each in PORTFOLIO)], dtype=np.int64))
    plan.trial = linkable(np.zeros(equipment.slots, np.int64))
    plan.advisers, plan.friends, plan.enemies = (Bot.many(len(PORTFOLIO)) for _ in range(3))
    for bots in (plan.advisers, plan.friends, plan.enemies):
        for row, (bot, policy) in enumerate(zip(bots, policies, strict=True)):
            equip(bot, policy.controller, *equipment)
            instruct(bot, policy, [])
            bot.first_row, bot.places = row, linkable(np.zeros(len(equipment.model.types), np.int64))
    return plan


LOOK_AHEAD = Controller(
    "look-ahead",
    "Plays the fight ahead to choose a script for each unit: Portfolio Greedy Search",
    decide,
    REASONS,
    rules_needs=PORTFOLIO[0].rules_needs,
    make_plan=make_plan,
    delegates=PORTFOLIO,
)
