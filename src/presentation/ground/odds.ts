import { isSeating } from "../../engine/battle";
import { execute } from "../../rules";
import type { GroundBattle } from "../../rules/ground/state";
import { startTally, type Tally } from "../../rules/odds";
import type { Perspective } from "../perspective";
import type { BoardFrame, TokenBoxes } from "../presenter";
import { COLORS } from "../shapes";
import { sideColor, sideName } from "../sides";
import { deployCommand } from "./tokens";

/** The count stops once no margin is wider. */
const ENOUGH = 0.1;
/** The z-score for 95% confidence. */
const Z = 1.96;
/** Ends a slice if the clock is too coarse to do so. */
const MAX_STEPS = 2000;

interface OddsBar {
  readonly name: string;
  readonly color: string;
  readonly percent: number;
  readonly text: string;
}

/**
 * How far the further end of the Wilson interval is from the share. Unlike the normal approximation's, this margin is
 * wide when a side has won all of a few fights.
 */
export function marginOf(share: number, runs: number): number {
  const halfWidth = Z * Math.sqrt(runs * share * (1 - share) + Z ** 2 / 4);
  return (halfWidth + Z ** 2 * Math.abs(share - 0.5)) / (runs + Z ** 2);
}

/** Simulates fights a few milliseconds at a time, so that the interface never freezes. */
export class OddsCount {
  private readonly tally: Tally;
  isRunning = true;

  /** Undeployed units are assumed to deploy where their tokens stand. */
  constructor(battle: GroundBattle, boardFrame: BoardFrame, tokens: TokenBoxes, seed: number) {
    const deployed = isSeating(battle) ? execute(battle, deployCommand(battle, boardFrame, tokens)) : undefined;
    this.tally = startTally(deployed?.ok ? deployed.battle : battle, Infinity, seed);
  }

  private get counts(): number[] {
    const { wins, draws } = this.tally.odds;
    return [...Object.values(wins), draws];
  }

  get runs(): number {
    return this.counts.reduce((sum, count) => sum + count);
  }

  /** The fights that the count will take, if the shares stay as they are. */
  get total(): number {
    const { runs, counts } = this;
    const shares = runs > 0 ? counts.map((count) => count / runs) : [0.5];
    let total = runs;
    while (shares.some((share) => marginOf(share, total) > ENOUGH)) total++;
    return total;
  }

  countFor(milliseconds: number): void {
    const end = Date.now() + milliseconds;
    for (let steps = 0; this.isRunning && steps < MAX_STEPS && Date.now() <= end; steps++) {
      const hasFightEnded = this.tally.steps.next().value;
      if (hasFightEnded && this.runs === this.total) this.stop();
    }
  }

  stop(): void {
    this.isRunning = false;
  }

  bars(view: Perspective): OddsBar[] {
    const { t } = view;
    const [{ runs }, { odds }] = [this, this.tally];
    const barOf = (name: string, color: string, count: number): OddsBar => {
      const [percent, margin] = [Math.round((100 * count) / runs), Math.ceil(100 * marginOf(count / runs, runs))];
      return { name, color, percent, text: t("odds.chance", { percent, margin }) };
    };
    if (runs === 0) return [];
    return [
      ...Object.entries(odds.wins).map(([side, wins]) => barOf(sideName(t, side), sideColor(view, side), wins)),
      ...(odds.draws > 0 ? [barOf(t("odds.draw"), COLORS.objects, odds.draws)] : []),
    ];
  }
}
