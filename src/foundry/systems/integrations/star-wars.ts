import { read, readList, readNumber, readText } from "../../../systems/read";
import type { TurnKeeper } from "../../combat/plugins";
import { t } from "../../core/module";
import type { RollGuard } from "../roll-guard";
import { call, methodOf, withoutHook, wrapMethod, wrapRoll, type Integration } from "./integration";

// Each tracker row is a slot that any unit of its side can claim, whichever token rolled it.

/** With the system's setting for generic slots off, it uses Foundry's own tracker. */
const usesSlots = (): boolean => "claimSlot" in CONFIG.Combat.documentClass.prototype;

function holderOf(combat: Combat): string | null {
  const claimant = readText(combat, `flags.starwarsffg.combatClaims.${combat.round}.${combat.combatant?.id}`);
  return combat.combatants.get(claimant)?.tokenId ?? null;
}

/** The token's row, if the current slot is its side's. */
function claimantFor(combat: Combat, tokenId: string): Combatant | undefined {
  const side = read(combat.combatant, "disposition");
  return combat.combatants.find((row) => row.tokenId === tokenId && read(row, "disposition") === side);
}

const keeper: TurnKeeper = {
  holderOf,

  async passTurn(combat, { from, to, isUndo }) {
    if (to === null) {
      await (isUndo ? call(combat, "unclaimSlot", combat.round, combat.combatant?.id) : combat.nextTurn());
      return;
    }
    if (isUndo && from === null) await combat.previousTurn();
    const claimant = holderOf(combat) !== to && claimantFor(combat, to);
    if (claimant) await call(combat, "claimSlot", combat.round, combat.combatant?.id, claimant.id);
  },
};

const diceHelpers = (): unknown => read(game, "ffg.DiceHelpers");

/**
 * Rolls as the sheet does. `rollItem` uses the world's actor, so it would roll a wounded minion group at full strength.
 * The sheet's roll reads the weapon from the row three levels above the clicked element, which is faked here.
 */
function rollAsSheet(item: unknown): unknown {
  const row = document.createElement("li");
  row.className = "item";
  Object.assign(row.dataset, { itemId: readText(item, "id"), ability: readText(item, "system.skill.value") });
  const nest = (parent: HTMLElement): HTMLElement => parent.appendChild(document.createElement("div"));
  return call(diceHelpers(), "rollSkill", read(item, "actor.sheet"), { target: nest(nest(nest(row))) }, null);
}

/** The gunner: among the crew whose role uses the weapon's skill, the user's character, or else the first. */
function gunnerFor(weapon: unknown): unknown {
  const roles = readList({ roles: call(game.settings, "get", "starwarsffg", "arrayCrewRoles") }, "roles")
    .filter((role) => read(role, "role_skill") === read(weapon, "system.skill.value"))
    .map((role) => read(role, "role_name"));
  const crew = readList(weapon, "actor.flags.starwarsffg.crew");
  const gunners = crew.filter((member) => roles.includes(read(member, "role")));
  return gunners.find((member) => read(member, "actor_id") === game.user.character?.id) ?? gunners[0];
}

/** Repeats the sheet's context menu action, which cannot be called. The pool's `value` is the committed dice. */
async function rollForcePower(power: unknown): Promise<unknown> {
  const dice = (field: string): number => readNumber(power, `actor.system.stats.forcePool.${field}`);
  const force = dice("max") - dice("value");
  if (!(force > 0)) return ui.notifications?.info(game.i18n.localize("SWFFG.Roll.ForcePowers.NoDice"));
  const pool: unknown = Reflect.construct(methodOf(globalThis, "DicePoolFFG"), [{ force }]);
  const name = readText(power, "name");
  const title = `${game.i18n.localize("SWFFG.Rolling")} ${name}`;
  const sheetData = await call(read(power, "actor.sheet"), "getData");
  return call(diceHelpers(), "displayRollDialog", sheetData, pool, title, name, power);
}

/** All item rolls open one dialog, which returns at once with no result. So the charge is sent from `toMessage`. */
function guardRolls(guard: RollGuard): void {
  wrapRoll(guard, "game.ffg.DiceHelpers.displayRollDialog", ({ args, proceed, again }) =>
    guard.beforeRoll({ item: args[4], again }) ? proceed() : undefined,
  );
  wrapMethod("game.ffg.RollFFG.prototype.toMessage", ({ self: roll, proceed }) => {
    if (read(roll, "data.actor")) guard.afterRoll(read(roll, "data"));
    return proceed();
  });
}

export const starWarsIntegration: Integration = {
  listen: guardRolls,
  turns: {
    keeper: () => (usesSlots() ? keeper : undefined),
    defaultOptions: () => (usesSlots() ? {} : { turnOrder: "initiative" }),
    objectionTo: (combat, tokenId) =>
      usesSlots() && !claimantFor(combat, tokenId) ? t("system.otherSidesSlot") : undefined,
  },

  roll(item) {
    const [type, sheet] = [read(item, "type"), read(item, "actor.sheet")];
    const gunner = type === "shipweapon" && gunnerFor(item);
    if (gunner) return call(sheet, "vehicleCrewGunneryRoll", item, read(item, "system.skill.value"), gunner);
    if (type === "weapon" || type === "shipweapon") return rollAsSheet(item);
    if (type === "forcepower") return rollForcePower(item);
    return withoutHook(call(sheet, "_itemDetailsToChat", read(item, "id")));
  },
};
