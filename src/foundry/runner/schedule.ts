import type { Credit } from "../../authority/log";
import { dueAction, hitChanges, type DueAction, type OrderedAction, type Rolled } from "../../authority/npc-orders";
import { weaponsUsed } from "../../authority/order-routines";
import { CASUALTY_TIME } from "../../authority/reconcile";
import { findUnitByAnyId } from "../../engine/battle";
import type { Hit } from "../../engine/npc-orders";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { turnKey } from "../../engine/turns";
import { nameOf } from "../../presentation/perspective";
import { hitPointsIn, participantOf, perspectiveOf, type Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { within } from "../core/async";
import { logWarning, notify, pause, t } from "../core/module";
import { judgeAndSave, write } from "../sync/commit";
import { catchUp } from "../sync/made-rolls";
import { destinationOf, pullFromHost } from "../sync/pull-from-host";
import { pushToHost, type Placement } from "../sync/push-to-host";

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

/** Plays the units under orders on the executing tab, and has the game system roll their attacks and apply the damage. */
class OrderDriver {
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
        await within(fight.system.applyDamage?.(token, hit.damage) ?? Promise.resolve(), undefined, DAMAGE_TIMEOUT);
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

/** A debounce: Foundry reports one change in several hooks, and shows wrong turns while it sorts the tracker. */
const DEBOUNCE_TIME = 60;

const RETRY_TIME = 500;
const MAX_RETRIES = 10;

/** Decides when a GM's tab reconciles one combat's battle with its tracker and tokens. */
export class Schedule {
  private readonly driver: OrderDriver;
  private isDue = false;
  private isRunning = false;
  private casualtyTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly store: CombatStore,
    private readonly placement: Placement,
  ) {
    this.driver = new OrderDriver(store);
  }

  /** Safe to call at any time and any number of times. */
  reconcileSoon(): void {
    if (this.isDue || !this.isNeeded()) return;
    this.isDue = true;
    if (!this.isRunning) void this.reconcileWhileDue();
  }

  expectCasualties(): void {
    if (!this.isNeeded()) return;
    clearTimeout(this.casualtyTimer);
    this.casualtyTimer = setTimeout(() => {
      this.casualtyTimer = undefined;
      this.reconcileSoon();
    }, CASUALTY_TIME);
  }

  private isNeeded(): boolean {
    const { store } = this;
    return game.user.isGM && store.exists && !!(store.battlefield() ?? destinationOf(store)) && !store.problem();
  }

  private async reconcileWhileDue(): Promise<void> {
    this.isRunning = true;
    let failures = 0;
    while (this.isDue) {
      await pause(failures > 0 ? RETRY_TIME : DEBOUNCE_TIME);
      this.isDue = false;
      try {
        await this.reconcileOnce();
        failures = 0;
      } catch (error) {
        logWarning(error);
        failures += 1;
        if (failures <= MAX_RETRIES) this.isDue = true;
      }
    }
    this.isRunning = false;
  }

  private async reconcileOnce(): Promise<void> {
    const { store } = this;
    if (!this.isNeeded() || !(await store.lease.secure())) return;
    // Finish interrupted hits first, so that damage sent before a reload is still credited to its attacker.
    await this.driver.landHits(true);
    const countsCasualties = this.casualtyTimer === undefined;
    const isSaved = await store.enqueue(() => catchUp(store, { countsCasualties }));
    if (!isSaved) throw new Error("The battle could not be saved");
    await this.driver.landHits();
    // Orders wait until all casualties are counted, since those may change their targets.
    if (countsCasualties && (await this.driver.play())) this.expectCasualties();
    await store.enqueue(async () => {
      const fight = store.ownFight();
      if (fight) await pushToHost(store.services, fight);
    });
    // Outside the queue, so that no command waits for an animation.
    const fight = store.ownFight();
    if (fight) await this.placement.placeTokens(fight);
  }
}
