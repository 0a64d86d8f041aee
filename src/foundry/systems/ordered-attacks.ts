import * as v from "valibot";
import type { Rolled } from "../../authority/npc-orders";
import { weaponsUsed, type Arms } from "../../authority/order-routines";
import { findUnit } from "../../engine/battle";
import { receivedSchema } from "../../engine/command";
import type { Weapon } from "../../engine/npc-orders";
import { orderedAttack } from "../../presentation/status-view";
import { aimOf, orderedWeapon, rolledStrike, routinesWith } from "../../presentation/strikes";
import type { AnyCommand, Choice } from "../../rules";
import type { Armoury, Use } from "../../systems/adapter";
import { hitPointsLeft } from "../../systems/game-system";
import { readText } from "../../systems/read";
import { actorOf, perspectiveOf, type Fight } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { inBackground, MODULE_ID, t } from "../core/module";
import { SYSTEM_RULES } from "./active-system";
import type { ItemButtons } from "./item-buttons";

// What units under orders attack with, and how the game system rolls that.

interface ItemAttack {
  readonly id: string;
  readonly name: string;
  readonly item: unknown;
  readonly use: Use;
  readonly weapon: Weapon;
  readonly isWeapon: boolean;
}

/** The actor's single-target attacks that cost an action. */
export function attacksOf(items: ItemButtons, actor: Actor): ItemAttack[] {
  const attacks = items.itemsOf(actor).flatMap((item) => {
    const { group, uses = [] } = items.system.profileOf(actor, item) ?? {};
    const [id, name] = [readText(item, "id"), readText(item, "name")];
    return uses.flatMap((use): ItemAttack[] => {
      const weapon = group !== "unprepared" && orderedWeapon(name, use);
      return weapon ? [{ id, name, item, use, weapon, isWeapon: group === "weapons" }] : [];
    });
  });
  const { canStrike } = items.integration();
  const rolled = attacks.filter(({ item, use }) => canStrike?.(item, use) ?? true);
  return rolled.length > 0 ? rolled : attacks;
}

/** If the actor has no item of the weapons group, all of its attacks count as weapons. */
function armsOf(items: ItemButtons, actor: Actor): Arms {
  const attacks = attacksOf(items, actor);
  const weaponsOf = (chosen: readonly ItemAttack[]): Weapon[] => chosen.map(({ weapon }) => weapon);
  const weapons = weaponsOf(attacks.filter(({ isWeapon }) => isWeapon));
  const routines = routinesWith(items.system.routineOf(actor) ?? [], attacks);
  return {
    weapons: weapons.length > 0 ? weapons : weaponsOf(attacks),
    routines,
    ...items.system.allowancesOf(actor),
    isRolled: items.integration().strike !== undefined,
    isHurtAtOnce: items.system.current.adapter.damageLandsAtOnce === true,
  };
}

async function strike(items: ItemButtons, fight: Fight, choice: Choice): Promise<Rolled> {
  const { command } = choice;
  const { battle } = fight;
  const [unit, actor] = [findUnit(battle, command.unit ?? ""), actorOf(fight, command.unit)];
  const { target, cover, extreme } = aimOf(battle, choice);
  const [targetActor, integration] = [actorOf(fight, target), items.integration()];
  const isMeant = ({ weapon }: ItemAttack): boolean => weapon.item === command.item && weapon.kind === command.kind;
  const attack = actor && attacksOf(items, actor).find(isMeant);
  if (!unit || !target || !targetActor || !attack || !integration.strike) throw new Error(t("orders.noActor"));

  const made = await integration.strike(attack.item, attack.use, {
    attacker: unit.id,
    target,
    targetActor,
    cover,
    extreme,
    hidden: unit.hidden,
    nth: unit.acting ? weaponsUsed(battle, unit.id).length : 0,
  });
  const { system } = items;
  const landsAtOnce = system.current.adapter.damageLandsAtOnce || game.settings.get(MODULE_ID, "damageAtOnce");
  const waits = !landsAtOnce && !perspectiveOf(fight).isNpc(target);
  const hp = system.hitPointsOf(targetActor);
  return rolledStrike(battle, command, made, { target, waits, health: hp && { hp: hitPointsLeft(hp), temp: hp.temp } });
}

/** For the "Roll it" button: starts the item's own roll, which then sends the attack. */
function rollInstead(items: ItemButtons, fight: Fight, command: AnyCommand): boolean {
  const attack = command.type === "attack" && orderedAttack(perspectiveOf(fight));
  if (!attack || !attack.item || JSON.stringify(attack) !== JSON.stringify(command)) return false;
  inBackground(items.pressFor(fight, v.parse(receivedSchema, attack)));
  return true;
}

export function orderedAttacksPlugin(items: ItemButtons): RuleSetPlugin {
  game.settings.register(MODULE_ID, "damageAtOnce", {
    name: "BATTLEZONES.orders.damageAtOnce",
    hint: "BATTLEZONES.orders.damageAtOnceHint",
    scope: "world",
    config: true,
    type: Boolean,
    default: false,
  });
  return {
    rules: SYSTEM_RULES,
    armsOf: ({ actor }) => (actor ? armsOf(items, actor) : undefined),
    strike: (fight, choice) => strike(items, fight, choice),
    applyDamage: async ({ actor }, damage) => items.integration().applyDamage?.(actor, damage),
    confirm: (fight, command) => Promise.resolve(!rollInstead(items, fight, command)),
  };
}

export function armouryOf(items: ItemButtons): Armoury {
  return {
    striker: items.integration,
    meleeWeaponOf: (actor: Actor) =>
      attacksOf(items, actor).find(
        ({ item, use, isWeapon }) =>
          isWeapon && use.kind === "melee" && items.integration().canStrike?.(item, use) !== false,
      ),
  };
}
