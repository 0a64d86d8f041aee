import { CASUALTY_TIME } from "../authority/reconcile";
import { findUnit } from "../engine/battle";
import { distanceBetween, type Point } from "../presentation/shapes";
import { isForUs } from "./chat/links";
import { currentFight, fightOn, type Fight } from "./fight";
import { followBattle } from "./gridless/following";
import { guarded, type Handler } from "./guarded";
import { forgetDeletedPages, pageContextOf } from "./pages";
import { GM } from "./people";
import { PLUGINS } from "./plugins";
import { pullFromHost, pushToHost } from "./referee";
import { newSession, type Session } from "./session";
import { judgeDrag } from "./sync/drag";
import { drawBoard } from "./sync/drawing";
import { lastSeen } from "./sync/snapshots";
import { amountIn, isMarked, spotOf, WING } from "./sync/tokens";
import { causeIn } from "./tracker/change";
import { readRows } from "./tracker/rows";
import { arrangementBy } from "./tracker/sorting";
import { dispatch } from "./verbs/dispatch";

/** Long enough for another script to answer a change to the tracker with one of its own. */
const SCRIPT_TIME = 500;
/** A browser that has only just connected misses whispers. */
const LOADING_TIME = 10_000;
/** The properties of a token that matter to the battle, beside its place, size and health. */
const WATCHED = ["name", "showname", "showplayers_name", "layer", "controlledby", "represents"] as const;

type TokenProperties = Roll20.Properties["graphic"];

function reconcileNow(session: Session): void {
  pullFromHost(session, { countsCasualties: session.casualtyTimer === undefined });
  pushToHost(session);
}

function reconcileSoon(session: Session): void {
  const onTime = (): void => {
    session.casualtyTimer = undefined;
    reconcileNow(session);
    session.trackerCause = undefined;
  };
  clearTimeout(session.casualtyTimer);
  session.casualtyTimer = setTimeout(guarded(onTime), CASUALTY_TIME);
}

/** Another script's command may change tokens or the tracker, and scripts' changes fire no event. */
function onOtherCommand(session: Session, command: string): void {
  session.trackerCause = causeIn(command) ?? session.trackerCause;
  reconcileSoon(session);
}

function onTrackerChange(session: Session, _campaign: unknown, before: Roll20.Properties["campaign"]): void {
  if (!currentFight()) {
    session.arrangement = arrangementBy(readRows(before.turnorder), readRows()) ?? session.arrangement;
    return;
  }
  session.trackerCause = "hand";
  guarded(reconcileNow)(session);
  session.trackerCause = undefined;
  clearTimeout(session.trackerTimer);
  session.trackerTimer = setTimeout(
    guarded(() => reconcileNow(session)),
    SCRIPT_TIME,
  );
}

function onChat(session: Session, message: Roll20.Message): void {
  if (message.type !== "api") return;
  if (!isForUs(message.content)) return onOtherCommand(session, message.content);
  // A message from a script has no player.
  const player = getObj("player", message.playerid);
  if (!player) return;
  // Guarded separately, so that the GM can still end a battle whose reconciling throws.
  guarded(pullFromHost)(session, { countsCasualties: true });
  dispatch(session, player, message);
  followBattle();
  // The command may have given the turn to a unit that is skipped, or started a round in a new order.
  guarded(pullFromHost)(session, { countsCasualties: true });
  pushToHost(session);
}

function hasHealthChanged(fight: Fight, token: Roll20.Graphic, before: TokenProperties): boolean {
  const hpBefore = parseFloat(String(before[`bar${fight.bar}_value`]));
  // An empty bar is NaN, which only `Object.is` finds equal to itself.
  const isSameHp = Object.is(amountIn(token, fight.bar), hpBefore);
  return !isSameHp || isMarked(token) !== lastSeen(fight, token.id)?.defeated;
}

const hasWingChanged = (fight: Fight, token: Roll20.Graphic): boolean =>
  fight.setup.followsElevation && isMarked(token, WING) !== !!lastSeen(fight, token.id)?.raised;

function onDrag(session: Session, token: Roll20.Graphic, origin: Point): void {
  pullFromHost(session, { countsCasualties: true });
  const fight = fightOn(token.get("_pageid"));
  const mayStay = !fight || judgeDrag(session, fight, token, origin);
  pushToHost(session, mayStay ? undefined : new Map([[token.id, origin]]));
}

function onTokenChange(session: Session, token: Roll20.Graphic, before: TokenProperties): void {
  const fight = fightOn(token.get("_pageid"));
  if (!fight || !findUnit(fight.battle, token.id)) return;
  if (hasHealthChanged(fight, token, before)) reconcileSoon(session);

  const origin = { x: Number(before.left), y: Number(before.top) };
  const isMoved = distanceBetween(origin, spotOf(token)) >= 1;
  const isResized =
    Number(before.width) !== Number(token.get("width")) || Number(before.height) !== Number(token.get("height"));
  if (isMoved) session.spots.delete(token.id);
  // Resizing a token moves its centre too, and is no drag.
  if (isMoved && !isResized) onDrag(session, token, origin);
  else if (isResized || hasWingChanged(fight, token) || WATCHED.some((name) => before[name] !== token.get(name)))
    reconcileNow(session);
}

function onPageChange(session: Session, { id }: Roll20.Page): void {
  const found = pageContextOf(id);
  if (found.ok && found.context.setup.enabled) drawBoard(found.context);
  if (fightOn(id)) reconcileNow(session);
}

/** Resends the cards of a player who reloads, since they are not archived. The GM gets those of a player who leaves. */
function onPresence(session: Session, player: Roll20.Player): void {
  const greet = (): void => {
    session.prompted.delete(playerIsGM(player.id) ? GM.id : player.id);
    reconcileNow(session);
  };
  if (player.get("_online")) setTimeout(guarded(greet), LOADING_TIME);
  else reconcileNow(session);
}

export function listen(): void {
  const session = newSession();
  const handler = <Given extends unknown[]>(run: (session: Session, ...given: Given) => void): Handler<Given> =>
    guarded((...given: Given) => run(session, ...given));
  on("chat:message", handler(onChat));
  on("change:graphic", handler(onTokenChange));
  on("destroy:graphic", handler(reconcileSoon));
  on("change:campaign:turnorder", handler(onTrackerChange));
  on("change:page", handler(onPageChange));
  on("change:player:_online", handler(onPresence));
  forgetDeletedPages();
  for (const plugin of Object.values(PLUGINS)) plugin.forgetDeleted?.();
  reconcileNow(session);
}
