// The chosen unit: what it is doing and why, or how it died.

const ago = (count) => (count ? `${counted(count)} frame${count > 1 ? "s" : ""} ago` : "on this frame");
let inspected = null; // what the panel shows, so that it is not built again

function worded(template, subject, gap) {
  const words = { subject: subject?.kind.name ?? "nobody", gap: subject ? gap : "?" };
  return template.replace(/\{(subject|gap)\}/g, (_, name) => words[name]);
}

/** The controller's own words, or null if it has named no rule. */
function ruleTemplate(unit) {
  const number = unit.read("reason");
  return unit.game.rules[unit.player][number] ?? (number === NOBODY ? null : `rule ${number}`);
}

/** What is true now. See `reasons.py`. */
function reasonOf(unit) {
  const template = replay.activities[unit.read("activity")] ?? ruleTemplate(unit) ?? "no rule: it acts by itself";
  return worded(template, unit.named("about"), unit.read("gap"));
}

/** A rule that no longer holds is told without its distance. */
function lastRuleOf(unit) {
  const template = ruleTemplate(unit)?.replace(/,? at \{gap\} px/, "");
  return template ? worded(template, unit.named("subject"), "?") : "none";
}

function weaponText({ name, damage, hits, damage_type: type }) {
  return `${name ? `${name}, ` : ""}${hits > 1 ? `${hits} × ` : ""}${damage} ${type}`;
}

function linkTo(unit) {
  const button = element("button", { className: `link ${SIDES[unit.player]}` }, unit.name);
  on(button, "click", () => goTo(unit));
  return button;
}

function livingFacts(unit) {
  const { kind, destination, game } = unit;
  const [target, cooldown, given] = [unit.named("target"), unit.read("cooldown"), unit.read("command_frame")];
  const command = [replay.order_names[unit.read("command_order")], unit.named("command_target")?.name, destination && `to ${destination.join(", ")}`];
  const weapons = Object.entries(kind.weapons);
  return [
    unit.read("activity") && ["Last rule", lastRuleOf(unit)],
    ["Hit points", `${unit.read("hp")} / ${kind.hp}`],
    kind.shields && ["Shields", `${unit.read("shields")} / ${kind.shields}`],
    weapons.length && ["Cooldown", cooldown ? `${cooldown} frames` : "loaded"],
    weapons.length && ["Range", weapons.map(([against, weapon]) => `${weapon.range} px ${against}`).join(", ")],
    ["Position", `${unit.read("x")}, ${unit.read("y")}, heading ${unit.read("heading")}`],
    ["Order", replay.order_names[unit.read("order")]],
    ["Target", target ? linkTo(target) : "none"],
    ["Command", given >= 0 ? command.filter(Boolean).join(" ") : "none yet"],
    given >= 0 && ["Given", ago(game.frame - given)],
  ];
}

function deathFacts(unit) {
  const { killer } = unit;
  const weapon = killer?.weaponAgainst(unit);
  return [
    killer && ["Killed by", linkTo(killer)],
    weapon && ["With", weaponText(weapon)],
    ["Last rule", lastRuleOf(unit)],
    unit.read("activity") && ["Last doing", reasonOf(unit)],
  ];
}

function headlineOf(unit) {
  if (unit.alive) return reasonOf(unit);
  if (!unit.dead) return `not here until frame ${unit.game.frames[unit.born]}`;
  return `${unit.killer ? `killed by ${unit.killer.name}` : "died"} on frame ${unit.deathFrame}`;
}

function showUnit() {
  const unit = state.chosen;
  if (inspected?.unit === unit && inspected.sample === unit?.game.sample) return;
  if (inspected?.unit !== unit) byId("panel").scrollTop = 0;
  inspected = { unit, sample: unit?.game.sample };
  [byId("unit").hidden, byId("hint").hidden] = [!unit, Boolean(unit)];
  if (!unit) return;
  const layers = unit.alive ? unit.game.layers.filter((layer) => layer.player === unit.player) : [];
  const own = unit.alive ? livingFacts(unit) : unit.dead ? deathFacts(unit) : [];
  const facts = [...own.filter(Boolean), ...layers.flatMap((layer) => layer.facts?.(unit) ?? [])];
  byId("unit").className = SIDES[unit.player];
  byId("unit-name").textContent = unit.name;
  byId("reason").textContent = headlineOf(unit);
  byId("facts").replaceChildren(...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
  byId("details").replaceChildren(...layers.flatMap((layer) => layer.details?.(unit) ?? []));
}
