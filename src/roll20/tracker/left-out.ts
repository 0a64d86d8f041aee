import * as v from "valibot";
import { keyFor, readOr } from "../../authority/records";
import { findUnit, type Battle } from "../../engine/battle";
import { chosenBar } from "../fight";
import type { PageContext } from "../pages";
import { controllersOf } from "../people";
import { recordsOn, write } from "../store";
import { amountIn, nameOfToken, tokenOn } from "../sync/tokens";
import { fieldsOf, readRows } from "./rows";

// A token that is left out keeps its row, which is then treated as a custom one.

/** Whether each token is left out, where that has been decided. It is kept between fights. */
const choicesSchema = v.record(v.string(), v.boolean());

type Choices = v.InferOutput<typeof choicesSchema>;

const MARKER_INITIATIVE = "-1";
const MARKER_NAME = /^Round \d+$/;

const recordOf = ({ page }: PageContext): string => keyFor("leftOut", page.id);
const choicesOn = (context: PageContext): Choices => readOr(choicesSchema, recordsOn("game"), recordOf(context), {});

export function setLeftOut(context: PageContext, ids: readonly string[], isLeftOut: boolean): void {
  if (ids.length === 0) return;
  const choices = [...Object.entries(choicesOn(context)), ...ids.map((id) => [id, isLeftOut] as const)];
  const living = choices.filter(([id]) => tokenOn(context, id));
  write("game", { [recordOf(context)]: JSON.stringify(Object.fromEntries(living)) });
}

export function leftOutOn(context: PageContext): Set<string> {
  return new Set(Object.entries(choicesOn(context)).flatMap(([id, isLeftOut]) => (isLeftOut ? [id] : [])));
}

/** TurnMarker1 and CombatMaster keep a graphic in the tracker, which is named after the round and which nobody plays. */
function looksLikeMarker(token: Roll20.Graphic, initiative: string): boolean {
  if (token.get("represents") || controllersOf(token).length > 0) return false;
  const hasHp = Number.isFinite(amountIn(token, chosenBar()));
  return MARKER_NAME.test(nameOfToken(token)) || (initiative === MARKER_INITIATIVE && !hasHp);
}

/** Leaves out the turn markers that are new to the tracker, and returns their ids. */
export function leaveMarkersOut(context: PageContext, battle?: Battle): string[] {
  const choices = choicesOn(context);
  const markers = readRows().flatMap((row) => {
    const { id, pr } = fieldsOf(row);
    const token = id in choices || (battle && findUnit(battle, id)) ? undefined : tokenOn(context, id);
    return token && looksLikeMarker(token, pr) ? [id] : [];
  });
  setLeftOut(context, markers, true);
  return markers;
}
