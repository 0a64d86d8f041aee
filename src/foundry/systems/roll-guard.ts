import { ruleOn } from "../../authority/permission";
import { findUnit, isPresent, type Unit } from "../../engine/battle";
import type { AnyCommand, Command } from "../../rules/commands";
import { wordProblem } from "../../presentation/wording";
import type { Use } from "../../systems/adapter";
import { itemCommandFor, narrowed } from "../../presentation/item-commands";
import { read, readText } from "../../systems/read";
import { actorOf, perspectiveOf, type Fight } from "../combat/fight";
import { inBackground, notify, t } from "../core/module";
import type { Client } from "../ui/client";
import type { ActiveSystem } from "./active-system";
import { SYSTEM_RULES } from "./active-system";
import { PrepaidAttack } from "./prepaid";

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

const itemKey = (item: unknown): string => `${readText(item, "actor.uuid")} ${readText(item, "id")}`;

/** Foundry's targets, as far as they are in the fight. */
export function targetedIn({ battle }: Fight): string[] {
  return [...game.user.targets].map(({ id }) => id).filter((id) => findUnit(battle, id)?.at);
}

/**
 * Every use of an item passes here twice, whether a button or the system's own sheet began it: `beforeRoll` while
 * nothing is spent yet, and `afterRoll` once it has been rolled.
 */
export class RollGuard {
  readonly prepaid: PrepaidAttack;
  private aim: Aim | undefined;
  private refused: Refused | undefined;
  private lastRemark = "";
  /** The command that each item's allowed attempt will send. */
  private readonly allowed = new Map<string, { fight: Fight; command: Command }>();

  constructor(
    readonly client: Client,
    readonly system: ActiveSystem,
  ) {
    this.prepaid = new PrepaidAttack(client);
  }

  holderOf(item: unknown): { fight: Fight; unit: Unit; actor: Actor } | undefined {
    const { combats, selection } = this.client;
    const uuid = readText(item, "actor.uuid");
    for (const runner of [combats.runnerInView(), ...combats.allRunners()]) {
      const fight = runner?.store.fight();
      if (!fight || !SYSTEM_RULES.includes(fight.battle.rules)) continue;
      // Several linked tokens can share an actor.
      const units = fight.battle.units.filter((unit) => isPresent(unit) && actorOf(fight, unit.id)?.uuid === uuid);
      const attended = selection.picked ?? this.aim?.unit;
      const unit = units.find(({ acting }) => acting) ?? units.find(({ id }) => id === attended) ?? units[0];
      const actor = actorOf(fight, unit?.id);
      if (unit && actor) return { fight, unit, actor };
    }
    return undefined;
  }

  /** Names an item in the turn under way, so that what is remembered of it lapses with the turn. */
  occasionOf(item: unknown, fight: Fight | undefined = this.holderOf(item)?.fight): string {
    return JSON.stringify([itemKey(item), fight?.combat.id, fight?.battle.round, fight?.battle.turn]);
  }

  aimedUse(item: unknown): Use | undefined {
    return this.aim && this.aim.occasion === this.occasionOf(item) ? this.aim.use : undefined;
  }

  takeAim(fight: Fight, unit: Unit, item: unknown, use: Use, targets: readonly string[]): void {
    this.aim = { occasion: this.occasionOf(item, fight), unit: unit.id, use, targets };
    if (use.kind === "self" || canvas.scene !== fight.scene) return;
    for (const token of new Set([...game.user.targets, ...targets.map((id) => canvas.tokens?.get(id))])) {
      token?.setTarget(targets.includes(token.id), { releaseOthers: false });
    }
  }

  /** Whether the roll may go ahead. A fault of ours never stops one. */
  beforeRoll(attempt: Attempt): boolean {
    this.allowed.delete(itemKey(attempt.item));
    if (!read(attempt.item, "actor")) return true;
    try {
      return this.judge(attempt);
    } catch (error) {
      this.system.current.abandon({ cause: "failed", error });
      return true;
    }
  }

  /** Sends the command of the item's last allowed attempt, once. */
  afterRoll(item: unknown): void {
    const key = itemKey(item);
    const due = this.allowed.get(key);
    this.allowed.delete(key);
    this.prepaid.noteRoll(key);
    if (this.refused && itemKey(this.refused.attempt.item) === key) this.refused = undefined;
    this.aim = undefined;
    this.lastRemark = "";
    if (due) inBackground(this.client.send(due.fight, due.command));
  }

  /** Rolls the refused attempt again, if the saved command is the GM's allowing of it. */
  noteSaved(command: AnyCommand | null): void {
    if (!this.refused || this.refused.waived) return;
    const asked = Object.entries({ ...this.refused.command, override: true });
    if (asked.every(([field, value]) => String(read(command, field)) === String(value))) this.retry("appeal");
  }

  private retry(waived: "override" | "appeal"): void {
    if (!this.refused) return;
    this.refused.waived = waived;
    this.client.select({ refusal: null });
    inBackground(Promise.resolve(this.refused.attempt.again()));
  }

  /** A system can ask about one roll several times over. */
  private remark(key: string, level: "info" | "warn", text: string): void {
    if (key + text !== this.lastRemark) notify(level, text);
    this.lastRemark = key + text;
  }

  private judge(attempt: Attempt): boolean {
    const { item, part } = attempt;
    const holder = this.holderOf(item);
    const profile = holder && this.system.profileOf(holder.actor, item, attempt.source);
    if (!holder || !profile) return true;
    const { fight, unit } = holder;
    const uses = this.prepaid.usesOf(fight, unit, profile).filter((use) => !part || !use.part || use.part === part);
    if (uses.length === 0 && profile.uses.length > 0) return true;

    const { enforcement } = fight.setup;
    const view = perspectiveOf(fight);
    const name = readText(item, "name");
    const occasion = this.occasionOf(item, fight);
    const targets =
      canvas.scene !== fight.scene && this.aim?.occasion === occasion ? this.aim.targets : targetedIn(fight);
    const key = occasion + targets.join();
    const { judge, command, charged, use } = itemCommandFor(
      fight.battle,
      unit,
      name,
      narrowed(uses, attempt.distant),
      targets,
      attempt.paid,
    );
    const waived = this.refused?.key === key ? this.refused.waived : undefined;
    const ruling = ruleOn(fight.battle, command, view.viewer, enforcement, judge);
    const problem = ruling.ok ? ruling.waived?.problem : ruling.error;
    const reason = problem && t("items.refused", { item: name, reason: wordProblem(view, problem) });

    if (uses.length === 0) {
      if (enforcement !== "off") this.remark(key, "info", t("items.unclassifiedNote", { item: name }));
    } else if (reason && !waived && enforcement === "block") {
      this.refused = { key, command, attempt };
      this.client.select({ refusal: { problem, command, override: () => this.retry("override") } });
      notify("warn", reason);
      return false;
    } else if (reason && enforcement === "warn") this.remark(key, "warn", reason);

    this.prepaid.noteAttempt(itemKey(item), use);
    if (charged && waived !== "appeal" && (ruling.ok || waived)) {
      this.allowed.set(itemKey(item), { fight, command: waived ? { ...command, override: true } : command });
    }
    return true;
  }
}
