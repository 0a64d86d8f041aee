import * as v from "valibot";
import { COVER_PENALTY } from "../../../presentation/strikes";
import type { Strike, StrikeAim, Use } from "../../../systems/adapter";
import { read, readList, readNumber, readText } from "../../../systems/read";
import type { RollGuard } from "../roll-guard";
import { call, hit, methodOf, notRolled, sumOf, withoutHook, wrapRoll, type Integration } from "./integration";
import { ignoreTokenDistances, measureAurasByZones } from "./pf2e-distances";
import { castsLeft, castSpell, guardSpells, spellAttempt } from "./pf2e-spells";

/** The roll option that marks an ordered attack, which is already judged and charged. */
const STRIKE_OPTION = "battle-zones:strike";

const DEGREES = { success: 2, criticalSuccess: 3 };

const damageSchema = v.object({
  roll: v.string(),
  outcome: v.string(),
  item: v.string(),
  token: v.string(),
  rollOptions: v.array(v.string()),
});

/** A weapon that is not drawn is not ready, and the sheet offers no roll for it either. */
const strikesOf = (actor: unknown): unknown[] =>
  readList(actor, "system.actions").filter((strike) => read(strike, "ready") !== false);

/** The item's strike, in the usage that makes this kind of attack. */
function usageOf(item: unknown, kind: Use["kind"]): unknown {
  // Strikes are made anew whenever the actor changes, and several can share the id of the feat that grants them.
  const isOwn = (action: unknown): boolean =>
    ["id", "name"].every((field) => read(action, `item.${field}`) === read(item, field));
  const strike = strikesOf(read(item, "actor")).find(isOwn);
  const fits = (usage: unknown): boolean => read(usage, "item.isRanged") === (kind !== "melee");
  return [strike, ...readList(strike, "altUsages")].find(fits) ?? strike;
}

const hasCoverEffect = (target: unknown): boolean =>
  readList(target, "items.contents").some((item) => read(item, "system.slug") === "effect-cover");

/** A modifier that the check's dialog lists, and that the player can untick. */
function coverModifier(): unknown {
  const fields = { slug: "battle-zones-cover", label: "BATTLEZONES.terrain.trait.cover", modifier: COVER_PENALTY };
  return Reflect.construct(methodOf(read(game, "pf2e"), "Modifier"), [fields]);
}

async function strike(guard: RollGuard, item: unknown, { kind }: Use, aim: StrikeAim): Promise<Strike> {
  const usage = usageOf(item, kind);
  const token = guard.client.combats
    .allRunners()
    .flatMap(({ store }) => store.fight()?.scene.tokens.get(aim.target) ?? [])
    .find(({ actor }) => actor === aim.targetActor);
  if (!token || read(usage, "type") !== "strike") throw notRolled();
  const paramsFor = (dialogSetting: string): object => ({
    // Without a canvas there is no token to point at, and pf2e wants only its document.
    target: token.object ?? { document: token },
    createMessage: false,
    // Shift inverts the user's dialog setting. Ctrl makes the card private, since older releases post it regardless.
    event: { shiftKey: read(game.user, `settings.${dialogSetting}`) === true, ctrlKey: aim.hidden, metaKey: false },
  });

  const mapIncreases = Math.min(aim.nth, 2);
  const check = await call(readList(usage, "variants")[mapIncreases], "roll", {
    ...paramsFor("showCheckDialogs"),
    options: [STRIKE_OPTION],
    modifiers: aim.cover && !hasCoverEffect(aim.targetActor) ? [coverModifier()] : [],
    rollTwice: aim.extreme && "keep-lower",
  });
  const degree = readNumber(check, "options.degreeOfSuccess");
  if (Number.isNaN(degree)) throw notRolled();
  // pf2e keeps a monster's modifier from the players, unless the GM has chosen to show it.
  const sum = read(check, "options.showBreakdown") === false ? readText(check, "total") : sumOf(check);
  if (degree < DEGREES.success) return { outcome: "miss", working: sum };

  const isCritical = degree === DEGREES.criticalSuccess;
  const params = { ...paramsFor("showDamageDialogs"), mapIncreases };
  const roll = read(usage, "item.dealsDamage") && (await call(usage, isCritical ? "critical" : "damage", params));
  const parts = readList(roll, "instances")
    .filter((instance) => !read(instance, "persistent"))
    .map((instance) => ({
      amount: readNumber(instance, "total"),
      label: game.i18n.localize(readText(CONFIG, `PF2E.damageTypes.${readText(instance, "type")}`)),
    }));
  return hit(isCritical, sum, parts, {
    roll: JSON.stringify(roll),
    outcome: isCritical ? "criticalSuccess" : "success",
    item: readText(item, "uuid"),
    token: token.uuid,
    // Resistances read these for their exceptions, such as magical weapons.
    rollOptions: [
      call(read(usage, "item"), "getRollOptions", "item"),
      call(read(item, "actor"), "getSelfRollOptions", "origin"),
    ].flat(),
  });
}

async function applyDamage(target: unknown, damage: unknown): Promise<void> {
  const { roll, outcome, item, token, rollOptions } = v.parse(damageSchema, damage);
  await call(target, "applyDamage", {
    // A bare number would bypass immunities, weaknesses and resistances.
    damage: Roll.fromJSON(roll),
    item: await fromUuid(item),
    token: await fromUuid(token),
    rollOptions: new Set([rollOptions, call(target, "getSelfRollOptions")].flat()),
    outcome,
  });
}

/** An NPC's carried weapon is an item but no strike, so weapons are listed by their strikes. */
function isOffered(item: unknown): boolean {
  const type = readText(item, "type");
  if (type === "spell") return castsLeft(item) > 0;
  return type !== "weapon" && type !== "melee" && read(item, "system.frequency.value") !== 0;
}

function guardAttacks(guard: RollGuard): void {
  wrapRoll(guard, "game.pf2e.Check.roll", async ({ args: [check, context], proceed, again }) => {
    const isStrike = readList(context, "options").includes(STRIKE_OPTION);
    if (read(context, "type") !== "attack-roll" || isStrike) return proceed();
    const item = read(context, "item");
    const isSpell = read(item, "type") === "spell";
    // A spell or an action was charged as it was used, before its card offered the attack.
    const paid = ["spell", "action", "feat"].includes(readText(item, "type"));
    const attempt = isSpell ? spellAttempt(item) : { item, distant: read(item, "isRanged") === true };
    return guard.aroundRoll({ ...attempt, again, paid }, () => {
      if (guard.penaltiesOf(attempt, hasCoverEffect).cover) call(check, "push", coverModifier());
      return proceed();
    });
  });
}

/** As from the hotbar, which also counts a limited action's uses. */
const useAction = (item: unknown): unknown => call(read(game, "pf2e"), "rollItemMacro", read(item, "uuid"));

export function pf2eIntegration(guard: RollGuard): Integration {
  return {
    strike: (item, use, aim) => strike(guard, item, use, aim),
    applyDamage,
    canStrike: (item, { kind }) => read(usageOf(item, kind), "type") === "strike",
    countsStrikes: true,
    usesLeft(item) {
      const left = read(item, "type") === "spell" ? castsLeft(item) : readNumber(item, "system.frequency.value");
      return Number.isFinite(left) ? left : undefined;
    },

    // pf2e has no hook before a roll, so its methods are wrapped.
    listen() {
      ignoreTokenDistances(guard.client.combats);
      measureAurasByZones(guard.client.combats);
      guardAttacks(guard);
      guardSpells(guard);
    },

    // A fist is a strike but no item of the actor's.
    itemsOf: (actor) => [...strikesOf(actor).map((strike) => read(strike, "item")), ...actor.items.filter(isOffered)],

    roll(item, { kind, part }, index) {
      // This comes first, since a feat may grant a strike of its own name.
      if (["action", "feat"].includes(readText(item, "type"))) return withoutHook(useAction(item));
      const usage = usageOf(item, kind);
      if (usage) {
        const variants = readList(usage, "variants");
        const rolled = call(variants[index] ?? variants[0], "roll", {});
        // Area fire posts a card for the targets' saves, and makes no check.
        return read(usage, "type") === "strike" ? rolled : withoutHook(rolled);
      }
      const isSpell = read(item, "type") === "spell" && read(item, "spellcasting");
      return isSpell ? castSpell(item, part) : withoutHook(call(item, "toMessage"));
    },
  };
}
