import type { LogEntry } from "../../authority/log";
import type { Unit } from "../../engine/battle";
import type { Condition } from "../../engine/vocabulary";
import type { HpShare } from "../../presentation/perspective";
import type { Health } from "../../presentation/presenter";
import { hitPointsLeft, hitPointsUpdate, restoringUpdate, type GameSystem } from "../../systems/game-system";
import { readText } from "../../systems/read";
import { actorOf, type Fight } from "../combat/fight";
import type { FightContext, RuleSetPlugin, Section } from "../combat/plugins";
import { isTag } from "../core/dom";
import { t } from "../core/module";
import { madeRolls } from "../sync/made-rolls";
import type { Client } from "../ui/client";
import { SYSTEM_RULES, type ActiveSystem } from "./active-system";

/**
 * The actor's conditions as every player may know them, since the battle is sent to all. One that is secret or has no
 * name is left out, but for what it bars.
 */
function conditionsOf(system: GameSystem, actor: Actor): Condition[] {
  const { DEFEATED, FLY } = CONFIG.specialStatusEffects;
  return system.conditionsOf(actor).flatMap(({ id, name, icon, secret, ...bars }): Condition[] => {
    // The battle has its own words for these two.
    if (id === DEFEATED || id === FLY) return [];
    // In version 14 a game system may replace the list with an object.
    const status = Object.values(CONFIG.statusEffects).find((each) => each.id === id);
    const label = secret ? "" : game.i18n.localize(name || readText(status, "name"));
    if (label) return [{ id, name: label, icon: icon || readText(status, "img") || undefined, ...bars }];
    const kind = bars.incapacitates ? "incapacitated" : bars.immobilizes && "immobile";
    return kind ? [{ id: kind, name: t(`unit.${kind}`), ...bars }] : [];
  });
}

function healthOf(system: ActiveSystem, fight: Fight, unit: Unit | undefined): Health | undefined {
  const actor = actorOf(fight, unit?.id);
  const hp = actor?.testUserPermission(game.user, "OBSERVER") && system.hitPointsOf(actor);
  if (!hp) return undefined;
  const percent = hp.max ? Math.max(0, Math.min(100, Math.round((100 * hitPointsLeft(hp)) / hp.max))) : 0;
  return { ...hp, max: hp.max || undefined, percent };
}

function hpShareOf(system: ActiveSystem, actor: Actor | null | undefined): HpShare | undefined {
  const hp = actor && system.hitPointsOf(actor);
  return hp?.max ? { left: hitPointsLeft(hp), max: hp.max } : undefined;
}

/** The adapter's text for a roll, or else only its total, since only an adapter knows whether a hit is public. */
function resultOfRoll(system: ActiveSystem, fight: Fight, entry: LogEntry): string | undefined {
  const message = madeRolls(fight).find(({ id }) => id === entry.id)?.message;
  if (!message?.isContentVisible) return undefined;
  const total = message.rolls[0]?.total;
  return system.current.resultOf(message) ?? (total === undefined ? undefined : t("panel.rolled", { total }));
}

function healthSection(system: ActiveSystem, { fight, unit }: FightContext, editable: boolean): Section | undefined {
  const health = healthOf(system, fight, unit);
  return health && { template: "systems/health", data: { ...health, editable, unit: unit?.id } };
}

async function setHitPoints(client: Client, system: ActiveSystem, input: HTMLElement): Promise<void> {
  const fight = client.combats.fightInView();
  const actor = fight && actorOf(fight, input.dataset.unit);
  const hp = actor && system.hitPointsOf(actor);
  const value = isTag(input, "input") ? input.valueAsNumber : NaN;
  if (hp && Number.isFinite(value)) await actor.update(hitPointsUpdate(hp, value));
}

/** What the game system knows of an actor: its HP, and what its unit starts with. */
export function healthPlugin(client: Client, system: ActiveSystem): RuleSetPlugin {
  return {
    rules: SYSTEM_RULES,
    defaultOptions: () => system.current.suggestedOptions,
    recruit: (_context, { actor }) => ({
      ...(actor && system.current.isSurprised(actor) && { surprised: true }),
      ...(actor && system.current.isFast(actor) && { speed: 2 }),
    }),
    isSpent: ({ actor }) => actor !== null && system.isDown(actor),
    flies: ({ actor }) => actor !== null && system.current.flies(actor, CONFIG.specialStatusEffects.FLY),
    conditionsOf: ({ actor }) => (actor ? conditionsOf(system.current, actor) : []),
    hitPointsOf: ({ actor }) => {
      const hp = actor && system.hitPointsOf(actor);
      return hp ? { hp: hitPointsLeft(hp), temp: hp.temp } : undefined;
    },
    async restoreHitPoints({ actor }, { hp, temp }) {
      const now = actor && system.hitPointsOf(actor);
      if (now) await actor.update(restoringUpdate(now, hp, temp));
    },
    resultOfRoll: (fight, entry) => resultOfRoll(system, fight, entry),
    hpShareOf: (actor) => hpShareOf(system, actor),
    healthOf: (fight, unit) => healthOf(system, fight, unit),
    panelSection: (context) => healthSection(system, context, false),
    sheetSection: (context) => healthSection(system, context, game.user.isGM),
    handlers: { setHitPoints: (input) => setHitPoints(client, system, input) },
  };
}
