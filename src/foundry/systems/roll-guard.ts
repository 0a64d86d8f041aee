import { mayBeRolled, type Appeal } from "../../authority/appeals";
import { ruleOn } from "../../authority/permission";
import { isPresent, type Battle, type Unit } from "../../engine/battle";
import type { Problem } from "../../engine/result";
import type { BattleEvent } from "../../engine/vocabulary";
import { coveredTargets, itemCommandFor, usesByDistance, type ItemCommand } from "../../presentation/item-commands";
import { visibleUnits } from "../../presentation/perspective";
import { wordProblem } from "../../presentation/wording";
import type { Command } from "../../rules";
import type { ItemProfile, Use } from "../../systems/adapter";
import { withKnownReach } from "../../systems/reaches";
import { read, readText } from "../../systems/read";
import { actorOf, perspectiveOf, type Fight } from "../combat/fight";
import { inBackground, notify, t } from "../core/module";
import type { Runner } from "../runner/combats";
import { sceneInView } from "../scene/setup";
import type { Client } from "../ui/client";
import { SYSTEM_RULES, type ActiveSystem } from "./active-system";
import { allowedRoll, Charges, isAskedFor, itemKey, type Charge } from "./charges";

export interface Attempt {
  readonly item: unknown;
  /** Data to classify in place of the item's own, as for the spell in a wand. */
  readonly source?: unknown;
  /** Which part of the item, and whether at a distance, if the system has settled that yet. */
  readonly part?: string;
  readonly distant?: boolean | undefined;
  /** In place of the item's own, as for an attack with the off hand. */
  readonly timing?: Use["timing"] | undefined;
  /** A further roll of a use that has been charged: only its reach is judged. */
  readonly paid?: boolean;
  /** Starts the roll afresh, once the GM has allowed it. */
  again(): unknown;
}

type Holder = { readonly fight: Fight; readonly unit: Unit; readonly actor: Actor };
type Situation = Holder & { readonly profile: ItemProfile; readonly targets: readonly string[] };

/** A button's use and targets. Without a canvas Foundry has no targets, so these are used instead. */
interface Aim {
  readonly occasion: string;
  readonly unit: string;
  readonly targets: readonly string[];
  readonly use: Use | undefined;
}

interface Refused {
  readonly key: string;
  readonly command: Command;
  readonly charged: boolean;
  readonly targets: readonly string[];
  readonly attempt: Attempt;
  overridden?: boolean;
}

/** The user's targets that are visible units of the fight. */
export function targetedIn(fight: Fight): string[] {
  // A target may have been hidden since it was picked.
  const seen = new Set(visibleUnits(perspectiveOf(fight)).flatMap(({ id, at }) => (at ? id : [])));
  return [...game.user.targets].map(({ id }) => id).filter((id) => seen.has(id));
}

/**
 * Judges and charges item rolls, from our buttons and from the system's sheets. Each calls `beforeRoll` before anything
 * is spent, and `afterRoll` once it is rolled.
 */
export class RollGuard {
  readonly charges: Charges;
  private aim: Aim | undefined;
  private refused: Refused | undefined;
  private lastNotice = "";
  /** The ids of the tokens that a button has targeted, and the user had not. */
  private readonly ownTargets = new Set<string>();
  /** The buttons whose rolls are under way. */
  readonly rolling = new Set<string>();
  private isReleaseDue = false;

  constructor(
    readonly client: Client,
    readonly system: ActiveSystem,
  ) {
    this.charges = new Charges(client);
  }

  /** The combats that may judge an actor's roll. An unfinished fight on a scene that the actor has left is excluded. */
  private runnersFor(actorUuid: string): Runner[] {
    const { combats } = this.client;
    const [shown, scene] = [combats.runnerInView(), sceneInView()];
    const isAttended = shown && (!!this.aim || shown.store.combat === game.combat);
    const isHere = scene?.tokens.some(({ actor }) => actor?.uuid === actorUuid);
    return [...(isAttended ? [shown] : []), ...combats.runnersOn(isHere ? scene : game.scenes.active)];
  }

  holderOf(item: unknown): Holder | undefined {
    const { selection } = this.client;
    const uuid = readText(item, "actor.uuid");
    for (const runner of this.runnersFor(uuid)) {
      const fight = runner.store.fight();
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

  /** A key for this item in the current turn, so that whatever is stored under it expires with the turn. */
  occasionOf(item: unknown, fight: Fight | undefined = this.holderOf(item)?.fight): string {
    return JSON.stringify([itemKey(item), fight?.combat.id, fight?.battle.round, fight?.battle.turn]);
  }

  aimedUse(item: unknown): Use | undefined {
    return this.aim && this.aim.occasion === this.occasionOf(item) ? this.aim.use : undefined;
  }

  takeAim(fight: Fight, unit: Unit, item: unknown, use: Use | undefined, targets: readonly string[]): void {
    this.aim = { occasion: this.occasionOf(item, fight), unit: unit.id, use, targets };
    this.releaseTargets();
    if (use?.kind === "self" || canvas.scene !== fight.scene) return;
    const chosen = targetedIn(fight);
    for (const id of targets) if (!chosen.includes(id)) this.ownTargets.add(id);
    for (const token of new Set([...game.user.targets, ...targets.map((id) => canvas.tokens?.get(id))])) {
      token?.setTarget(targets.includes(token.id), { releaseOthers: false });
    }
  }

  /** Clears the targets that a button set, or the user's next roll would use them too. */
  private releaseTargets(): void {
    for (const id of this.ownTargets) canvas.tokens?.get(id)?.setTarget(false, { releaseOthers: false });
    this.ownTargets.clear();
    this.isReleaseDue = false;
  }

  /** The targets that the user has set by hand. */
  chosenTargets(fight: Fight): string[] {
    return targetedIn(fight).filter((id) => !this.ownTargets.has(id));
  }

  /** Whom the item is being aimed at. Without a canvas there are only the targets that its button chose. */
  private targetsOf(fight: Fight, item: unknown): readonly string[] {
    const isAimed = this.aim?.occasion === this.occasionOf(item, fight);
    return canvas.scene !== fight.scene && this.aim && isAimed ? this.aim.targets : targetedIn(fight);
  }

  /** Whether the roll may go ahead. An error in our code never blocks a roll. */
  beforeRoll(attempt: Attempt): boolean {
    this.charges.forget(attempt.item);
    if (!read(attempt.item, "actor")) return true;
    try {
      return this.judge(attempt);
    } catch (error) {
      this.system.current.abandon({ cause: "failed", error });
      return true;
    }
  }

  /** Sends the charge for the item's roll, once. */
  afterRoll(item: unknown, held?: Charge, postsCard: boolean = true): void {
    const key = itemKey(item);
    this.aim = undefined;
    this.lastNotice = "";
    if (this.refused?.overridden && itemKey(this.refused.attempt.item) === key) this.refused = undefined;
    this.charges.send(item, held, postsCard);
    // The game system may read the targets until its button's roll is over.
    if (this.rolling.size === 0) this.releaseTargets();
    else this.isReleaseDue = true;
  }

  /** Reserves the action while the roll's dialog is open, and charges it if `proceed` returns a roll. Null if refused. */
  async aroundRoll(attempt: Attempt, proceed: () => unknown): Promise<unknown> {
    if (!this.beforeRoll(attempt)) return null;
    const held = this.charges.hold(attempt.item);
    try {
      const roll = await proceed();
      if (roll) this.afterRoll(attempt.item, held);
      return roll;
    } finally {
      this.charges.release(held);
    }
  }

  async whileRolling(button: string, roll: () => unknown): Promise<unknown> {
    this.rolling.add(button);
    try {
      return await roll();
    } finally {
      this.rolling.delete(button);
      if (this.rolling.size === 0 && this.isReleaseDue) this.releaseTargets();
    }
  }

  /**
   * The board's modifiers to an attempt. `cover` is for all of its targets being in cover, unless `hasOwnCover` says that
   * the game system applies that itself. `disadvantage` is for extreme range, unless the GM has worded another penalty.
   */
  penaltiesOf(
    attempt: Omit<Attempt, "again">,
    hasOwnCover?: (target: unknown) => boolean,
  ): { cover?: boolean; disadvantage?: boolean } {
    const made = this.situationOf(attempt);
    if (!made) return {};
    const { fight, unit, profile, targets } = made;
    const { battle } = fight;
    const { use, verdict } = itemCommandFor(
      battle,
      unit,
      "",
      usesByDistance(profile.uses, attempt.distant),
      targets,
      true,
    );
    const inCover = battle.terrain ? coveredTargets(battle, unit, use, targets) : [];
    const covered = inCover.filter((id) => !hasOwnCover?.(actorOf(fight, id)));
    const penalty = readText(battle, "options.extremePenalty").trim().toLowerCase();
    return {
      cover: targets.length > 0 && covered.length === targets.length,
      disadvantage: verdict.ok && verdict.extreme && ["", t("gridless.usualPenalty").toLowerCase()].includes(penalty),
    };
  }

  /** The request to put to the GM, if the command is that of the refused roll. */
  requestFor(command: unknown): Command | undefined {
    const { refused } = this;
    if (!refused || command !== refused.command) return undefined;
    return { type: "appeal", command: refused.command, roll: refused.charged ? "charged" : "free" };
  }

  /** Rolls the refused attempt again, as soon as the GM has allowed it. */
  noteSaved(events: readonly BattleEvent[]): void {
    // A roll that was cancelled or refused has left its targets set.
    const hasTurnEnded = events.some(({ type, unit }) => type === "turnEnded" && unit === this.aim?.unit);
    if (hasTurnEnded && this.rolling.size === 0) this.releaseTargets();
    const unit = this.refused?.command.unit;
    if (events.some((event) => event.type === "appealAllowed" && event.unit === unit)) this.rollAsAsked();
  }

  /** Retries the roll that the GM has allowed. False if this tab no longer has it, as after a reload. */
  rollAsAsked(): boolean {
    const { refused } = this;
    const holder = refused && this.holderOf(refused.attempt.item);
    const appeal = holder && allowedRoll(holder.fight);
    if (!appeal || !isAskedFor(appeal, refused.command)) return false;
    const { item } = refused.attempt;
    this.takeAim(holder.fight, holder.unit, item, this.aimedUse(item), refused.targets);
    this.retry(refused);
    return true;
  }

  private retry({ attempt }: Refused): void {
    this.client.select({ refusal: null });
    inBackground(Promise.resolve(attempt.again()));
  }

  private refuse(refused: Refused, problem: Problem): void {
    const override = (): void => {
      refused.overridden = true;
      this.retry(refused);
    };
    this.refused = refused;
    this.client.select({ refusal: { problem, command: refused.command, override } });
  }

  /** The GM's permission for this roll, unless another roll is already using it. */
  private permissionFor(fight: Fight, battle: Battle, uses: readonly Use[], roll: ItemCommand): Appeal | undefined {
    const appeal = allowedRoll(fight);
    if (!appeal || !isAskedFor(appeal, roll.command) || !mayBeRolled(battle, appeal)) return undefined;
    const isTaken = this.charges.underWay(fight).some(({ command }) => command.appeal === appeal.id);
    const isSameUse =
      roll.charged === (appeal.roll === "charged") && uses.some(({ kind }) => kind === appeal.command.kind);
    return isSameUse && !isTaken ? appeal : undefined;
  }

  /** Shows a notice once, since a game system can check one roll several times. */
  private notifyOnce(key: string, level: "info" | "warn", text: string): void {
    if (key + text !== this.lastNotice) notify(level, text);
    this.lastNotice = key + text;
  }

  /** Who makes an attempt, at whom, and the uses that it may be. Undefined if the battle has no say in it. */
  private situationOf(attempt: Omit<Attempt, "again">): Situation | undefined {
    const { item, source, part, timing } = attempt;
    const holder = this.holderOf(item);
    const profile = holder && this.system.profileOf(holder.actor, item, source);
    if (!holder || !profile) return undefined;
    const own = profile.uses.filter((use) => !part || !use.part || use.part === part);
    if (own.length === 0 && profile.uses.length > 0) return undefined;
    const uses = own.map((use) => ({ ...use, timing: timing ?? use.timing }));
    return { ...holder, profile: { ...profile, uses }, targets: this.targetsOf(holder.fight, item) };
  }

  private judge(attempt: Attempt): boolean {
    const { item } = attempt;
    const made = this.situationOf(attempt);
    if (!made) return true;
    const { fight, unit, actor, profile, targets } = made;
    const uses = this.system.countedUses(actor, fight.battle, unit)(item, profile);
    const { enforcement } = fight.setup;
    const view = perspectiveOf(fight);
    const name = readText(item, "name");
    const key = this.occasionOf(item, fight) + targets.join();
    const battle = this.charges.battleAfter(fight);
    const roll = itemCommandFor(battle, unit, name, usesByDistance(uses, attempt.distant), targets, attempt.paid);
    const { judge, command, charged } = roll;
    const permission = this.permissionFor(fight, battle, uses, roll);
    if (permission) {
      const rolled: Command = { type: "answerAppeal", appeal: permission.id, allow: true };
      this.charges.allow({ fight, item, command: rolled, deed: charged ? permission.command : undefined });
      return true;
    }

    const overridden = this.refused?.key === key && this.refused.overridden;
    const ruling = ruleOn(battle, command, view.viewer, enforcement, judge);
    const problem = ruling.ok ? ruling.waived?.problem : ruling.error;
    const reason = problem && t("items.refused", { item: name, reason: wordProblem(view, problem) });

    if (withKnownReach(uses).length === 0) {
      if (enforcement !== "off") this.notifyOnce(key, "info", t("items.unclassifiedNote", { item: name }));
    } else if (reason && !overridden && enforcement === "block") {
      this.refuse({ key, command, charged, targets, attempt }, problem);
      notify("warn", reason);
      return false;
    } else if (reason && enforcement === "warn") this.notifyOnce(key, "warn", reason);

    if (charged && (ruling.ok || overridden)) {
      const sent = overridden ? { ...command, override: true } : command;
      this.charges.allow({ fight, item, command: sent, deed: command });
    }
    return true;
  }
}
