import * as v from "valibot";
import { keyFor } from "../../authority/records";
import { DEFAULT_SETUP } from "../../authority/scene-setup";
import type { Result } from "../../engine/result";
import { flagSchema, textSchema } from "../../engine/schemas";
import { boundsOf as boundsOfPoints } from "../../presentation/gridless/polygons";
import { presenterOf } from "../../presentation/presenters";
import { clamp, type Rect } from "../../presentation/shapes";
import { RULE_SETS } from "../../rules/rule-sets";
import { warning } from "../cards/notices";
import { optionsCard, setupCard } from "../cards/setup-cards";
import type { Html } from "../chat/html";
import { link } from "../chat/links";
import { button } from "../chat/widgets";
import { barSchema, fightOn, openFight } from "../fight";
import { boundsOf, fieldOn, pageInView, saveSetup, type Field } from "../pages";
import { outlinesOf } from "../selection";
import { discardStore, discardWhere, openStore, write } from "../store";
import { drawBoard, eraseBoard } from "../sync/drawing";
import { t } from "../text";
import { allForGm, pageVerb, verb, type Click, type Reply, type Verbs } from "./verb";

const SMALLEST_FRAME = 5;

/** Redraws the board after a change, and answers with a card of how things now stand. */
export function afterSaving({ page }: Field, saved: Result<object>, cardOf: (field: Field) => Html): Reply {
  const found = saved.ok ? fieldOn(page.id) : saved;
  if (!found.ok) return found.error;
  drawBoard(found.field);
  return cardOf(found.field);
}

function frameAround({ page }: Field, box: Rect): Rect {
  const whole = boundsOf(page);
  const share = (length: number, of: number, least: number): number => clamp((length * 100) / of, least, 100);
  return {
    x: share(box.x, whole.width, 0),
    y: share(box.y, whole.height, 0),
    width: share(box.width, whole.width, SMALLEST_FRAME),
    height: share(box.height, whole.height, SMALLEST_FRAME),
  };
}

/** Discards only what cannot be read, so that a late click costs no sound battle. */
function startAfresh({ sender }: Click): Reply {
  if (!openStore().ok) discardStore();
  const [fight, pageId] = [openFight(), pageInView(sender.id)];
  if (!fight.ok) discardWhere("battle", () => true);
  if (!fieldOn(pageId).ok) write("game", { [keyFor("setup", pageId)]: "" });
  const found = fieldOn(pageId);
  return found.ok ? afterSaving(found.field, found, setupCard) : found.error;
}

const settingsSchema = v.partial(
  v.object({ enabled: v.boolean(), rules: v.string(), enforcement: v.string(), direction: v.string() }),
);
const optionEntries = {
  rules: v.picklist([...RULE_SETS.keys()]),
  name: v.string(),
  value: v.optional(v.union([v.boolean(), v.number(), textSchema])),
};

export const setupVerbs: Verbs = allForGm({
  setup: pageVerb({}, setupCard),
  options: pageVerb({}, optionsCard),

  set: pageVerb({ to: settingsSchema }, (field, { to }) => {
    if (to.enabled === false && fightOn(field.page.id)) return { code: "fightRunning" };
    return afterSaving(field, saveSetup(field, to), to.enforcement ? optionsCard : setupCard);
  }),

  option: pageVerb(optionEntries, (field, { rules, name, value }) => {
    const option = presenterOf({ rules }).options.find((option) => option.name === name);
    if (!option) return { code: "notUnderstood" };
    const { min = -Infinity, max = Infinity, initial } = option;
    if (typeof value === "number" && (!Number.isInteger(value) || value < min || value > max))
      return { code: "outOfBounds", min, max };
    const { options } = field.setup;
    const changed = { ...options, [rules]: { ...options[rules], [name]: value ?? initial } };
    return afterSaving(field, saveSetup(field, { options: changed }), optionsCard);
  }),

  bar: pageVerb({ bar: barSchema }, (field, { bar }) => {
    write("game", { bar: String(bar) });
    return optionsCard(field);
  }),

  fit: pageVerb({ whole: flagSchema }, (field, { whole }, { selected }) => {
    const points = outlinesOf(field, selected).flatMap(({ points }) => points);
    if (!whole && points.length === 0) return { code: "selectShapes" };
    const frame = whole ? DEFAULT_SETUP.frame : frameAround(field, boundsOfPoints(points));
    return afterSaving(field, saveSetup(field, { frame }), setupCard);
  }),

  draw: pageVerb({ on: v.boolean() }, (field, { on }) => {
    eraseBoard(field.page.id, !on);
    return afterSaving(field, { ok: true }, setupCard);
  }),

  afresh: verb({ sure: flagSchema }, (click, { sure }) =>
    sure
      ? startAfresh(click)
      : warning(t("roll20.afreshQuestion"), button(t("roll20.discard"), link("afresh", { sure: true }))),
  ),
});
