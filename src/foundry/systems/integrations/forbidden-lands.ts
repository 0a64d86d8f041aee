import { read, readEntries } from "../../../systems/read";
import type { Attempt } from "../roll-guard";
import { call, innateAttack, withoutHook, wrapRoll, type Integration } from "./integration";

/** Reads the attempt from the arguments of a sheet method. Undefined unless it is an attack or a spell. */
type AttemptReader = (actor: unknown, args: unknown[]) => Omit<Attempt, "again"> | undefined;

/** The close combat buttons of a character's sheet. `melee` is an attack on a grappled enemy. */
const SLOW_ACTIONS: readonly unknown[] = ["unarmed", "grapple"];
const FAST_ACTIONS: readonly unknown[] = ["shove", "disarm", "melee"];

const itemOf = (actor: unknown, id: unknown): unknown => call(read(actor, "items"), "get", id);
const isMonster = (actor: unknown): boolean => read(actor, "type") === "monster";

const itemAttempt: AttemptReader = (actor, [id]) => ({ item: itemOf(actor, id) });

/** The players track fast actions themselves, so only their reach is judged. */
const actionAttempt: AttemptReader = (actor, [action, id]) => {
  const paid = FAST_ACTIONS.includes(action);
  if (!paid && !SLOW_ACTIONS.includes(action)) return undefined;
  return { item: itemOf(actor, id) ?? innateAttack(actor, "unarmed"), paid };
};

/** The sheet hands a weapon on to `rollGear`, where it is judged. */
const monsterAttempt: AttemptReader = (actor, [id]) => {
  const item = itemOf(actor, id);
  return read(item, "type") === "monsterAttack" ? { item } : undefined;
};

const SHEET_ROLLS: Readonly<Record<string, Readonly<Record<string, AttemptReader>>>> = {
  character: { rollGear: itemAttempt, rollSpell: itemAttempt, rollAction: actionAttempt },
  monster: { rollGear: itemAttempt, rollSpecificAttack: monsterAttempt },
};

/** The system exposes its sheet classes only by registering them. */
function sheetPathOf(type: string): string {
  const path = `CONFIG.Actor.sheetClasses.${type}`;
  const [id] = readEntries(globalThis, path).find(([key]) => key.startsWith("forbidden-lands.")) ?? [];
  if (!id) throw new TypeError(`The game system has no sheet for a ${type}`);
  return `${path}["${id}"].cls.prototype`;
}

/** The sheet offers no roll for a weapon that is not equipped, and throws on one that is broken. */
const isUsable = (item: unknown): boolean =>
  read(item, "type") !== "weapon" || (read(item, "state") === "equipped" && !read(item, "isBroken"));

function startRoll(item: unknown): unknown {
  const [actor, id, type] = [read(item, "actor"), read(item, "id"), read(item, "type")];
  const sheet = read(actor, "sheet");
  if (id === "unarmed") return call(sheet, "rollAction", "unarmed");
  if (type === "weapon") return call(sheet, "rollGear", id);
  if (type === "monsterAttack" && isMonster(actor)) return call(sheet, "rollSpecificAttack", id);
  // Casting reads Willpower, which a monster does not have.
  if (type === "spell" && !isMonster(actor)) return call(sheet, "rollSpell", id);
  return withoutHook(call(item, "sendToChat"));
}

/** The system's dialog throws when it is closed. */
function ignoreCancellation(error: unknown): void {
  if (read(error, "message") !== "Roll cancelled") throw error;
}

export const forbiddenLandsIntegration: Integration = {
  listen(guard) {
    for (const [type, methods] of Object.entries(SHEET_ROLLS)) {
      for (const [method, attemptOf] of Object.entries(methods)) {
        wrapRoll(guard, `${sheetPathOf(type)}.${method}`, ({ self, args, proceed, again }) => {
          const attempt = attemptOf(read(self, "actor"), args);
          const retry = (): unknown => Promise.resolve(again()).catch(ignoreCancellation);
          return attempt ? guard.aroundRoll({ ...attempt, again: retry }, proceed) : proceed();
        });
      }
    }
  },

  itemsOf(actor) {
    const unarmed = read(actor, "type") === "character" ? [innateAttack(actor, "unarmed")] : [];
    return [...actor.items.filter(isUsable), ...unarmed];
  },

  roll: (item) => Promise.resolve(startRoll(item)).catch(ignoreCancellation),
};
