import { findUnit } from "../engine/battle";
import { distanceBetween } from "../presentation/shapes";
import { tidyAdaptations } from "./adaptations";
import { warning } from "./cards/notices";
import { isForUs } from "./chat/links";
import { tell } from "./chat/send";
import { fightOn } from "./fight";
import { fieldOn, forgetDeletedPages } from "./pages";
import { GM } from "./people";
import { catchUp, show } from "./referee";
import { forgetCues } from "./sync/cues";
import { judgeDrag } from "./sync/drag";
import { drawBoard } from "./sync/drawing";
import { amountIn, isMarked, noteOf, spotOf } from "./sync/tokens";
import { t } from "./text";
import { dispatch } from "./verbs/dispatch";

/** An area's victims are damaged one by one. They count as one effect while they come this close (C5). */
const CASUALTY_TIME = 800;

/** A browser that has only just connected misses whispers. */
const LOADING_TIME = 10_000;
const WATCHED = ["name", "layer", "controlledby", "represents"] as const;

let gathering: unknown;

function report(error: unknown): void {
  log(`Battle Zones: ${error instanceof Error ? error.stack : String(error)}`);
  try {
    tell(GM, warning(t("roll20.fault")));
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

function keepUp(): void {
  catchUp(gathering === undefined);
  show();
}

function keepUpSoon(): void {
  clearTimeout(gathering);
  gathering = setTimeout(
    guarded(() => {
      gathering = undefined;
      keepUp();
    }),
    CASUALTY_TIME,
  );
}

function onChat(message: Roll20.Message): void {
  if (message.type !== "api") return;
  // Another script may now change tokens or the tracker, which fires no event.
  if (!isForUs(message.content)) return keepUpSoon();
  // What a script sends has no player behind it.
  const player = getObj("player", message.playerid);
  if (!player) return;
  // Guarded apart, so that a battle that cannot be followed can still be ended.
  guarded(catchUp)(true);
  dispatch(player, message);
  show();
}

function onTokenChange(token: Roll20.Graphic, before: Roll20.Properties["graphic"]): void {
  const pageId = token.get("_pageid");
  const known = fightOn(pageId);
  if (!known || !findUnit(known.battle, token.id)) return;
  const hp = amountIn(token, known.bar);
  const isHurt =
    !Object.is(hp, parseFloat(String(before[`bar${known.bar}_value`]))) ||
    isMarked(token) !== noteOf(known, token.id)?.marked;
  if (isHurt) keepUpSoon();

  const origin = { x: Number(before.left), y: Number(before.top) };
  const isResized =
    Number(before.width) !== Number(token.get("width")) || Number(before.height) !== Number(token.get("height"));
  if (isResized || !(distanceBetween(origin, spotOf(token)) >= 1)) {
    const matters = isResized || WATCHED.some((name) => before[name] !== token.get(name));
    return matters ? keepUp() : undefined;
  }
  catchUp(true);
  const fight = fightOn(pageId);
  show(!fight || judgeDrag(fight, token, origin) ? undefined : new Map([[token.id, origin]]));
}

function onPageChange({ id }: Roll20.Page): void {
  const found = fieldOn(id);
  if (found.ok && found.field.setup.enabled) drawBoard(found.field);
  if (fightOn(id)) keepUp();
}

/** Cards are not archived, so someone who reloads is sent theirs again. The GM takes over for someone who leaves. */
function onPresence(player: Roll20.Player): void {
  const greet = (): void => {
    forgetCues(playerIsGM(player.id) ? GM.id : player.id);
    keepUp();
  };
  if (player.get("_online")) setTimeout(guarded(greet), LOADING_TIME);
  else keepUp();
}

export function listen(): void {
  on("chat:message", guarded(onChat));
  on("change:graphic", guarded(onTokenChange));
  on("destroy:graphic", guarded(keepUpSoon));
  on("change:campaign:turnorder", guarded(keepUp));
  on("change:page", guarded(onPageChange));
  on("change:player:_online", guarded(onPresence));
  forgetDeletedPages();
  tidyAdaptations();
  keepUp();
}
