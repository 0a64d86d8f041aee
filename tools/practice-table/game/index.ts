import * as v from "valibot";
import type { Actor, Item } from "../client/documents/actor";
import type { ChatMessage } from "../client/documents/chat-message";
import { rollAttack, rollStrike, tokensInFight, type Aim, type StrikeAim } from "./attack";
import { changeHp, watchBlows } from "./blows";
import { battleZones, Hooks } from "./foundry";
import { watchPlainAttacks } from "./plain-attacks";
import { AREA_CATCHES, attackSchema, chanceOf, defenceOf, GAME_ID, HP_PATH, isSpell } from "./rules";

// All that a game system needs to join Battle Zones is this adapter.

function describeItem({ system }: { system: unknown }): object | undefined {
  if (!v.is(attackSchema, system)) return undefined;
  const { reach, heals } = system;
  const use = reach === "area" ? { kind: "spell", area: true, catches: AREA_CATCHES, heals } : { kind: reach, heals };
  // What can be thrown can also be used in the hand.
  return { group: isSpell(reach) ? "spells" : "weapons", uses: reach === "thrown" ? [{ kind: "melee" }, use] : [use] };
}

function roll(item: Item, { kind }: Pick<Aim, "kind">, aim: Omit<Aim, "kind">): Promise<void> {
  const attacker = tokensInFight().find(({ actor }) => actor === item.actor);
  return rollAttack(attacker, item.name, v.parse(attackSchema, item.system), { ...aim, kind });
}

function chanceToHit(item: Item, _use: unknown, odds: { target: Actor; cover: boolean; extreme: boolean }): number {
  return chanceOf(v.parse(attackSchema, item.system), defenceOf(odds.target.system, odds.cover), odds.extreme);
}

Hooks.once("setup", () => {
  battleZones()?.registerAdapter({
    id: GAME_ID,
    versions: [1],
    hpPath: HP_PATH,
    describeItem,
    roll,
    chanceToHit,
    resultOf: (card: ChatMessage) => card.getFlag(GAME_ID, "result"),
    strike: (item: Item, _use: unknown, aim: StrikeAim) => rollStrike(v.parse(attackSchema, item.system), aim),
    applyDamage: (target: Actor, { change }: { change: number }) => changeHp(target, change),
    damageLandsAtOnce: true,
    flies: (actor: Actor) => actor.system.flies === true,
  });
});

watchBlows();
watchPlainAttacks();
