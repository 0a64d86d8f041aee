import { LayoutHistory, type LayoutEdit } from "../../authority/layout-history";
import type { Ledger } from "../../authority/ledger";
import { readLog } from "../../authority/log";
import type { Changes, Records } from "../../authority/records";
import type { Terrain } from "../../engine/terrain-traits";
import type { Command } from "../../rules/commands";
import { readBoard, type Board } from "../../rules/gridless/board";
import { placesOf } from "../../rules/gridless/places";
import type { GridlessBattle } from "../../rules/gridless/state";
import { followLayout, isGridless, terrainFor } from "./layout";

// A battle and its scene each hold a version of the layout. When they differ, the one that moved last leads: the scene
// after an edit, which becomes a step of the battle, and the battle after its Undo or Redo.

/** A running fight and the records of its scene. `id` tells it from other fights there. */
export interface FightOnScene {
  readonly id: string;
  readonly ledger: Ledger;
  readonly records: Records;
}

/** Many more than there are undo steps. */
const SEARCHED_ENTRIES = 1000;

function battleLeads({ id, ledger }: FightOnScene, { latest }: LayoutHistory): boolean {
  if (latest.fight === id) return true;
  const events = readLog(ledger, ledger.head.logged - SEARCHED_ENTRIES).flatMap(({ events }) => events);
  return events.some(({ type, stamp }) => type === "layoutEdited" && stamp === latest.stamp);
}

const TERRAIN_EDITS: readonly LayoutEdit["kind"][] = ["library", "terrain", "fight"];

/** The battle keeps its own terrain, except on places that are new to it, and after an edit of the terrain itself. */
function terrainChange(
  battle: GridlessBattle,
  board: Board,
  layout: unknown,
  edit: LayoutEdit | undefined,
): { terrain?: Terrain[] } {
  const prepared = terrainFor(board, layout);
  if (edit && TERRAIN_EDITS.includes(edit.kind)) return { terrain: prepared };
  const known = placesOf(battle.board);
  const added = prepared.filter(({ at }) => !known.has(at));
  return added.length > 0 ? { terrain: [...terrainFor(board, { terrain: battle.terrain }), ...added] } : {};
}

/** What the battle must do to follow the scene. `layout` is the scene's, with the host's own shapes among its zones. */
export function layoutCommands(
  fight: FightOnScene,
  layout: unknown,
): { boardCommands: Command[]; corrections: Command[] } {
  const { battle } = fight.ledger;
  const opened = isGridless(battle) && LayoutHistory.open(fight.records, battle.rules);
  if (!opened || !opened.ok) return { boardCommands: [], corrections: [] };
  const { history } = opened;
  const { version } = history;
  const changed = followLayout(battle, layout)[0]?.board;
  const battleVersion = battle.layoutVersion ?? 0;
  if (battleVersion === version)
    return { boardCommands: changed ? [{ type: "setBoard", board: changed, version }] : [], corrections: [] };

  // A broken layout leaves the board as it is. Its edit is a step all the same, so that Undo takes back that edit.
  const read = readBoard(changed, "board");
  const board = read.ok ? read.value : battle.board;
  if (!battleLeads(fight, history)) {
    const { stamp, edit, undone } = history.latest;
    const terrain = terrainChange(battle, board, layout, edit);
    const command: Command = { type: "setBoard", board, ...terrain, version, edit: { ...edit, stamp, undone } };
    return { boardCommands: [], corrections: [command] };
  }
  const isForgotten = !history.has(battleVersion);
  return { boardCommands: isForgotten ? [{ type: "setBoard", board, version }] : [], corrections: [] };
}

/** What the scene must store to follow the battle's Undo or Redo. */
export function sceneChanges(fight: FightOnScene): Changes | undefined {
  const { battle } = fight.ledger;
  const opened = isGridless(battle) && LayoutHistory.open(fight.records, battle.rules);
  if (!opened || !opened.ok) return undefined;
  const { history } = opened;
  const version = battle.layoutVersion ?? 0;
  if (version === history.version || !battleLeads(fight, history)) return undefined;
  const moved = history.goTo(version, { fight: fight.id });
  return moved.ok ? moved.changes : undefined;
}
