import { isSeating } from "../../engine/battle";
import type { Result } from "../../engine/result";
import { execute } from "../../rules";
import type { GroundBattle } from "../../rules/ground/state";
import { countOdds, type Odds } from "../../rules/odds";
import type { Perspective } from "../perspective";
import type { BoardFrame, TokenBoxes } from "../presenter";
import { COLORS } from "../shapes";
import { sideColor, sideName } from "../sides";
import { deployCommand } from "./tokens";

export const ODDS_RUNS = 200;
/** The z-score for 95% confidence. */
const Z = 1.96;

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
  private odds: Odds = { wins: {}, draws: 0 };
  isRunning = true;

  private constructor(private readonly counting: Generator<Odds, Odds>) {}

  /** Undeployed units are assumed to deploy where their tokens stand. */
  static of(
    battle: GroundBattle,
    boardFrame: BoardFrame,
    tokens: TokenBoxes,
    seed: number,
  ): Result<{ count: OddsCount }> {
    const deployed = isSeating(battle) ? execute(battle, deployCommand(battle, boardFrame, tokens)) : undefined;
    const counted = countOdds(deployed?.ok ? deployed.battle : battle, { runs: ODDS_RUNS, seed });
    return counted.ok ? { ok: true, count: new OddsCount(counted.counting) } : counted;
  }

  get runs(): number {
    return Object.values(this.odds.wins).reduce((sum, wins) => sum + wins, this.odds.draws);
  }

  /** `maxSteps` ends a slice if the clock is too coarse to do so. */
  countFor(milliseconds: number, maxSteps: number = 2000): void {
    const end = Date.now() + milliseconds;
    for (let steps = 0; this.isRunning && steps < maxSteps && Date.now() <= end; steps++) {
      const { value, done = false } = this.counting.next();
      [this.odds, this.isRunning] = [value, !done];
    }
  }

  stop(): void {
    this.isRunning = false;
  }

  bars(view: Perspective): OddsBar[] {
    const { t } = view;
    const { runs, odds } = this;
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
