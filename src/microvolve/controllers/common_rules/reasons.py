"""What a replay says of the common rules. These come after a controller's own reasons."""

COMMON_REASONS = (
    "using an ability",
    "using an ability on {subject} at {gap} px",
    "changing back: the reason for its form has passed",
    "closing on {subject} at {gap} px, to burrow",
    "following the army",
    "searching: no enemy in sight",
    "going to {subject} at {gap} px to be recharged",
)
USING, USING_ON, CHANGING_BACK, STALKING, FOLLOWING, SEARCHING, RECHARGING = range(len(COMMON_REASONS))
