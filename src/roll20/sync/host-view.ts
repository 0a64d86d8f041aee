import type { HostRow, HostView } from "../../authority/host-view";
import { systemKeepsHp } from "../../authority/reconcile";
import { findUnit, isPresent, type Battle } from "../../engine/battle";
import { entryFields } from "../../presentation/scene-setup";
import type { Fight } from "../fight";
import { followedLayout } from "../gridless/following";
import { boardFrameOf, type PageContext } from "../pages";
import { controllersOf, fightViewOf, GM } from "../people";
import { pluginOf } from "../plugins";
import { amountIn, isHidden, isMarked, nameOfToken, spotOf, tokenOn } from "./tokens";
import { listingsOn, rankOf, trackerMove } from "./tracker";

/** Keeps `state` small, and a click quick. */
export const MOST_UNITS = 300;

function recruitFields(context: PageContext, token: Roll20.Graphic, battle: Battle | null): object {
  const entry = entryFields(battle, boardFrameOf(context), spotOf(token));
  return { ...entry, ...pluginOf(context.setup).recruit?.(context, token, battle) };
}

/**
 * The tokens of the fight and of the tracker. Stepping rotates Roll20's tracker, so their order is that of their
 * initiative, with ties as the battle has them. With no fight, they are those with which one would begin.
 */
export function rowsOn(context: PageContext, fight?: Fight): HostRow[] {
  const listings = listingsOn(context);
  const battle = fight?.battle ?? null;
  const ids = new Set([...(battle?.units ?? []).map(({ id }) => id), ...listings.keys()]);
  const rows = [...ids].flatMap((id): HostRow[] => {
    const token = tokenOn(context, id);
    if (!token) return [];
    const listing = listings.get(id);
    const unit = battle && findUnit(battle, id);
    const hidden = isHidden(token);
    const defeated = isMarked(token);
    const amount = fight && systemKeepsHp(fight.battle) ? amountIn(token, fight.bar) : NaN;
    const spent = amount <= 0;
    const hp = spent && Number.isFinite(amount) ? amount : undefined;
    const snapshot = { home: spotOf(token), listed: !!listing, hidden, tokenHidden: hidden, defeated, spent, hp };
    const row: HostRow = {
      id,
      name: nameOfToken(token),
      initiative: (listing ?? unit)?.initiative ?? null,
      isAlly: controllersOf(token).length > 0,
      snapshot,
      recruit: unit && isPresent(unit) ? undefined : recruitFields(context, token, battle),
    };
    return [row];
  });
  return rows.sort((a, b) => rankOf(b.initiative) - rankOf(a.initiative));
}

export function hostViewOf(fight: Fight, countsCasualties: boolean): HostView {
  const { battle } = fight;
  const { boardCommands, corrections } = followedLayout(fight);
  return {
    rows: rowsOn(fight, fight),
    trackerMove: trackerMove(fight),
    boardCommands,
    corrections: [...corrections, ...(pluginOf(battle).pullFromHost?.(fightViewOf(fight, GM)) ?? [])],
    countsCasualties,
    mostUnits: MOST_UNITS,
  };
}
