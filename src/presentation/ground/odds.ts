import { isSeating } from "../../engine/battle";
import { execute } from "../../rules";
import type { GroundBattle } from "../../rules/ground/state";
import { startTally, type Tally } from "../../rules/odds";
import type { Perspective } from "../perspective";
import type { BoardFrame, TokenBoxes } from "../presenter";
import { COLORS } from "../shapes";
import { sideColor, sideName } from "../sides";
import { deployCommand } from "./tokens";

export const ODDS_RUNS = 200;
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

/** Half the width of the Wilson interval. Unlike the normal approximation, it is not 0 when a side wins every fight. */
function marginOf(count: number, runs: number): number {
  return (Z * Math.sqrt((count * (runs - count)) / runs + Z ** 2 / 4)) / (runs + Z ** 2);
}

/** Simulates fights a few milliseconds at a time, so that the interface never freezes. */
export class OddsCount {
  private readonly tally: Tally;
  isRunning = true;

  /** Undeployed units are assumed to deploy where their tokens stand. */
  constructor(battle: GroundBattle, boardFrame: BoardFrame, tokens: TokenBoxes, seed: number) {
    const deployed = isSeating(battle) ? execute(battle, deployCommand(battle, boardFrame, tokens)) : undefined;
    this.tally = startTally(deployed?.ok ? deployed.battle : battle, ODDS_RUNS, seed);
  }

  get runs(): number {
    const { wins, draws } = this.tally.odds;
    return Object.values(wins).reduce((sum, count) => sum + count, draws);
  }

  countFor(milliseconds: number): void {
    const end = Date.now() + milliseconds;
    for (let steps = 0; this.isRunning && steps < MAX_STEPS && Date.now() <= end; steps++)
      this.isRunning = !this.tally.steps.next().done;
  }

  stop(): void {
    this.isRunning = false;
  }

  bars(view: Perspective): OddsBar[] {
    const { t } = view;
    const [{ runs }, { odds }] = [this, this.tally];
    const barOf = (name: string, color: string, count: number): OddsBar => {
      const [percent, margin] = [Math.round((100 * count) / runs), Math.ceil(100 * marginOf(count, runs))];
      return { name, color, percent, text: t("odds.chance", { percent, margin }) };
    };
    if (runs === 0) return [];
    return [
      ...Object.entries(odds.wins).map(([side, wins]) => barOf(sideName(t, side), sideColor(view, side), wins)),
      ...(odds.draws > 0 ? [barOf(t("odds.draw"), COLORS.objects, odds.draws)] : []),
    ];
  }
}
