import type { HostRow, HostView, TrackerMove } from "../../authority/host-view";
import { systemKeepsHp } from "../../authority/reconcile";
import { somePlayerOf } from "../../authority/requests";
import { findUnit, takesTurns, type Battle, type Unit } from "../../engine/battle";
import type { Row } from "../../engine/turn-orders/rows";
import { entryFields } from "../../presentation/scene-setup";
import { unknownNamer } from "../../presentation/unknown-names";
import type { Fight } from "../fight";
import { followedLayout } from "../gridless/following";
import { boardFrameOf, type PageContext } from "../pages";
import { controllersOf, fightViewOf, GM, isUnattended, publicNameOf } from "../people";
import { pluginOf } from "../plugins";
import { t } from "../text";
import type { Entry } from "../tracker/entries";
import { initiativeOf } from "../tracker/initiative";
import { leftOutOn } from "../tracker/left-out";
import { orderIn, recall, type Lineup } from "../tracker/lineup";
import { isRoundUntouched } from "../tracker/turn-rows";
import { amountIn, isHidden, isMarked, spotOf, tokenOn, WING } from "./tokens";

/** Keeps `state` small, and a click quick. */
export const MOST_UNITS = 300;

function recruitFields(context: PageContext, token: Roll20.Graphic, battle: Battle | null): object {
  const entry = entryFields(battle, boardFrameOf(context), spotOf(token));
  return { ...entry, ...pluginOf(context.setup).recruit?.(context, token, battle) };
}

/** The host rows: the tracker's tokens in `order`, then the fight's units that have no row. */
export function rowsOn(context: PageContext, order: readonly Entry[], fight?: Fight): HostRow[] {
  const battle = fight?.battle ?? null;
  const leftOut = leftOutOn(context);
  const ids = new Set([...order, ...(battle?.units ?? [])].map(({ id }) => id));
  const unknownName = unknownNamer(t, battle, ids.size);
  return [...ids].flatMap((id): HostRow[] => {
    const token = tokenOn(context, id);
    if (!token || leftOut.has(id)) return [];
    const entry = order.find((each) => each.id === id);
    const unit = battle && findUnit(battle, id);
    const hidden = isHidden(token);
    const defeated = isMarked(token);
    const amount = fight && systemKeepsHp(fight.battle) ? amountIn(token, fight.bar) : NaN;
    const spent = amount <= 0;
    const hp = Number.isFinite(amount) ? amount : undefined;
    const raised = context.setup.followsElevation ? isMarked(token, WING) : undefined;
    const snapshot = { home: spotOf(token), listed: !!entry, hidden, tokenHidden: hidden, defeated, spent, hp, raised };
    const isAlly = controllersOf(token).length > 0;
    const row: HostRow = {
      id,
      name: publicNameOf(token) ?? unknownName(id, hidden),
      initiative: entry ? initiativeOf(entry.value) : (unit?.initiative ?? null),
      isAlly,
      skippedWhenDown: context.setup.skipDownNpcs && !isAlly,
      snapshot,
      recruit: unit && takesTurns(unit) ? undefined : recruitFields(context, token, battle),
    };
    return [row];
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

export function hostViewOf(fight: Fight, countsCasualties: boolean, trackerMove: TrackerMove | undefined): HostView {
  const { battle } = fight;
  const { boardCommands, corrections } = followedLayout(fight);
  const { before: lineup } = recall(fight);
  return {
    rows: rowsOn(fight, orderIn(lineup, battle.round), fight),
    turns: turnsOf(battle, lineup),
    trackerMove,
    boardCommands,
    corrections: [...corrections, ...(pluginOf(battle).pullFromHost?.(fightViewOf(fight, GM)) ?? [])],
    countsCasualties,
    mostUnits: MOST_UNITS,
    // Roll20 names no author. Of what the battle follows, a player can change only the markers and bars of their token.
    authorOf: (id, fact) =>
      (fact === "defeated" || fact === "raised") && fight.setup.enforcement === "block" && !isUnattended(fight, id)
        ? somePlayerOf(id, t("log.tracker"))
        : undefined,
  };
}
