import { CASUALTY_TIME } from "../../authority/reconcile";
import type { CombatStore } from "../combat/store";
import { logWarning, pause } from "../core/module";
import { catchUp } from "../sync/made-rolls";
import { destinationOf } from "../sync/pull-from-host";
import { pushToHost, type Placement } from "../sync/push-to-host";
import { OrderDriver } from "./order-driver";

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
