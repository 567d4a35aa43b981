// The panel: the chosen unit's state and the rule that guides it, or else a legend.

/** Strings become text, never markup. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const ago = (count) => (count ? `${counted(count)} frame${count > 1 ? "s" : ""} ago` : "now");

function reasonOf(unit) {
  const { sample } = state;
  const [number, subject] = [unit.reason[sample], units[unit.subject[sample]]];
  const template = game.reasons[unit.player][number];
  if (template === undefined) return number === NOBODY ? "no rule: it acts by itself" : `rule ${number}`;
  const words = { subject: subject?.kind.name ?? "nobody", gap: subject ? unit.gap[sample] : "?" };
  return template.replace(/\{(subject|gap)\}/g, (_, name) => words[name]);
}

function factsOf(unit) {
  const [{ sample }, { kind }] = [state, unit];
  const [target, commanded] = [units[unit.target[sample]], units[unit.command_target[sample]]];
  const destination = destinationOf(unit);
  const command = [game.order_names[unit.command_order[sample]], commanded && nameOf(commanded), destination && `to ${destination.join(", ")}`];
  const given = unit.command_frame[sample] >= 0;
  return [
    ["Hit points", `${unit.hp[sample]} / ${kind.hp}`],
    kind.shields && ["Shields", `${unit.shields[sample]} / ${kind.shields}`],
    kind.weapons.length && ["Cooldown", unit.cooldown[sample] ? `${unit.cooldown[sample]} frames` : "loaded"],
    kind.weapons.length && ["Range", kind.weapons.map((weapon) => `${weapon.range} px ${weapon.against}`).join(", ")],
    ["Position", `${unit.x[sample]}, ${unit.y[sample]}, heading ${unit.heading[sample]}`],
    ["Doing", game.order_names[unit.order[sample]]],
    ["Target", target ? nameOf(target) : "none"],
    ["Command", given ? command.filter(Boolean).join(" ") : "none yet"],
    given && ["Given", ago(frames[sample] - unit.command_frame[sample])],
  ].filter(Boolean);
}

function showUnit() {
  const unit = state.chosen;
  byId("unit").hidden = !unit;
  byId("guide").hidden = Boolean(unit);
  if (!unit) return;
  const alive = isAlive(unit);
  const own = alive ? layers.filter((layer) => layer.player === unit.player) : [];
  const facts = [...(alive ? factsOf(unit) : []), ...own.flatMap((layer) => layer.facts?.(unit) ?? [])];
  byId("unit").className = SIDES[unit.player];
  byId("unit-name").textContent = nameOf(unit);
  byId("reason").textContent = alive ? reasonOf(unit) : `died on frame ${frames[unit.lifetime]}`;
  byId("facts").replaceChildren(...facts.flatMap(([label, value]) => [element("dt", label), element("dd", value)]));
  byId("details").replaceChildren(...own.flatMap((layer) => layer.details?.(unit) ?? []));
}

function showLegend() {
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [player, side] of SIDES.entries()) {
    const army = units.filter((unit) => unit.player === player);
    for (const kind of new Set(army.map((unit) => unit.kind))) {
      const [icon, shape, reach] = [svg("svg"), svg("polygon"), 1.5 * kind.radius];
      icon.setAttribute("viewBox", [-reach, -reach, 2 * reach, 2 * reach].join(" "));
      shape.setAttribute("points", kind.outline.join(" "));
      icon.append(shape);
      const entry = element("li", icon, `${kind.name} × ${army.filter((unit) => unit.kind === kind).length}`);
      entry.className = side;
      byId("legend").append(entry);
    }
  }
}
