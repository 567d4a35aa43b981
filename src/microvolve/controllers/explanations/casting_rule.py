"""In words, the casting rule that ECSL and the Bayesian controller share."""

from microvolve.controllers.explanations.definition import Rule, Section

CASTING = Section(
    "Spells",
    [
        Rule(
            "Cast",
            "Cast the spell that takes or saves the most health for each point of energy, if that is at least "
            "{cast_worth}. At 0 this rule is off, and spells are cast as the scripts cast them.",
            "Harm to a friend counts {cast_friendly_fire} times.",
            "Look for targets up to {cast_reach} px beyond the spell's range.",
            "Aim at where they will be in {cast_lead} frames.",
        )
    ],
)
