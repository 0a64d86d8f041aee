import { COVER_PENALTY } from "../../../presentation/strikes";
import type { Strike, StrikeAim, Use } from "../../../systems/adapter";
import { isRecord, read, readNumber, readText } from "../../../systems/read";
import { inBackground } from "../../core/module";
import type { RollGuard } from "../roll-guard";
import { call, hit, methodOf, notRolled, sumOf, withoutHook, type Integration } from "./integration";

/**
 * An NPC's `rollAttack` posts a card and returns nothing. So this builds the attack with the system's own config
 * generator and rolls it with the system's dice. No hook fires.
 */
async function strike(item: unknown, { kind }: Use, { targetActor, cover, extreme }: StrikeAim): Promise<Strike> {
  const actor = read(item, "actor");
  const attack = { type: kind === "melee" ? "melee" : "ranged" };
  const config: Record<string, unknown> = { actorId: read(actor, "id"), itemUuid: read(item, "uuid"), attack };
  await call(read(actor, "system.rollConfigGenerators"), "attack", config);
  const { mainRoll, damageRoll } = config;
  if (!isRecord(mainRoll) || !mainRoll.formula) throw notRolled();
  const roll = (own: object): unknown => call(read(game.system, "dice"), "roll", own, call(actor, "getRollData"));

  const check = await roll({
    ...mainRoll,
    formula: readText(mainRoll, "formula") + (cover ? ` ${COVER_PENALTY}` : ""),
    advantage: (readNumber(mainRoll, "advantage") || 0) - Number(extreme),
    dc: read(targetActor, "system.attributes.ac.value"),
  });
  const criticalHit = read(check, "criticalSuccess") === true;
  const isHit = criticalHit || (read(check, "success") && !read(check, "criticalFailure"));
  if (!isHit) return { outcome: "miss", working: sumOf(check) };

  const hasDamage = isRecord(damageRoll) && damageRoll.formula;
  const damage = hasDamage && (await roll({ ...damageRoll, type: "damage", criticalHit }));
  const amount = Math.max(0, readNumber(damage, "total"));
  return hit(criticalHit, sumOf(check), damage ? [{ amount, label: "" }] : [], amount);
}

/** The system's `applyDamage` does not await its update, so `update` is wrapped to capture the promise. */
async function applyDamage(target: unknown, damage: unknown): Promise<void> {
  if (!isRecord(target)) return;
  const save = methodOf(target, "update");
  const saves: unknown[] = [];
  const value = (...args: unknown[]): unknown => saves[saves.push(save.apply(target, args)) - 1];
  Object.defineProperty(target, "update", { value, configurable: true });
  try {
    saves.push(call(target, "applyDamage", damage));
  } finally {
    delete target.update;
  }
  await Promise.all(saves);
}

/** A player's attack is named by its UUID, and an NPC's by its id. */
function rollAttack(item: unknown, type: string): unknown {
  const name = read(item, read(item, "type") === "Weapon" ? "uuid" : "id");
  return call(read(item, "actor.system"), "rollAttack", name, type ? { attack: { type } } : {});
}

const castSpell = (item: unknown, spellUuid: unknown): unknown =>
  call(read(item, "actor.system"), "castSpell", spellUuid, { itemUuid: read(item, "uuid") });

/** Judges and charges at once: the hooks fire after the dialog, before anything is spent, and none follows the roll. */
function onRoll(guard: RollGuard, config: unknown): boolean {
  const item: unknown = fromUuidSync(readText(config, "itemUuid"), { strict: false });
  const [type, cast] = [readText(config, "attack.type"), read(config, "cast")];
  // The sheet says whether a player's weapon is thrown. Of an NPC's attack it always gives the first range.
  const distant = read(item, "type") === "Weapon" ? type === "ranged" : undefined;
  const isAllowed = guard.beforeRoll({
    item,
    distant,
    source: cast && read(item, "type") !== "Spell" ? { type: "Spell", system: cast } : undefined,
    again: () => (cast ? castSpell(item, read(cast, "spellUuid")) : rollAttack(item, type)),
  });
  if (!isAllowed) return false;
  const mainRoll = read(config, "mainRoll");
  // The system adds up advantages and disadvantages, and goes by the sign.
  if (isRecord(mainRoll) && guard.penaltiesOf({ item, distant }).disadvantage)
    mainRoll.advantage = (readNumber(mainRoll, "advantage") || 0) - 1;
  guard.afterRoll(item);
  return true;
}

/** The system leaves a character at 0 HP prone and unconscious. An undo that gives the HP back takes those off too. */
function wakeOnUndo({ client, system }: RollGuard): void {
  let fallen = new Set<Actor>();
  Hooks.on("battleZones.command", (command) => {
    if (!command) return;
    const actors = command.type === "undo" ? client.combats.fightInView()?.scene.tokens.map(({ actor }) => actor) : [];
    fallen = new Set(actors?.flatMap((actor) => (actor && system.isDown(actor) ? actor : [])));
  });
  Hooks.on("updateActor", (actor, _changes, _options, userId) => {
    if (userId !== game.user.id || system.isDown(actor) || !fallen.delete(actor)) return;
    for (const status of ["prone", "unconscious"]) inBackground(actor.toggleStatusEffect(status, { active: false }));
  });
}

/** The sheet offers no roll for a weapon that is not equipped, or a spell that is lost. */
const isUsable = (item: unknown): boolean =>
  read(item, "type") === "Weapon" ? read(item, "system.equipped") === true : !read(item, "system.lost");

export function shadowdarkIntegration(): Integration {
  // An NPC's focus button casts the spell with no mark on the roll, so only the click tells the two apart.
  let focusedOn: string | undefined;

  function watchSpellButtons(sheet: HTMLElement | undefined): void {
    for (const button of sheet?.querySelectorAll<HTMLElement>("[data-action$=-npc-spell]") ?? []) {
      const { action, itemUuid } = button.dataset;
      button.addEventListener("click", () => (focusedOn = action === "focus-npc-spell" ? itemUuid : undefined));
    }
  }

  /** A focus check keeps up a spell that was cast before. It costs nothing, and may come off the caster's turn. */
  function claimFocusCheck(config: unknown): boolean {
    const wasClicked = focusedOn === readText(config, "itemUuid");
    focusedOn = undefined;
    return wasClicked || read(config, "cast.focus") === true;
  }

  return {
    strike,
    applyDamage,

    listen(guard) {
      wakeOnUndo(guard);
      Hooks.on("renderActorSheet", (_sheet, html) => watchSpellButtons(html[0]));
      for (const hook of ["SD-Player-Attack", "SD-Player-Spell", "SD-NPC-Attack", "SD-NPC-Spell-Cast"] as const) {
        Hooks.on(hook, (config) => !guard.system.isBuiltIn || claimFocusCheck(config) || onRoll(guard, config));
      }
    },

    itemsOf: (actor) => actor.items.filter(isUsable),

    roll(item, { kind }) {
      focusedOn = undefined;
      const type = read(item, "type");
      if (type === "Spell") return castSpell(item, read(item, "uuid"));
      const isSpecialAttack = type === "NPC Special Attack" && read(item, "system.bonuses.attackBonus");
      if (type !== "Weapon" && type !== "NPC Attack" && !isSpecialAttack) return withoutHook(call(item, "displayCard"));
      return rollAttack(item, kind === "melee" ? "melee" : "ranged");
    },
  };
}
