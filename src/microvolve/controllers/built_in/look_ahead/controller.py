"""The look-ahead player's portfolio, and the making of its memory."""

import numpy as np

from microvolve.compiler import linkable, plain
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


def _fill_parameters(bot: Bot, policy: Policy) -> None:
    """For every slot. A script reads its shared values from its leader's, who may be dead or hidden when it begins."""
    parameters = plain(bot.parameters)
    for name, value in policy.parameters.items():
        parameters.view(policy.controller.record_types[0].dtype)[name] = value


def make_plan(equipment: Equipment) -> Plan:
    plan, policies = Plan(), [Policy(each) for each in PORTFOLIO]
    link_game(plan.game, equipment.model)
    width = max(each.width for each in PORTFOLIO)
    plan.values = linkable(
        np.vstack([np.pad(values_of(each), ((0, 0), (0, width - each.controller.width))) for each in policies])
    )
    plan.first_reasons = linkable(np.cumsum([0, *(len(each.all_reasons) for each in PORTFOLIO)], dtype=np.int64))
    plan.trial = linkable(np.zeros(equipment.slots, np.int64))
    plan.likeness = linkable(np.zeros(len(PORTFOLIO)))
    plan.advisers, plan.shadows, plan.friends, plan.enemies = (Bot.many(len(PORTFOLIO)) for _ in range(4))
    for bots in (plan.advisers, plan.shadows, plan.friends, plan.enemies):
        for row, (bot, policy) in enumerate(zip(bots, policies, strict=True)):
            equip(bot, policy.controller, *equipment)
            instruct(bot, policy, [])
            bot.first_row, bot.places = row, linkable(np.zeros(len(equipment.model.types), np.int64))
            _fill_parameters(bot, policy)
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
