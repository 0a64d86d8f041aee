import { distanceBetween } from "../presentation/shapes";
import { warning } from "./cards/notices";
import { isForUs } from "./chat/links";
import { whisper } from "./chat/whisper";
import { fightOn } from "./fight";
import { forgetDeletedPages, pageContextOf } from "./pages";
import { GM } from "./people";
import { PLUGINS } from "./plugins";
import { pullFromHost, pushToHost } from "./referee";
import { session } from "./session";
import { judgeDrag } from "./sync/drag";
import { drawBoard } from "./sync/drawing";
import { lastSeen } from "./sync/snapshots";
import { amountIn, isMarked, spotOf } from "./sync/tokens";
import { forgetPrompts } from "./sync/turn-prompts";
import { t } from "./text";
import { dispatch } from "./verbs/dispatch";

/** An area's victims are damaged one by one. They count as one effect while they come this close. */
const CASUALTY_TIME = 800;

/** A browser that has only just connected misses whispers. */
const LOADING_TIME = 10_000;
const WATCHED = ["name", "layer", "controlledby", "represents"] as const;

function report(error: unknown): void {
  log(`Battle Zones: ${error instanceof Error ? error.stack : String(error)}`);
  try {
    whisper(GM, warning(t("roll20.fault")));
  } catch {
    // The log has it.
  }
}

/** An exception that left a handler would stop every script in the game. */
export function guarded<Given extends unknown[]>(handler: (...given: Given) => void): (...given: Given) => void {
  return (...given) => {
    try {
      handler(...given);
    } catch (error) {
      report(error);
    }
  };
}

function reconcileNow(): void {
  pullFromHost(session.casualtyTimer === undefined);
  pushToHost();
}

function reconcileSoon(): void {
  clearTimeout(session.casualtyTimer);
  session.casualtyTimer = setTimeout(
    guarded(() => {
      session.casualtyTimer = undefined;
      reconcileNow();
    }),
    CASUALTY_TIME,
  );
}

function onChat(message: Roll20.Message): void {
  if (message.type !== "api") return;
  // Another script may now change tokens or the tracker, which fires no event.
  if (!isForUs(message.content)) return reconcileSoon();
  // What a script sends has no player behind it.
  const player = getObj("player", message.playerid);
  if (!player) return;
  // Guarded apart, so that a battle that cannot be followed can still be ended.
  guarded(pullFromHost)(true);
  dispatch(player, message);
  pushToHost();
}

function onTokenChange(token: Roll20.Graphic, before: Roll20.Properties["graphic"]): void {
  const pageId = token.get("_pageid");
  const known = fightOn(pageId);
  if (!known || !findUnit(known.battle, token.id)) return;
  const hp = amountIn(token, known.bar);
  const isHurt =
    !Object.is(hp, parseFloat(String(before[`bar${known.bar}_value`]))) ||
    isMarked(token) !== lastSeen(known, token.id)?.defeated;
  if (isHurt) reconcileSoon();

  const origin = { x: Number(before.left), y: Number(before.top) };
  const isResized =
    Number(before.width) !== Number(token.get("width")) || Number(before.height) !== Number(token.get("height"));
  if (isResized || !(distanceBetween(origin, spotOf(token)) >= 1)) {
    const matters = isResized || WATCHED.some((name) => before[name] !== token.get(name));
    return matters ? reconcileNow() : undefined;
  }
  pullFromHost(true);
  const fight = fightOn(pageId);
  pushToHost(!fight || judgeDrag(fight, token, origin) ? undefined : new Map([[token.id, origin]]));
}

function onPageChange({ id }: Roll20.Page): void {
  const found = pageContextOf(id);
  if (found.ok && found.context.setup.enabled) drawBoard(found.context);
  if (fightOn(id)) reconcileNow();
}

/** Cards are not archived, so someone who reloads is sent theirs again. The GM takes over for someone who leaves. */
function onPresence(player: Roll20.Player): void {
  const greet = (): void => {
    forgetPrompts(playerIsGM(player.id) ? GM.id : player.id);
    reconcileNow();
  };
  if (player.get("_online")) setTimeout(guarded(greet), LOADING_TIME);
  else reconcileNow();
}

export function listen(): void {
  on("chat:message", guarded(onChat));
  on("change:graphic", guarded(onTokenChange));
  on("destroy:graphic", guarded(reconcileSoon));
  on("change:campaign:turnorder", guarded(reconcileNow));
  on("change:page", guarded(onPageChange));
  on("change:player:_online", guarded(onPresence));
  forgetDeletedPages();
  for (const plugin of Object.values(PLUGINS)) plugin.tidy?.();
  reconcileNow();
}
