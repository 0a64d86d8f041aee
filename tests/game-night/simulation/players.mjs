import { engine } from "./witness.mjs";

/**
 * What somebody at the table might try next, and the unit whose owner sends it (none for the GM's own commands). A
 * `favourite` type of command is chosen three times as often as another.
 */
export function nextCommand(battle, random, favourite) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const chance = random();
  const anyone = pick(battle.units);
  if (chance < 0.03) return { command: { type: "undo" } };
  if (chance < 0.05) return { command: { type: "redo" } };

  const fallen = battle.units.filter(({ status }) => status === "gone");
  const at = pick(battle.units.filter((unit) => unit.at !== null))?.at;
  if (chance < 0.12 && fallen.length > 0 && at)
    return { command: { type: "place", unit: pick(fallen).id, at, override: true } };
  if (chance < 0.07 && at && anyone.at) return { command: { type: "place", unit: anyone.id, at } };

  const unit = (chance < 0.95 && pick(engine.summarize(battle).awaiting)) || anyone.id;
  const offers = engine.choices(battle, unit);
  const legal = offers.filter(({ verdict }) => verdict.ok);
  const pool = (legal.length > 0 && random() < 0.95 ? legal : offers).map(({ command }) => command);
  // By kind first, or the hundreds of targets would crowd out everything else.
  const kinds = [...new Set(pool.map(({ type }) => type))];
  const kind = pick(kinds.includes(favourite) ? [...kinds, favourite, favourite] : kinds);
  const command = pick(pool.filter(({ type }) => type === kind)) ?? { type: "endTurn", unit };
  return { command, unit: kind === "approve" ? undefined : unit };
}
