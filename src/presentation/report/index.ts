import { standingEntries, type LogEntry } from "../../authority/log";
import { winnerAmong } from "../../authority/victory";
import { idsOf, type Unit } from "../../engine/battle";
import type { BattleEvent } from "../../engine/events";
import { groupBy } from "../group-by";
import { attacksIn, isNotable, wordTally, type Attack } from "../highlights";
import { toldEvents } from "../log-view";
import { listNames, type Perspective } from "../perspective";
import { presenterOf } from "../presenters";
import { eventsFor } from "../secrets";
import { sideColor } from "../side-colors";
import { sideName } from "../sides";
import { PlayerTable } from "./players";
import { Replay, sideOf } from "./replay";
import type { Closing, Report } from "./report";

/** What the viewer was told of one entry. */
interface SeenEntry {
  readonly entry: LogEntry;
  readonly events: readonly BattleEvent[];
  readonly attacks: readonly Attack[];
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

function closingFrom(view: Perspective, replay: Replay, entries: readonly LogEntry[]): Closing {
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

/** The part of the report that goes on the closing card. */
export function closingOf(view: Perspective, log: readonly LogEntry[]): Closing {
  const entries = standingEntries(log);
  return closingFrom(view, new Replay(view, entries).run(), entries);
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

function storyOf(view: Perspective, seenEntries: readonly SeenEntry[]): Report["story"] {
  const rounds = groupBy(
    seenEntries.filter(({ entry }) => entry.round > 0),
    ({ entry }) => entry.round,
  );
  return [...rounds].flatMap(([round, all]) => {
    const notable = all.flatMap(({ entry }) => toldEvents(view, { ...entry, events: entry.events.filter(isNotable) }));
    const tally = wordTally(
      view.t,
      all.flatMap(({ events }) => events),
      all.flatMap(({ attacks }) => attacks),
    );
    const lines = [...notable.map(({ line }) => line), ...(tally ? [tally] : [])];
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
  const seenEntries: SeenEntry[] = [];
  replay.run((entry) => {
    const events = toldEvents(view, entry).map(({ event }) => event);
    const attacks = attacksIn(events, (id) => {
      const fighter = replay.find(id);
      return fighter && sideOf(fighter);
    });
    table.count(entry, attacks);
    seenEntries.push({ entry, events, attacks });
  });
  const { asSeen } = replay;
  const [closing, first] = [closingFrom(view, replay, entries), log[0]];
  return {
    title: view.t("report.title", { scene }),
    ...closing,
    ...(first &&
      first.number > 0 && { summary: `${closing.summary} ${view.t("report.cutShort", { round: first.round })}` }),
    players: table.finish(asSeen),
    strength: strengthOf(replay),
    story: storyOf(asSeen, seenEntries),
  };
}
