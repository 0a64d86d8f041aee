import { systemKeepsHp } from "../../authority/health";
import { standingEntries, winnerAmong, type LogEntry } from "../../authority/log";
import { idsOf, type Unit } from "../../engine/battle";
import { idsIn } from "../../engine/vocabulary";
import { groupBy } from "../group-by";
import { attacksIn, FALLS, type Attack } from "../highlights";
import { sumUp, toldEvents } from "../log-view";
import { listNames, type Perspective, type Translate } from "../perspective";
import { presenterOf } from "../presenters";
import { eventsFor, secrecyIn } from "../secrets";
import { sideColor, sideName } from "../sides";
import { isAboutSecret } from "../wording";
import { Replay, sideOf, type Fighter } from "./replay";
import type { Closing, Figure, Report } from "./report";

interface Row extends Record<Figure, number> {
  readonly name: string;
  readonly isNpc: boolean;
  readonly fighters: Set<Fighter>;
}

/** The report's table: a row for each player's unit, and one for each side's NPCs. It is filled as the log is replayed. */
class PlayerTable {
  private readonly rows = new Map<Fighter | string, Row>();
  private readonly entries = new Map<number, LogEntry>();

  constructor(
    private readonly view: Perspective,
    private readonly replay: Replay,
    private readonly playerOf: (unit: Unit) => string | undefined,
  ) {}

  /** Returns the attacks that it counted, which are those that the viewer was told of. */
  count(entry: LogEntry): Attack[] {
    this.entries.set(entry.number, entry);
    const events = eventsFor(entry, entry.command?.unit, this.view.viewer);
    const isSecret = secrecyIn(entry, this.view.viewer);
    const told = events.filter((event) => !isAboutSecret(event, isSecret));
    const attacks = attacksIn(told, (id) => this.replay.sideOf(id));
    for (const { unit, isHit } of attacks) {
      this.add(unit, "attacks", 1);
      if (isHit) this.add(unit, "hits", 1);
    }
    // Where we keep HP, a hit takes 1. A hit with no `damaged` event took the last, so later hits take none.
    const lastBlows = new Map<string, string>();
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
    return attacks;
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
    rows.sort((a, b) => Number(a.isNpc) - Number(b.isNpc) || a.name.localeCompare(b.name));
    return rows.map(({ name, fighters, attacks, hits, dealt, taken, felled, falls }) => ({
      name,
      units: listNames(view, idsOf([...fighters].sort(byRank).map(({ unit }) => unit))),
      attacks,
      ...(weRoll && { hits }),
      ...(hasDamage && { dealt, taken }),
      ...(hasKills && { felled }),
      falls,
    }));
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
    const [side, enemySide] = [this.replay.sideOf(id), this.replay.sideOf(by)];
    if (!by || !attack || !side || !enemySide || side === enemySide) return;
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
    const nameRow = (t: Translate): string => player ?? t("report.npcs", { side: sideName(t, side) });
    const row = this.rows.get(key) ?? { name: nameRow(this.view.t), isNpc: !player, fighters: new Set(), ...figures };
    row.fighters.add(fighter);
    this.rows.set(key, row);
    return row;
  }
}

/** A unit that fell counts as a casualty even if it came back, as a player's does on the Ground Grid. */
function casualtiesOf({ fighters, asSeen: view }: Replay): string[] {
  const known = fighters.flatMap(({ unit, seen, hasFallen }) => (seen ? { ...unit, ...seen, hasFallen } : []));
  return [...groupBy(known, ({ side }) => side)].map(([id, units]) => {
    const lost = idsOf(units.filter(({ status }) => status !== "active"));
    const back = idsOf(units.filter(({ status, hasFallen }) => status === "active" && hasFallen));
    const side = sideName(view.t, id);
    const word = (key: string, ids: string[]): string[] =>
      ids.length > 0
        ? [view.t(key, { side, count: ids.length, total: units.length, units: listNames(view, ids) })]
        : [];
    const texts = [...word("report.lost", lost), ...word(lost.length > 0 ? "report.alsoBack" : "report.back", back)];
    return texts.join(" ") || view.t("report.noLosses", { side });
  });
}

function closingOf(view: Perspective, replay: Replay, entries: readonly LogEntry[]): Closing {
  const { battle, viewer, t } = view;
  const told = entries.flatMap((entry) => eventsFor(entry, undefined, viewer));
  // Hide a hidden unit's position, so that players do not count it as escaped.
  const known = replay.fighters.flatMap(({ unit, seen }) =>
    seen ? { ...unit, ...seen, at: viewer.isGM || !unit.hidden ? unit.at : null } : [],
  );
  const winner = winnerAmong(battle, known);
  const length = t(battle.round > 0 ? "report.ended" : "report.endedUnfought", { round: battle.round });
  return {
    summary: winner === undefined ? length : `${t("report.won", { side: sideName(t, winner) })} ${length}`,
    objectives: presenterOf(battle).objectives?.(view, told) ?? [],
    casualties: casualtiesOf(replay),
  };
}

function strengthOf({ fighters, standing, asSeen: view }: Replay): Report["strength"] {
  const rounds: string[][] = [];
  for (let round = 0; round <= view.battle.round; round++) rounds.push(standing[round] ?? rounds[round - 1] ?? []);
  const sides = new Set([...fighters.flatMap(({ seen }) => seen?.side ?? []), ...rounds.flat()]);
  return [...sides].map((side) => ({
    side: sideName(view.t, side),
    color: sideColor(view, side),
    counts: rounds.map((stood) => stood.filter((each) => each === side).length),
  }));
}

/** `counted` are the log's entries, each with its attacks. */
function storyOf(view: Perspective, counted: ReadonlyMap<LogEntry, readonly Attack[]>): Report["story"] {
  const fought = [...counted.keys()].filter(({ round }) => round > 0);
  return [...groupBy(fought, ({ round }) => round)].flatMap(([round, entries]) => {
    const told = entries.flatMap((entry) => toldEvents(view, entry));
    const attacks = entries.flatMap((entry) => counted.get(entry) ?? []);
    const lines = sumUp(view, told, attacks);
    return lines.length > 0 ? [{ heading: view.t("status.round", { round }), lines }] : [];
  });
}

/** The whole fight as the viewer saw it at the time, without what was undone. */
export function reportOf(
  view: Perspective,
  log: readonly LogEntry[],
  scene: string,
  playerOf: (unit: Unit) => string | undefined,
): Report {
  const entries = standingEntries(log);
  const replay = new Replay(view, entries);
  const table = new PlayerTable(view, replay, playerOf);
  const counted = new Map<LogEntry, Attack[]>();
  replay.run((entry) => counted.set(entry, table.count(entry)));
  const { asSeen } = replay;
  const [closing, first] = [closingOf(view, replay, entries), log[0]];
  return {
    title: view.t("report.title", { scene }),
    ...closing,
    ...(first &&
      first.number > 0 && { summary: `${closing.summary} ${view.t("report.cutShort", { round: first.round })}` }),
    players: table.finish(asSeen),
    strength: strengthOf(replay),
    story: storyOf(asSeen, counted),
  };
}
