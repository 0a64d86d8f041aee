import { isSeating } from "../../engine/battle";
import { ODDS_RUNS, OddsCount } from "../../presentation/ground/odds";
import {
  BattleWindow,
  singlePart,
  type ClosingOptions,
  type WindowOptions,
  type WindowParts,
} from "../apps/battle-window";
import { perspectiveOf, type Fight } from "../combat/fight";
import { inBackground, pause } from "../core/module";
import { boardFrameOf } from "../scene/setup";
import { wantedBoxes } from "../sync/placement";
import type { Client } from "../ui/client";
import { asGround } from "./fight";

/** In milliseconds: less than a frame of counting, and then a rest for whatever else the tab has to do. */
const SLICE = 12;
const SLICES_BETWEEN_REDRAWS = 15;

class OddsWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: "battle-zones-odds",
    window: { title: "BATTLEZONES.odds.title", icon: "fa-solid fa-scale-balanced" },
    position: { width: 380, height: "auto" },
    actions: { stop: OddsWindow.prototype.stop, count: OddsWindow.prototype.countAnew },
  };

  static override PARTS: WindowParts = singlePart("ground/odds");

  private count: OddsCount | undefined;
  private counted = "";

  override open(): void {
    super.open();
    this.countAnew();
  }

  override close(options?: ClosingOptions): Promise<this> {
    this.count?.stop();
    return super.close(options);
  }

  stop(): void {
    this.count?.stop();
  }

  countAnew(): void {
    const fight = asGround(this.client.combats.fightInView());
    const begun =
      fight &&
      OddsCount.of(fight.battle, boardFrameOf(fight), wantedBoxes(this.client.mover, fight), fight.ledger.head.logged);
    this.count?.stop();
    this.count = begun?.ok ? begun.count : undefined;
    this.counted = this.stampOf(fight);
    if (this.count) inBackground(this.keepCounting(this.count));
  }

  /** Changes with whatever the odds depend on. Before deployment, that includes where the tokens stand. */
  private stampOf(fight: Fight | undefined): string {
    const boxes = fight && isSeating(fight.battle) ? [...wantedBoxes(this.client.mover, fight)] : [];
    return JSON.stringify([fight?.combat.id, fight?.ledger.head.logged, boxes]);
  }

  private async keepCounting(count: OddsCount): Promise<void> {
    for (let slice = 0; count.isRunning; slice++) {
      await pause(0);
      count.countFor(SLICE);
      if (this.isOpen && (slice % SLICES_BETWEEN_REDRAWS === 0 || !count.isRunning)) this.refresh();
    }
  }

  protected override isWanted(): boolean {
    return asGround(this.client.combats.fightInView()) !== undefined;
  }

  protected prepare(): object {
    const { count } = this;
    const fight = this.client.combats.fightInView();
    return {
      bars: fight && count?.bars(perspectiveOf(fight)),
      runs: count?.runs ?? 0,
      total: ODDS_RUNS,
      running: count?.isRunning,
      isStale: this.counted !== this.stampOf(fight),
    };
  }
}

export const openOdds = (client: Client): void => client.windows.open("odds", () => new OddsWindow(client));
