import { read, readText } from "../../../systems/read";
import { inBackground } from "../../core/module";
import type { RollGuard } from "../roll-guard";
import { call, unheard, type Integration } from "./integration";
import { shadowdarkStriker } from "./shadowdark-strike";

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
  if (isAllowed) guard.afterRoll(item);
  return isAllowed;
}

/** A focus check keeps up a spell that was cast before. It costs nothing, and may come off the caster's turn. */
class FocusChecks {
  private clickedSpell: string | undefined;

  /** An NPC's focus button casts the spell with no mark on the roll, so only the click tells the two apart. */
  watch(sheet: HTMLElement | undefined): void {
    for (const button of sheet?.querySelectorAll<HTMLElement>("[data-action$=-npc-spell]") ?? []) {
      const { action, itemUuid } = button.dataset;
      button.addEventListener("click", () => (this.clickedSpell = action === "focus-npc-spell" ? itemUuid : undefined));
    }
  }

  forgetClick(): void {
    this.clickedSpell = undefined;
  }

  claim(config: unknown): boolean {
    const wasClicked = this.clickedSpell === readText(config, "itemUuid");
    this.forgetClick();
    return wasClicked || read(config, "cast.focus") === true;
  }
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

export function shadowdarkIntegration(guard: RollGuard): Integration {
  const focusChecks = new FocusChecks();
  return {
    ...shadowdarkStriker,

    listen(isLive) {
      wakeOnUndo(guard);
      Hooks.on("renderActorSheet", (_sheet, html) => focusChecks.watch(html[0]));
      for (const hook of ["SD-Player-Attack", "SD-Player-Spell", "SD-NPC-Attack", "SD-NPC-Spell-Cast"] as const) {
        Hooks.on(hook, (config) => !isLive() || focusChecks.claim(config) || onRoll(guard, config));
      }
    },

    itemsOf: (actor) => actor.items.filter(isUsable),

    roll(item, { kind }) {
      focusChecks.forgetClick();
      const type = read(item, "type");
      if (type === "Spell") return castSpell(item, read(item, "uuid"));
      const isSpecialAttack = type === "NPC Special Attack" && read(item, "system.bonuses.attackBonus");
      if (type !== "Weapon" && type !== "NPC Attack" && !isSpecialAttack) return unheard(call(item, "displayCard"));
      return rollAttack(item, kind === "melee" ? "melee" : "ranged");
    },
  };
}
