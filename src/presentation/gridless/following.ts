import { LayoutHistory } from "../../authority/layout-history";
import type { Ledger } from "../../authority/ledger";
import { readLog } from "../../authority/log";
import type { Changes, Records } from "../../authority/records";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { withTerrain } from "../../engine/terrain";
import type { Terrain } from "../../engine/vocabulary";
import { isGridless, type Command } from "../../rules";
import { readBoard, type Board } from "../../rules/gridless/board";
import type { GridlessBattle } from "../../rules/gridless/state";
import type { Translate } from "../perspective";
import { terrainChanges, terrainIn, withTerrainOf } from "../terrain";
import { boardOf, followLayout, readLayout, terrainFor } from "./layout";
import { placeName } from "./words";

// Places, links and terrain belong to the scene's layout, of which a battle holds one version. An edit of the layout
// becomes a step of the battle, and the scene follows that step's Undo and Redo. Terrain that a command sets becomes an
// edit of the layout at once. So both histories have every edit, and neither's Undo passes over one.

/** A running fight and the records of its scene. `id` tells it from other fights there. */
export interface FightOnScene {
  readonly id: string;
  readonly ledger: Ledger;
  readonly records: Records;
}

interface Following {
  readonly battle: GridlessBattle;
  readonly history: LayoutHistory;
  /** The version that the battle holds. */
  readonly held: number;
}

/** Many more than there are undo steps. */
const SEARCHED_ENTRIES = 1000;

function followingOf({ ledger: { battle }, records }: FightOnScene): Following | undefined {
  const opened = LayoutHistory.open(records, battle.rules);
  return opened.ok && isGridless(battle) ? { battle, ...opened, held: battle.layoutVersion ?? 0 } : undefined;
}

/** That of the last edit that the battle has followed. */
function latestStamp(ledger: Ledger): number | undefined {
  const events = readLog(ledger, ledger.head.logged - SEARCHED_ENTRIES).flatMap(({ events }) => events);
  return events.filter(({ type }) => type === "layoutEdited").pop()?.stamp;
}

/** Whether the battle knows of the scene's latest change, so that any difference comes from its own Undo or Redo. */
const battleLeads = ({ id, ledger }: FightOnScene, { latest }: LayoutHistory): boolean =>
  latest.fight === id || latestStamp(ledger) === latest.stamp;

/** What commands have done to the battle's terrain since it took this layout. */
const terrainSetSince = ({ board, terrain }: GridlessBattle, layout: unknown): Terrain[] =>
  terrain ? terrainChanges(terrainFor(board, layout), terrain) : [];

/** Whether the scene's latest edit is the terrain that this battle has set, so that the battle lacks only its number. */
function hasSetTerrain({ id }: FightOnScene, { battle, history, held }: Following): boolean {
  const { fight, edit } = history.latest;
  if (fight !== id || !edit || history.next("undo")?.version !== held) return false;
  return terrainChanges(terrainFor(battle.board, history.layout), battle.terrain ?? []).length === 0;
}

/** The field of a `setBoard` that gives the scene's terrain, with whatever the scene has yet to take from the battle. */
function terrainOn(board: Board, { battle, history, held }: Following): { terrain?: Terrain[] } {
  const taken = history.layoutAt(held);
  const unsaved = terrainSetSince(battle, taken.ok ? taken.value.layout : undefined);
  const terrain = terrainFor(board, { terrain: withTerrain(terrainIn(history.layout), unsaved) });
  return terrainChanges(battle.terrain ?? [], terrain).length > 0 ? { terrain } : {};
}

/** What the battle must do to follow the scene. `layout` is the scene's, with the host's own shapes among its zones. */
export function layoutCommands(
  fight: FightOnScene,
  layout: unknown,
): { boardCommands: Command[]; corrections: Command[] } {
  const inStep = { boardCommands: [], corrections: [] };
  const following = followingOf(fight);
  if (!following) return inStep;
  const { battle, history, held } = following;
  const { version } = history;
  const changed = followLayout(battle, layout)[0]?.board;
  if (held === version && !changed && battle.terrain) return inStep;
  // A broken layout leaves the board as it is. Its edit is a step all the same, so that Undo takes back that edit.
  const read = readBoard(changed, "board");
  const board = read.ok ? read.value : battle.board;
  const command = { type: "setBoard", board, ...terrainOn(board, following), version } as const;

  if (held === version)
    return changed || command.terrain
      ? { ...inStep, boardCommands: [{ ...command, board: changed ?? board }] }
      : inStep;
  if (!battleLeads(fight, history)) {
    const { stamp, edit, undone } = history.latest;
    return { ...inStep, corrections: [{ ...command, edit: { ...edit, stamp, undone } }] };
  }
  const canSceneFollow = history.layoutAt(held).ok && !hasSetTerrain(fight, following);
  return canSceneFollow ? inStep : { ...inStep, boardCommands: [command] };
}

/** What the scene must store to follow the battle: after its Undo or Redo, or once a command has set terrain. */
export function sceneChanges(t: Translate, fight: FightOnScene): Changes | undefined {
  const following = followingOf(fight);
  if (!following) return undefined;
  const { battle, history, held } = following;
  if (held !== history.version) {
    const isLed = battleLeads(fight, history) && !hasSetTerrain(fight, following);
    const moved = isLed ? history.goTo(held, { fight: fight.id }) : undefined;
    return moved?.ok ? moved.changes : undefined;
  }
  const names = terrainSetSince(battle, history.layout).map(({ at }) => placeName({ battle, t }, at));
  if (names.length === 0 || !readLayout(history.layout).ok) return undefined;
  const name = names.join(", ").slice(0, MAX_TEXT_LENGTH);
  return history.record(withTerrainOf(battle, history.layout), { kind: "terrain", name }, fight.id);
}

/** What gives a battle the layout of a scene that it has just come to. Nothing of the scene before comes along. */
export function arrivalCommands(fight: FightOnScene, layout: unknown): Command[] {
  const following = followingOf(fight);
  if (!following) return [];
  const { battle, history, held } = following;
  const { version, latest } = history;
  const read = readBoard(boardOf(layout), "board");
  const board = read.ok ? read.value : battle.board;
  const terrain = terrainFor(board, layout);
  const isUnedited = held === 0 && latest.stamp === 0 && latestStamp(fight.ledger) === undefined;
  if (isUnedited && JSON.stringify([board, terrain]) === JSON.stringify([battle.board, battle.terrain ?? []]))
    return [];
  return [{ type: "setBoard", board, terrain, version, edit: { stamp: latest.stamp } }];
}
