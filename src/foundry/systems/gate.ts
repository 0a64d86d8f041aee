import { ruleOn } from "../../authority/permission";
import { findUnit, type Unit } from "../../engine/battle";
import type { Command } from "../../engine/command";
import { wordProblem } from "../../presentation/wording";
import type { Use } from "../../systems/adapter";
import { bidFor, narrowed } from "../../systems/bids";
import { read, readText } from "../../systems/read";
import { combatInView, fightOf, perspectiveOf, type Fight } from "../fights";
import { changeHand, hand, send } from "../hand";
import { inBackground, notify, t } from "../module";
import { actorOf } from "./health";
import { prepaid } from "./prepaid";
import { profileOf } from "./profiles";
import { gameSystem, SYSTEM_RULES } from "./system";

// Every use of an item passes here twice, whether a button or the system's own sheet began it: `allow` before anything
// is spent, and `charge` once it has been rolled.

export interface Attempt {
  readonly item: unknown;
  /** Data to classify in place of the item's own, as for the spell in a wand. */
  readonly source?: unknown;
  /** Which part of the item, and whether at a distance, if the system has settled that yet. */
  readonly part?: string;
  readonly distant?: boolean | undefined;
  /** A further roll of a use that has been charged: only its reach is judged. */
  readonly paid?: boolean;
  /** Starts the roll afresh, once the GM has allowed it. */
  again(): unknown;
}

/** What a button chose. Without a canvas there are no targets in Foundry, so these stand in. */
interface Aim {
  readonly occasion: string;
  readonly unit: string;
  readonly targets: readonly string[];
  readonly use: Use;
}

interface Refused {
  readonly key: string;
  readonly command: Command;
  readonly attempt: Attempt;
  /** An override is charged after the roll, as usual. An appeal is charged as the GM allows it. */
  waived?: "override" | "appeal";
}

let aim: Aim | undefined;
let refused: Refused | undefined;
let lastRemark = "";
const allowed = new Map<string, { fight: Fight; command: Command }>();

const itemKey = (item: unknown): string => `${readText(item, "actor.uuid")} ${readText(item, "id")}`;

export function holderOf(item: unknown): { fight: Fight; unit: Unit; actor: Actor } | undefined {
  const uuid = readText(item, "actor.uuid");
  // Several linked tokens can share an actor.
  const rank = ({ id, acting }: Unit): number => (acting ? 2 : Number(id === (hand.picked ?? aim?.unit)));
  for (const combat of [combatInView(), ...game.combats]) {
    const fight = fightOf(combat);
    if (!fight || !SYSTEM_RULES.includes(fight.battle.rules)) continue;
    const [unit] = fight.battle.units
      .filter(({ id, status }) => status !== "gone" && actorOf(fight, id)?.uuid === uuid)
      .sort((a, b) => rank(b) - rank(a));
    const actor = actorOf(fight, unit?.id);
    if (unit && actor) return { fight, unit, actor };
  }
  return undefined;
}

/** Names an item in the turn under way, so that what is remembered of it lapses with the turn. */
export function occasionOf(item: unknown, fight: Fight | undefined = holderOf(item)?.fight): string {
  return JSON.stringify([itemKey(item), fight?.combat.id, fight?.battle.round, fight?.battle.turn]);
}

export const aimedUse = (item: unknown): Use | undefined =>
  aim && aim.occasion === occasionOf(item) ? aim.use : undefined;

export function takeAim(fight: Fight, unit: Unit, item: unknown, use: Use, targets: readonly string[]): void {
  aim = { occasion: occasionOf(item, fight), unit: unit.id, use, targets };
  if (use.kind === "self" || canvas.scene !== fight.scene) return;
  for (const token of new Set([...game.user.targets, ...targets.map((id) => canvas.tokens?.get(id))])) {
    token?.setTarget(targets.includes(token.id), { releaseOthers: false });
  }
}

/** Foundry's targets, as far as they are in the fight. */
export function targetedIn({ battle }: Fight): string[] {
  return [...game.user.targets].map(({ id }) => id).filter((id) => findUnit(battle, id)?.at);
}

/** A system can ask about one roll several times over. */
function remark(key: string, level: "info" | "warn", text: string): void {
  if (key + text !== lastRemark) notify(level, text);
  lastRemark = key + text;
}

function retry(waived: "override" | "appeal"): void {
  if (!refused) return;
  refused.waived = waived;
  changeHand({ refusal: null });
  inBackground(Promise.resolve(refused.attempt.again()));
}

function judge(attempt: Attempt): boolean {
  const { item, part } = attempt;
  const holder = holderOf(item);
  const profile = holder && profileOf(holder.actor, item, attempt.source);
  if (!holder || !profile) return true;
  const { fight, unit } = holder;
  const uses = prepaid.usesOf(fight, unit, profile).filter((use) => !part || !use.part || use.part === part);
  if (uses.length === 0 && profile.uses.length > 0) return true;

  const { enforcement } = fight.setup;
  const [view, name, occasion] = [perspectiveOf(fight), readText(item, "name"), occasionOf(item, fight)];
  const targets = canvas.scene !== fight.scene && aim?.occasion === occasion ? aim.targets : targetedIn(fight);
  const key = occasion + targets.join();
  const { battle, command, charged, use } = bidFor(
    fight.battle,
    unit,
    name,
    narrowed(uses, attempt.distant),
    targets,
    attempt.paid,
  );
  const waived = refused?.key === key ? refused.waived : undefined;
  const ruling = ruleOn(battle, command, view.viewer, enforcement);
  const problem = ruling.ok ? ruling.waived?.problem : ruling.error;
  const reason = problem && t("items.refused", { item: name, reason: wordProblem(view, problem) });

  if (uses.length === 0) {
    if (enforcement !== "off") remark(key, "info", t("items.unclassifiedNote", { item: name }));
  } else if (reason && !waived && enforcement === "block") {
    refused = { key, command, attempt };
    changeHand({ refusal: { problem, command, override: () => retry("override") } });
    notify("warn", reason);
    return false;
  } else if (reason && enforcement === "warn") remark(key, "warn", reason);

  prepaid.noteAttempt(itemKey(item), use);
  if (charged && waived !== "appeal" && (ruling.ok || waived)) {
    allowed.set(itemKey(item), { fight, command: waived ? { ...command, override: true } : command });
  }
  return true;
}

/** Whether the roll may go ahead. A fault of ours never stops one. */
export function allow(attempt: Attempt): boolean {
  allowed.delete(itemKey(attempt.item));
  if (!read(attempt.item, "actor")) return true;
  try {
    return judge(attempt);
  } catch (error) {
    gameSystem().abandon({ cause: "failed", error });
    return true;
  }
}

/** Sends the command of the item's last allowed attempt, once. */
export function charge(item: unknown): void {
  const due = allowed.get(itemKey(item));
  allowed.delete(itemKey(item));
  prepaid.noteRoll(itemKey(item));
  if (refused && itemKey(refused.attempt.item) === itemKey(item)) refused = undefined;
  aim = undefined;
  lastRemark = "";
  if (due) inBackground(send(due.fight, due.command));
}

/** Rolls what the GM has just allowed on appeal. */
export function heedAppeals(command: Command | null): void {
  const asked = refused && !refused.waived && { ...refused.command, override: true };
  const isSame = ([field, value]: [string, unknown]): boolean => String(command?.[field]) === String(value);
  if (asked && Object.entries(asked).every(isSame)) retry("appeal");
}
