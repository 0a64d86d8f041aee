import type { LogEntry } from "../../authority/log";
import { systemKeepsHp } from "../../authority/reconcile";
import type { Unit } from "../../engine/battle";
import { idsIn } from "../../engine/vocabulary";
import { FALLS, type Attack } from "../highlights";
import { listNames, type Perspective } from "../perspective";
import { eventsFor, secrecyIn } from "../secrets";
import { sideName } from "../sides";
import { sideOf, type Fighter, type Replay } from "./replay";
import type { Figure, Report } from "./report";

interface Row extends Record<Figure, number> {
  readonly player: string | undefined;
  readonly side: string;
  readonly fighters: Set<Fighter>;
}

/** The report's table: a row for each player's unit, and one for each side's NPCs. It is filled as the log is replayed. */
export class PlayerTable {
  private readonly rows = new Map<Fighter | string, Row>();
  private readonly entries = new Map<number, LogEntry>();

  constructor(
    private readonly view: Perspective,
    private readonly replay: Replay,
    private readonly playerOf: (unit: Unit) => string | undefined,
  ) {}

  /** `attacks` are those that the viewer was told of. */
  count(entry: LogEntry, attacks: readonly Attack[]): void {
    this.entries.set(entry.number, entry);
    for (const { unit, isHit } of attacks) {
      this.add(unit, "attacks", 1);
      if (isHit) this.add(unit, "hits", 1);
    }
    // Where we keep HP, a hit takes 1. A hit with no `damaged` event took the last, so later hits take none.
    const lastBlows = new Map<string, string>();
    const events = eventsFor(entry, entry.command?.unit, this.view.viewer);
    events.forEach(({ type, unit = "", units, target = "", amount }, index) => {
      if (type === "hit" && !lastBlows.has(target)) {
        this.countResult(entry, target, unit, ["taken", "dealt"], 1);
        if (events[index + 1]?.type !== "damaged") lastBlows.set(target, unit);
      }
      if (type === "hpLost") this.countResult(entry, unit, undefined, ["taken", "dealt"], Number(amount));
      for (const id of FALLS.includes(type) ? idsIn(units ?? unit) : []) {
        this.countResult(entry, id, lastBlows.get(id), ["falls", "felled"], 1);
        lastBlows.delete(id);
      }
    });
  }

  /** The finished rows, without figures that the log cannot give. `view` supplies the units' names. */
  finish(view: Perspective): Report["players"] {
    for (const fighter of this.replay.fighters) if (fighter.seen) this.rowOf(fighter, fighter.seen.side);
    const rows = [...this.rows.values()];
    const weRoll = !systemKeepsHp(view.battle);
    const hasDamage = weRoll || rows.some(({ taken }) => taken > 0);
    const hasKills = hasDamage || rows.some(({ felled }) => felled > 0);
    const ranks = new Map(this.replay.fighters.map((fighter, index) => [fighter, index]));
    const byRank = (a: Fighter, b: Fighter): number => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0);
    const named = rows.map(({ player, side, fighters, attacks, hits, dealt, taken, felled, falls }) => ({
      isNpc: !player,
      name: player ?? view.t("report.npcs", { side: sideName(view.t, side) }),
      units: listNames(
        view,
        [...fighters].sort(byRank).map(({ unit }) => unit.id),
      ),
      attacks,
      ...(weRoll && { hits }),
      ...(hasDamage && { dealt, taken }),
      ...(hasKills && { felled }),
      falls,
    }));
    return named
      .sort((a, b) => Number(a.isNpc) - Number(b.isNpc) || a.name.localeCompare(b.name))
      .map(({ isNpc, ...row }) => row);
  }

  /** Counts damage or a fall that the viewer saw, and credits a visible enemy: `striker`, or else the log's credit. */
  private countResult(
    entry: LogEntry,
    id: string,
    striker: string | undefined,
    [suffered, caused]: [Figure, Figure],
    amount: number,
  ): void {
    const { viewer } = this.view;
    if (secrecyIn(entry, viewer)(id)) return;
    this.add(id, suffered, amount);
    const credit = entry.credits?.find(({ unit }) => unit === id);
    const by = striker ?? credit?.by;
    const attack = striker ? entry : this.entries.get(credit?.entry ?? -1);
    const [victim, attacker] = [this.replay.find(id), this.replay.find(by)];
    if (!by || !attack || !victim || !attacker || sideOf(victim) === sideOf(attacker)) return;
    if (![by, id].some(secrecyIn(attack, viewer))) this.add(by, caused, amount);
  }

  private add(id: string, figure: Figure, amount: number): void {
    const fighter = this.replay.find(id);
    if (fighter) this.rowOf(fighter, fighter.seen?.side ?? sideOf(fighter))[figure] += amount;
  }

  private rowOf(fighter: Fighter, side: string): Row {
    const player = this.playerOf(fighter.unit);
    const key = player ? fighter : side;
    const figures = { attacks: 0, hits: 0, dealt: 0, taken: 0, felled: 0, falls: 0 };
    const row = this.rows.get(key) ?? { player, side, fighters: new Set(), ...figures };
    row.fighters.add(fighter);
    this.rows.set(key, row);
    return row;
  }
}
