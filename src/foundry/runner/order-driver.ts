import { isSameHealth, type HitPointsLeft } from "../../authority/health";
import type { Credit } from "../../authority/log";
import { dueAction, hitChanges, type DueAction, type OrderedAction, type Rolled } from "../../authority/npc-orders";
import { weaponsUsed } from "../../authority/order-routines";
import { findUnitByAnyId } from "../../engine/battle";
import type { Hit } from "../../engine/npc-orders";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { turnKey } from "../../engine/turns";
import { nameOf } from "../../presentation/perspective";
import { hitPointsIn, participantOf, perspectiveOf, type Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { within } from "../core/async";
import { notify, t } from "../core/module";
import { judgeAndSave, write } from "../sync/commit";
import { pullFromHost } from "../sync/pull-from-host";

// An ordered attack is saved with a pending hit before its damage is applied. The hit is removed once the result is
// logged. So after a reload or a takeover, the lease holder can resume at any point.

/** Shorter than the queue's timeout, which would give up the lease. */
const DAMAGE_TIMEOUT = 10_000;

const reasonOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).slice(0, MAX_TEXT_LENGTH);

/** Identifies one ordered action. Two identical attacks in one turn get different keys. */
const keyOf = ({ battle }: Fight, { command }: OrderedAction): string =>
  JSON.stringify([turnKey(battle), weaponsUsed(battle, command.unit ?? ""), command]);

const healthOf = (fight: Fight, unitId: string): string => JSON.stringify(hitPointsIn(fight, unitId) ?? null);

/** Has the game system roll an ordered attack. */
async function roll(fight: Fight, deed: OrderedAction): Promise<Rolled | undefined> {
  try {
    const rolling = fight.system.strike?.(fight, deed);
    return rolling && (await within(rolling));
  } catch (error) {
    return { fault: { unit: deed.command.unit ?? "", reason: reasonOf(error) } };
  }
}

/** Records the target's current HP on a hit that applies at once, which avoids a separate save for that. */
function readyToSend(fight: Fight, rolled: Rolled | undefined): Rolled | undefined {
  if (!rolled || !("hit" in rolled) || rolled.hit?.waits !== false) return rolled;
  return { ...rolled, hit: { ...rolled.hit, sentAt: healthOf(fight, rolled.hit.target) } };
}

/**
 * Has the game system apply a hit. If this tab freezes meanwhile, another deals the hit and plays on, and this tab's late
 * save then sets the HP back to that hit's result, as in 20, 14, 8, 14. No fence guards an actor, so that is taken back.
 */
async function dealOnce(fight: Fight, token: TokenDocument, { damage }: Hit): Promise<void> {
  const seen: HitPointsLeft[] = [];
  const noteHealth = (): void => {
    const now = hitPointsIn(fight, token.id ?? "");
    if (now && !isSameHealth(now, seen.at(-1) ?? {})) seen.push(now);
  };
  noteHealth();
  const hook = Hooks.on("updateActor", noteHealth);
  try {
    await fight.system.applyDamage?.(token, damage);
  } finally {
    Hooks.off("updateActor", hook);
  }
  const [, afterHit = {}, ...later] = seen;
  const [beforeLast, last] = later.slice(-2);
  if (beforeLast && last && isSameHealth(last, afterHit)) await fight.system.restoreHitPoints?.(token, beforeLast);
}

/** Plays the units under orders on the executing tab, and has the game system roll their attacks and apply the damage. */
export class OrderDriver {
  /** The key of the paused move that has already waited once for a parting attack's damage. */
  private heldMove: string | undefined;

  constructor(private readonly store: CombatStore) {}

  /** Carries out orders until a user is needed. Resolves to true if it paused for damage that is applied elsewhere. */
  async play(): Promise<boolean> {
    for (let due = this.due(); due; due = this.due()) {
      const { fight, deed } = due;
      const key = keyOf(fight, deed);
      this.heldMove = deed.command.type === "resume" && this.heldMove !== key ? key : undefined;
      if (this.heldMove) return true;
      // Outside the queue, so that no command waits for the game system.
      const rolled = deed.by === "strike" ? await roll(fight, deed) : undefined;
      await this.store.enqueue(() => this.save(key, rolled));
      if (rolled && "outcome" in rolled && rolled.outcome !== "miss" && !rolled.hit) return true;
    }
    return false;
  }

  /** Applies the hits that need no confirmation. With `wasSent`, only those that a tab began and did not finish. */
  async landHits(wasSent: boolean = false): Promise<void> {
    const next = (): Hit | undefined =>
      this.store.ownFight()?.battle.hits?.find(({ waits, sentAt }) => !waits && (!wasSent || sentAt !== undefined));
    while (next()) await this.store.enqueue(() => this.land(next()));
  }

  private due(): { fight: Fight; deed: DueAction } | undefined {
    const fight = this.store.ownFight();
    const deed = fight && dueAction(fight.ledger, perspectiveOf(fight));
    return deed && { fight, deed };
  }

  /** Saves one ordered action. Its roll is discarded if the orders were undone or cancelled during the roll. */
  private async save(key: string, rolled: Rolled | undefined): Promise<void> {
    const { store } = this;
    const due = this.due();
    if (!due || keyOf(due.fight, due.deed) !== key) return;
    const { fight, deed } = due;
    const sender = { ...participantOf(game.user, fight.scene), name: t("orders.open") };
    const problem = await judgeAndSave(store, fight, {
      sender,
      command: deed.sent,
      rolled: readyToSend(fight, rolled),
    });
    if (problem) throw new Error(`The orders could not be followed: ${problem.code}`);
    const hit = this.store.ownFight()?.battle.hits?.find(({ waits }) => !waits);
    await (hit ? this.land(hit) : this.pull());
  }

  private async pull(credits: readonly Credit[] = []): Promise<void> {
    const isSaved = await pullFromHost(this.store, { countsCasualties: true, credits });
    if (!isSaved) throw new Error("The battle could not be saved");
  }

  private async updateHit({ entry }: Hit, fields?: Partial<Hit>): Promise<void> {
    const fight = this.store.ownFight();
    const isSaved = fight && (await write(this.store, hitChanges(fight.ledger, entry, fields)));
    if (!isSaved) throw new Error("The hit could not be saved");
  }

  private async land(hit: Hit | undefined): Promise<void> {
    const fight = this.store.ownFight();
    if (!fight || !hit) return;
    const target = findUnitByAnyId(fight.battle, hit.target)?.id ?? "";
    const token = fight.scene.tokens.get(target);
    if (!token) return this.updateHit(hit);
    const health = healthOf(fight, target);
    if (hit.sentAt === undefined) await this.updateHit(hit, { sentAt: health });
    if ((hit.sentAt ?? health) === health && this.store.lease.isHeld()) {
      try {
        await within(dealOnce(fight, token, hit), undefined, DAMAGE_TIMEOUT);
      } catch (error) {
        const unit = nameOf(perspectiveOf(fight), target);
        notify("error", t("orders.damageFailed", { unit, reason: reasonOf(error) }));
        return this.updateHit(hit, { waits: true, sentAt: undefined });
      }
    }
    await this.pull([{ unit: target, by: hit.unit, entry: hit.entry }]);
    await this.updateHit(hit);
  }
}
