// The chosen unit: what it is doing and why, or how it died.

const ago = (count) => (count ? `${counted(count)} frame${count > 1 ? "s" : ""} ago` : "on this frame");
const FINE = 256;
let inspected = null; // what the panel shows, so that it is not built again

function worded(unit, template, subject, gap) {
  const words = { subject: subject?.kind.name ?? "nobody", gap: subject ? gap : "?" };
  const ability = abilityName(unit.read("rule_ability")) ?? "an ability";
  return template.replace(/\{(subject|gap)\}|an ability/g, (_, name) => (name ? words[name] : ability));
}

/** The controller's own words, or null if it has named no rule. */
function ruleTemplate(unit) {
  const number = unit.read("reason");
  return unit.game.rules[unit.player][number] ?? (number === NOBODY ? null : `rule ${number}`);
}

/** What is true now. See `reasons.py`. */
function reasonOf(unit) {
  const template = replay.activities[unit.read("activity")] ?? ruleTemplate(unit) ?? "no rule: it acts by itself";
  return worded(unit, template, unit.named("about"), unit.read("gap"));
}

/** A rule that no longer holds is told without its distance. */
function lastRuleOf(unit) {
  const template = ruleTemplate(unit)?.replace(/,? at \{gap\} px/, "");
  return template ? worded(unit, template, unit.named("subject"), "?") : "none";
}

function weaponText({ name, damage, hits, damage_type: type }) {
  return `${name ? `${name}, ` : ""}${hits > 1 ? `${hits} × ` : ""}${damage} ${type}`;
}

function linkTo(unit) {
  const button = element("button", { className: `link ${SIDES[unit.player]}` }, unit.name);
  on(button, "click", () => goTo(unit));
  return button;
}

/** Of its order or, with the prefix `command_`, its last command. */
function orderText(unit, prefix) {
  const [order, ability] = [replay.order_names[unit.read(`${prefix}order`)], abilityName(unit.read(`${prefix}ability`))];
  return ["use", "revert"].includes(order) && ability ? `${order} ${ability}` : order;
}

function livingFacts(unit) {
  const { kind, destination, game } = unit;
  const [target, cooldown, given] = [unit.named("target"), unit.read("cooldown"), unit.read("command_frame")];
  const [passengers, matrix] = [passengersOf(unit), Math.ceil(unit.read("fine_matrix") / FINE)];
  const command = [orderText(unit, "command_"), unit.named("command_target")?.name, destination && `to ${destination.join(", ")}`];
  const weapons = Object.entries(kind.weapons);
  return [
    unit.read("activity") && ["Last rule", lastRuleOf(unit)],
    ["Hit points", `${unit.read("hp")} / ${kind.hp}`],
    kind.shields && ["Shields", `${unit.read("shields")} / ${kind.shields}`],
    kind.energy && ["Energy", `${unit.read("energy")} / ${kind.energy}`],
    kind.ammo && ["Ammunition", `${unit.read("ammo")} / ${kind.ammo}`],
    unit.status && ["Status", Object.keys(STATUS).filter((name) => name !== "faint" && has(unit, name)).join(", ").replaceAll("-", " ")],
    matrix && ["Matrix", `${matrix} left`],
    unit.read("spores") && ["Acid spores", unit.read("spores")],
    !has(unit, "carried") && !(unit.read("seen") && unit.read("detected")) && ["To its enemy", unit.read("seen") ? "undetected" : "out of sight"],
    passengers.length && ["Passengers", element("span", { className: "links" }, ...passengers.map(linkTo))],
    unit.named("carrier") && [kind.launched ? "Sent by" : "Inside", linkTo(unit.named("carrier"))],
    weapons.length && ["Cooldown", cooldown ? `${cooldown} frames` : "loaded"],
    weapons.length && ["Range", weapons.map(([against, weapon]) => `${weapon.range} px ${against}`).join(", ")],
    ["Position", `${unit.read("x")}, ${unit.read("y")}, heading ${unit.read("heading")}`],
    ["Order", orderText(unit, "")],
    ["Target", target ? linkTo(target) : "none"],
    ["Command", given >= 0 ? command.filter(Boolean).join(" ") : "none yet"],
    given >= 0 && ["Given", ago(game.frame - given)],
  ];
}

/** A spell of the killer's that could still kill, or else its weapon. */
function meansOf(killer, unit) {
  if (has(unit, "carried")) return `the loss of ${unit.named("carrier").name}`;
  const spell = unit.game.casts.findLast(({ ability, caster, target, land_frame: landed }) => {
    const [{ kills_for: frames }, since] = [abilities[ability], unit.deathFrame - landed];
    const aimed = [NOBODY, unit.slot].includes(target) || frames > 0;
    return caster === killer.slot && aimed && frames !== null && since >= 0 && since < frames + 2 * unit.game.stride;
  });
  const weapon = kinds[killer.read("type", clamp(unit.end - 1, killer.born, killer.end - 1))].weapons[unit.kind.flyer ? "air" : "ground"];
  return spell ? abilities[spell.ability].name : weapon && weaponText(weapon);
}

function deathFacts(unit) {
  const { killer } = unit;
  const [means, sender] = killer ? [meansOf(killer, unit), killer.kind.launched && killer.named("carrier")] : [];
  return [
    killer && ["Killed by", linkTo(killer)],
    sender && ["Sent by", linkTo(sender)],
    means && ["With", means],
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
