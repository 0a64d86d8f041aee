import * as v from "valibot";
import { hasFlight } from "../../authority/follow-tokens";
import { healthToRestore, systemKeepsHp } from "../../authority/health";
import {
  needsDefeatMark,
  snapshotSchema,
  type Counting,
  type HostRow,
  type HostSnapshot,
  type HostView,
  type Snapshots,
  type TrackerMove,
} from "../../authority/host-view";
import { keyFor, readOr, unitRecords } from "../../authority/records";
import { findUnit, takesTurns, type Battle, type Unit } from "../../engine/battle";
import type { Row } from "../../engine/turn-orders";
import { layoutCommands } from "../../presentation/gridless/following";
import { unknownNamer } from "../../presentation/perspective";
import { entryFields } from "../../presentation/scene-setup";
import { fightOnPage, headingIn, type Fight } from "../fight";
import { after } from "../guarded";
import { conditionsOn } from "../markers";
import { boardFrameOf, type PageContext } from "../pages";
import { controllersOf, fightViewOf, GM, isUnattended, publicNameOf } from "../people";
import { pluginOf } from "../plugins";
import { healthOf, setHealth } from "../sheets/attacks";
import { recordsOn, write } from "../store";
import { t } from "../text";
import {
  initiativeOf,
  isRoundUntouched,
  leftOutOn,
  orderIn,
  recallLineup,
  type Entry,
  type Lineup,
} from "../tracker/lineup";
import { isHidden, isMarked, setMarked, spotOf, tokenOn, WING, withTokens } from "./tokens";

const INTERVAL = 2000;

function linkedAmounts(): string {
  const records = recordsOn("battle");
  const { bar } = headingIn(records);
  const tokens = readOr(v.array(v.string()), records, "order", []).flatMap((id) => getObj("graphic", id) ?? []);
  const linked = tokens.filter((token) => token.get(`bar${bar}_link`));
  return linked
    .map((token) => `${token.id} ${token.get(`bar${bar}_value`)}`)
    .sort()
    .join();
}

/** A bar that follows a character's sheet may change with no event, so those of a fight's units are polled. */
export function watchLinkedBars(onChange: () => void, before: string = linkedAmounts()): void {
  after(INTERVAL, () => {
    const now = linkedAmounts();
    watchLinkedBars(onChange, now);
    if (now !== before) onChange();
  });
}

/** Roll20 has one way to hide a token, so `tokenHidden` is not stored. `marked` is the dead marker. */
const storedSchema = v.object({ ...v.omit(snapshotSchema, ["tokenHidden", "defeated"]).entries, marked: v.boolean() });

const seenIn = unitRecords(
  "seen",
  v.pipe(
    storedSchema,
    v.transform(({ marked, ...facts }): HostSnapshot => ({ ...facts, tokenHidden: facts.hidden, defeated: marked })),
  ),
);

export const lastSeen = ({ ledger }: Fight, id: string): HostSnapshot | undefined => seenIn(ledger.records, id);

export function saveSnapshots(snapshots: Snapshots): void {
  const records = [...snapshots].map(([id, { tokenHidden, defeated: marked, raised, ...facts }]) => [
    keyFor("seen", id),
    JSON.stringify({ ...facts, marked, raised: raised || undefined }),
  ]);
  write("battle", Object.fromEntries(records));
}

/** Writes the HP that an undo or a redo asks for. */
export function restoreBars(fight: Fight): void {
  for (const { unit, to } of healthToRestore(fight.ledger.records, (id) => healthOf(fight, id) ?? {}))
    setHealth(fight, unit, to);
}

/**
 * Writes to the tokens who is hidden, down or aloft, as after an undo. Skips edits that the battle has not followed
 * yet.
 */
export function pushStatus(fight: Fight, leftOut: ReadonlySet<string>): void {
  const snapshots = new Map<string, HostSnapshot>();
  const showsWings = fight.setup.followsElevation && hasFlight(fight.battle);
  for (const { unit, token } of withTokens(fight, fight.battle.units)) {
    const last = lastSeen(fight, unit.id);
    if (!last || leftOut.has(unit.id)) continue;
    const defeated = last.defeated === isMarked(token) ? needsDefeatMark(fight.battle, unit, last) : last.defeated;
    const hidden = last.hidden === isHidden(token) ? unit.hidden : last.hidden;
    if (defeated !== last.defeated) setMarked(token, defeated);
    if (hidden !== last.hidden) token.set({ layer: hidden ? "gmlayer" : "objects" });
    const isWingDue = showsWings && !!last.raised === isMarked(token, WING) && !!last.raised !== !!unit.aloft;
    const raised = isWingDue ? !!unit.aloft : last.raised;
    if (isWingDue) setMarked(token, !!unit.aloft, WING);
    if (defeated !== last.defeated || hidden !== last.hidden || isWingDue)
      snapshots.set(unit.id, { ...last, defeated, hidden, raised });
  }
  saveSnapshots(snapshots);
}

/** Keeps `state` small, and a click quick. */
export const MAX_UNITS = 300;

function recruitFields(context: PageContext, token: Roll20.Graphic, battle: Battle | null): object {
  const entry = entryFields(battle, boardFrameOf(context), spotOf(token));
  return { ...entry, ...pluginOf(context.setup).recruit?.(context, token, battle) };
}

function snapshotNow({ setup }: PageContext, token: Roll20.Graphic, listed: boolean, fight?: Fight): HostSnapshot {
  const [hidden, defeated] = [isHidden(token), isMarked(token)];
  const { hp, temp } = (fight && systemKeepsHp(fight.battle) && healthOf(fight, token.id)) || {};
  const spent = hp !== undefined && hp <= 0;
  const raised = setup.followsElevation ? isMarked(token, WING) : undefined;
  return { home: spotOf(token), listed, hidden, tokenHidden: hidden, defeated, spent, hp, temp, raised };
}

/** The host rows: the tracker's tokens in `order`, then the fight's units that have no row. */
export function rowsOn(context: PageContext, order: readonly Entry[], fight?: Fight): HostRow[] {
  const battle = fight?.battle ?? null;
  const leftOut = leftOutOn(context);
  const ids = new Set([...order, ...(battle?.units ?? [])].map(({ id }) => id));
  const firstRows = new Map([...order].reverse().map((entry) => [entry.id, entry]));
  const unknownName = unknownNamer(t, battle, ids.size);
  return [...ids].flatMap((id): HostRow | [] => {
    const token = tokenOn(context, id);
    if (!token || leftOut.has(id)) return [];
    const entry = firstRows.get(id);
    const unit = battle && findUnit(battle, id);
    const isAlly = controllersOf(token).length > 0;
    return {
      id,
      name: publicNameOf(token) ?? unknownName(id, isHidden(token)),
      initiative: entry ? initiativeOf(entry.value) : (unit?.initiative ?? null),
      isAlly,
      skippedWhenDown: context.setup.skipDownNpcs && !isAlly,
      snapshot: snapshotNow(context, token, !!entry, fight),
      conditions: conditionsOn(token),
      recruit: unit && takesTurns(unit) ? undefined : recruitFields(context, token, battle),
    };
  });
}

/** The turn order. While a cleared tracker is being refilled, units with no row yet neither lose nor repeat a turn. */
function turnsOf(battle: Battle, lineup: Lineup): Row[] {
  const listed = orderIn(lineup, battle.round).map(({ id, value }) => ({ unit: id, initiative: initiativeOf(value) }));
  if (lineup.finishing?.round !== battle.round) return listed;
  const unlisted = battle.units.filter((unit) => takesTurns(unit) && !listed.some((row) => row.unit === unit.id));
  const begun = isRoundUntouched(battle) ? [] : unlisted.filter(({ lastTurn }) => lastTurn >= battle.round);
  const rowsOf = (units: readonly Unit[]): Row[] => units.map(({ id, initiative }) => ({ unit: id, initiative }));
  const waiting = listed.findIndex(({ unit }) => (findUnit(battle, unit)?.lastTurn ?? 0) < battle.round);
  listed.splice(waiting < 0 ? listed.length : waiting, 0, ...rowsOf(begun.filter(({ acting }) => acting)));
  const done = begun.filter(({ acting }) => !acting);
  return [...rowsOf(done), ...listed, ...rowsOf(unlisted.filter((unit) => !begun.includes(unit)))];
}

export function hostViewOf(fight: Fight, counting: Counting, trackerMove: TrackerMove | undefined): HostView {
  const { battle } = fight;
  const { boardCommands, corrections } = layoutCommands(fightOnPage(fight), boardFrameOf(fight).layout);
  const { before: lineup } = recallLineup(fight);
  return {
    rows: rowsOn(fight, orderIn(lineup, battle.round), fight),
    turns: turnsOf(battle, lineup),
    trackerMove,
    boardCommands,
    corrections: [...corrections, ...(pluginOf(battle).pullFromHost?.(fightViewOf(fight, GM)) ?? [])],
    ...counting,
    lastSeen: (id) => lastSeen(fight, id),
    mostUnits: MAX_UNITS,
    selfSeating: fight.setup.selfSeating ? fightViewOf(fight, GM).view : undefined,
    // Roll20 names no author. Of what the battle follows, a player can change only the markers and bars of their token.
    // So those get a stand-in author, with the rights of the unit's players.
    authorOf: (id, fact) =>
      (fact === "defeated" || fact === "raised") && fight.setup.enforcement === "block" && !isUnattended(fight, id)
        ? { id: "", name: t("log.tracker"), isGM: false, owns: (unitId) => unitId === id }
        : undefined,
  };
}
