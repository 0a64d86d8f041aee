import { keyFor } from "../authority/records";
import { readSceneSetup, setupSchema, type SceneSetup } from "../authority/scene-setup";
import { parse, refuse, type Result } from "../engine/result";
import { frameWithin, type Stage } from "../presentation/presenter";
import { presenterOf } from "../presentation/presenters";
import { optionsInForce } from "../presentation/rules-view";
import type { Rect } from "../presentation/shapes";
import { adaptationOf } from "./adaptations";
import { discardWhere, recordsOn, write } from "./store";

/** A page, and what the GM has chosen for it. */
export interface Field {
  readonly page: Roll20.Page;
  readonly setup: SceneSetup;
}

const PIXELS_PER_UNIT = 70;
const PAGE_RECORDS = ["setup", "board", "marks"];

export function fieldOn(pageId: string): Result<{ field: Field }> {
  const page = getObj("page", pageId);
  if (!page) return refuse({ code: "pageGone" });
  const setup = readSceneSetup({ setup: recordsOn("game")[keyFor("setup", pageId)] });
  return setup.ok ? { ok: true, field: { page, setup: setup.value } } : setup;
}

export function pageInView(playerId: string): string {
  const last = playerIsGM(playerId) && getObj("page", getObj("player", playerId)?.get("_lastpage") ?? "");
  return last ? last.id : Campaign().get("playerpageid") || "";
}

/** Changes what is stored, since a fight's field names the battle's rules and not the page's. */
export function saveSetup({ page }: Field, changes: object): Result<object> {
  const stored = fieldOn(page.id);
  const next = stored.ok ? parse(setupSchema, { ...stored.field.setup, ...changes }, "setup") : stored;
  if (next.ok) write("game", { [keyFor("setup", page.id)]: JSON.stringify(next.value) });
  return next;
}

export function forgetDeletedPages(): void {
  const kept = new Set(findObjs({ _type: "page" }).flatMap(({ id }) => PAGE_RECORDS.map((name) => keyFor(name, id))));
  discardWhere("game", (key) => PAGE_RECORDS.some((name) => key.startsWith(`${name}_`)) && !kept.has(key));
}

export const saveLayout = (field: Field, rules: string, layout: unknown): Result<object> =>
  saveSetup(field, { layouts: { ...field.setup.layouts, [rules]: layout } });

export const optionsOn = ({ rules, options }: SceneSetup): Record<string, unknown> =>
  optionsInForce(presenterOf({ rules }), options[rules] ?? {});

export function battleSetup(field: Field, units: readonly object[]): object {
  const { setup } = field;
  return { rules: setup.rules, options: optionsOn(setup), units, ...adaptationOf(setup).setup?.(field) };
}

export function boundsOf(page: Roll20.Page): Rect {
  const pixels = (units: Roll20.Amount): number => (Number(units) || 1) * PIXELS_PER_UNIT;
  return { x: 0, y: 0, width: pixels(page.get("width")), height: pixels(page.get("height")) };
}

export function stageOf({ page, setup }: Field): Stage {
  const stage: Stage = {
    frame: frameWithin(boundsOf(page), setup.frame),
    // The increment is 0 when the grid is off.
    cell: (Number(page.get("snapping_increment")) || 1) * PIXELS_PER_UNIT,
    direction: setup.direction,
    layout: setup.layouts[setup.rules],
  };
  return { ...stage, ...adaptationOf(setup).stage?.(page, stage) };
}
