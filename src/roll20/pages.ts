import { LAYOUT_RECORDS } from "../authority/layout-history";
import { keyFor, type Changes, type Records } from "../authority/records";
import { readSceneSetup, type SceneSetup } from "../authority/scene-setup";
import { refuse, type Result } from "../engine/result";
import type { BoardFrame } from "../presentation/presenter";
import { boardFrameOn } from "../presentation/scene-setup";
import type { Rect } from "../presentation/shapes";
import { discardWhere, recordsOn, write } from "./store";

/** A page, and what the GM has chosen for it. */
export interface PageContext {
  readonly page: Roll20.Page;
  readonly setup: SceneSetup;
}

const PIXELS_PER_UNIT = 70;
const PAGE_RECORDS = ["setup", "board", "marks", "leftOut", "homes", "signedUp", LAYOUT_RECORDS];

export function pageContextOf(pageId: string): Result<{ context: PageContext }> {
  const page = getObj("page", pageId);
  if (!page) return refuse({ code: "pageGone" });
  const setup = readSceneSetup({ setup: recordsOn("game")[keyFor("setup", pageId)] });
  return setup.ok ? { ok: true, context: { page, setup: setup.value } } : setup;
}

/** The page's setup as it is now, after a save. */
export function reread(context: PageContext): PageContext {
  const found = pageContextOf(context.page.id);
  return found.ok ? found.context : context;
}

/** For a GM, the page that they last looked at. For a player, the one with the players' ribbon. */
export function pageInView(playerId: string): string {
  const lastPage = playerIsGM(playerId) && getObj("page", getObj("player", playerId)?.get("_lastpage") ?? "");
  if (lastPage) return lastPage.id;
  return Campaign().get("playerpageid") || "";
}

/** The suffix of a page's record keys. */
const endingOf = (pageId: string): string => keyFor("", pageId);

/** A page's records without that suffix, so under the same keys as a Foundry scene's. */
export function pageRecords({ page }: PageContext): Records {
  const ending = endingOf(page.id);
  const own = Object.entries(recordsOn("game")).filter(([key]) => key.endsWith(ending));
  return Object.fromEntries(own.map(([key, text]) => [key.slice(0, -ending.length), text]));
}

export function writePageRecords({ page }: PageContext, changes: Changes): void {
  write("game", Object.fromEntries(Object.entries(changes).map(([key, text]) => [keyFor(key, page.id), text])));
}

export function forgetDeletedPages(): void {
  const endings = findObjs({ _type: "page" }).map(({ id }) => endingOf(id));
  const isOfAPage = (key: string): boolean => PAGE_RECORDS.some((name) => key.startsWith(`${name}_`));
  discardWhere("game", (key) => isOfAPage(key) && !endings.some((ending) => key.endsWith(ending)));
}

export function pageBounds(page: Roll20.Page): Rect {
  const pixels = (units: Roll20.Amount): number => (Number(units) || 1) * PIXELS_PER_UNIT;
  return { x: 0, y: 0, width: pixels(page.get("width")), height: pixels(page.get("height")) };
}

export function boardFrameOf({ page, setup }: PageContext): BoardFrame {
  // The increment is 0 when the grid is off.
  const cell = (Number(page.get("snapping_increment")) || 1) * PIXELS_PER_UNIT;
  return boardFrameOn({ bounds: pageBounds(page), cell, hasSquares: page.get("grid_type") === "square" }, setup);
}
