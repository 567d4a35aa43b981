"""What a replay says of each of the tactician's rules."""

REASONS = (
    "gathering on the arc that faces {subject}",
    "travelling to the goal",
    "attacking {subject} at {gap} px",
    "swinging round to fire at {subject} at {gap} px",
    "holding fire: pressed by {subject} at {gap} px",
    "kiting: reloading, {subject} at {gap} px",
    "pulling back: wounded and hunted, {subject} at {gap} px",
    "spreading out against splash, away from {subject}",
    "pressing in on {subject} at {gap} px",
    "running from {subject} at {gap} px, which it cannot hurt",
    "giving ground: reloading, {subject} at {gap} px",
    "ducking out of range: reloading, {subject} at {gap} px",
    "shaking off a pursuer: reloading, {subject} at {gap} px",
    "stopping: it is stuck",
    "getting out of a spell's area",
    "sidestepping the line of fire of {subject} at {gap} px",
    "scattering from {subject}, before a blast",
    "shooting {subject} at {gap} px before it goes off",
    "keeping away from an undetected enemy",
    "using an ability on {subject} at {gap} px: it is worth its energy",
    "using an ability to reveal an undetected enemy",
    "using an ability on {subject}, to gain energy",
    "using an ability to lay a mine before {subject} at {gap} px",
    "using an ability to repair {subject}",
    "deploying to fire at {subject} at {gap} px",
    "packing up: nothing to fire at",
    "closing on {subject} at {gap} px, to deploy",
    "coming up out of the ground",
    "escorting the army",
    "keeping out of reach of {subject} at {gap} px",
    "going to reveal an undetected enemy",
    "boarding {subject}",
    "hovering over {subject}, ready to lift it",
    "carrying its passengers towards {subject} at {gap} px",
    "letting its passengers out: nothing to fire at",
    "luring {subject} at {gap} px onto the mines",
    "going to its post",
    "holding its post",
    "hunting: no enemy in sight",
    "waiting for the army to catch up",
    "leaving: the raid is done",
)
GATHERING, TRAVELLING, ATTACKING, SWINGING, HOLDING_FIRE, KITING, PULLING_BACK, SPREADING, PRESSING = range(9)
RUNNING, GIVING_GROUND, DUCKING, SHAKING_OFF, UNSTICKING = range(9, 14)
LEAVING_SPELL, SIDESTEPPING, SCATTERING, SWEEPING, SHUNNING = range(14, 19)
CASTING, SCANNING, CONSUMING, LAYING, REPAIRING = range(19, 24)
DEPLOYING, PACKING, STALKING, RISING = range(24, 28)
ESCORTING, KEEPING_SAFE, REVEALING, BOARDING, HOVERING_OVER, CARRYING, UNLOADING = range(28, 35)
LURING, GOING_TO_POST, AT_POST, HUNTING, WAITING, LEAVING = range(35, len(REASONS))
