import { LayoutHistory } from "../../authority/layout-history";
import type { Changes, Records } from "../../authority/records";
import { readSceneSetup } from "../../authority/scene-setup";
import type { Battle } from "../../engine/battle";
import { refuse, type Result } from "../../engine/result";
import { isGridless, isMethodBarred } from "../gridless/layout";
import type { BoardFrame } from "../presenter";
import { withTerrainOf } from "../terrain/layout";
import { entryOf, type Entry } from "./entries";

// Copies layouts between the library and a scene.

/** A library entry for the scene's layout. During a fight it has that fight's terrain. */
export function entryFrom(
  name: string,
  rules: string,
  { layout, frame }: BoardFrame,
  battle: Battle | undefined,
): Result<{ entry: Entry }> {
  return entryOf(name, rules, battle ? withTerrainOf(battle, layout) : layout, frame);
}

/** Only a Gridless fight can change its board, and after seating only to one of the same method. */
const canTake = (battle: Battle, { rules, layout }: Entry): boolean =>
  rules === "gridless" && isGridless(battle) && !isMethodBarred(battle, layout);

/** The records that enable a scene and give it a layout, as one edit that can be undone. */
export function sceneWith(entry: Entry, records: Records, battles: readonly Battle[]): Result<{ changes: Changes }> {
  if (!battles.every((battle) => canTake(battle, entry))) return refuse({ code: "layoutInFight" });
  const read = readSceneSetup(records);
  if (!read.ok) return read;
  const setup = JSON.stringify({ ...read.value, enabled: true, rules: entry.rules });
  const opened = LayoutHistory.open({ ...records, setup }, entry.rules);
  if (!opened.ok) return opened;
  return {
    ok: true,
    changes: { setup, ...opened.history.record(entry.layout, { kind: "library", name: entry.name }) },
  };
}
