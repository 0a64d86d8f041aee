import { isRecord, read, readList, readText } from "../../../systems/read";
import { fightWith } from "../../fights";
import { aimedUse, allow, charge, occasionOf, type Attempt } from "../gate";
import { call, unheard, type Link } from "./link";

/** The spell whose first attack has been charged. Its other rays belong to the same casting. */
let casting = "";

function attemptOf(activity: unknown, again: () => unknown): Attempt {
  return { item: read(activity, "item"), part: readText(activity, "id"), again };
}

function allowAttack(config: unknown, attackMode?: string): boolean {
  const activity = read(config, "subject");
  const attempt = attemptOf(activity, () => call(activity, "rollAttack", attackMode ? { attackMode } : {}));
  const paid = casting !== "" && casting === occasionOf(attempt.item);
  return allow({ ...attempt, paid, distant: attackMode ? /thrown|ranged/.test(attackMode) : undefined });
}

/** Sets the roll dialog to the mode that the button chose, where the system would repeat the last one. */
function presetMode(config: unknown): void {
  const item = read(config, "subject.item");
  const kind = aimedUse(item)?.kind;
  if (!kind || !isRecord(config)) return;
  const fits = (mode: string): boolean => mode !== "" && /thrown|ranged/.test(mode) === (kind !== "melee");
  const modes = readList(item, "system.attackModes").map((mode) => readText(mode, "value"));
  const attackMode = [readText(config, "attackMode"), ...modes].find(fits);
  if (attackMode)
    for (const options of [config, read(config, "rolls.0.options")]) Object.assign(options ?? {}, { attackMode });
}

/** dnd5e ends a drag on the square before an enemy. In a battle the rules decide what stands in a unit's way. */
export function unblockDrags(): void {
  Hooks.on("dnd5e.determineOccupiedGridSpaceBlocking", (_space, token, _options, found) => {
    if (found.size > 0 && fightWith(token.document)) found.clear();
  });
}

export const dnd5eLink: Link = {
  listen(isLive) {
    Hooks.on("dnd5e.preUseActivity", (activity) => {
      casting = "";
      return !isLive() || allow(attemptOf(activity, () => call(activity, "use")));
    });
    // An attack is charged as it is rolled, since its dialog comes after this and can still be cancelled.
    Hooks.on("dnd5e.postUseActivity", (activity) => {
      if (read(activity, "type") !== "attack") charge(read(activity, "item"));
      return true;
    });
    // The chat card's Attack button starts here.
    Hooks.on("dnd5e.preRollAttack", (config) => {
      presetMode(config);
      return !isLive() || allowAttack(config);
    });
    // Only now is it known whether a dagger is thrown. There are no rolls if the dialog was cancelled.
    Hooks.on("dnd5e.postAttackRollConfiguration", (rolls, config) => {
      return !read(rolls, "0") || !isLive() || allowAttack(config, readText(rolls, "0.options.attackMode"));
    });
    Hooks.on("dnd5e.rollAttack", (_rolls, data) => {
      const item = read(data, "subject.item");
      casting = read(item, "type") === "spell" ? occasionOf(item) : "";
      charge(item);
      return true;
    });
  },

  roll(item, { part }) {
    const activities = read(item, "system.activities");
    // An item without activities only shows its card, and no hook tells of that.
    if (!read(activities, "size")) return unheard(call(item, "use"));
    // The targets are chosen, and a template means nothing on a board that is not to scale.
    return call((part && call(activities, "get", part)) || item, "use", { create: { measuredTemplate: false } });
  },
};
