import { LayoutHistory } from "../authority/layout-history";
import type { Changes } from "../authority/records";
import type { SceneSetup } from "../authority/scene-setup";
import { isSeating, type Battle } from "../engine/battle";
import { isGridless } from "../rules";
import { ridesInSight, seatOn } from "./carrying";
import { sceneChanges, type FightOnScene } from "./gridless/following";
import { groupBy } from "./group-by";
import type { Translate } from "./perspective";
import { frameWithin, type BoardFrame, type SceneMap } from "./presenter";
import { presenterOf } from "./presenters";
import { centreOf, type Point, type Rect } from "./shapes";
import { withTerrainOf } from "./terrain";

// From what a GM has chosen for a scene to a board and a battle, on any host.

type Options = Readonly<Record<string, unknown>>;

/** A square board of this many cells a side holds so many tokens, and shows them large on a laptop. */
const SMALLEST_BOARD = { side: 13.5, crowd: 16 };

/** The middle of a frame. It grows in steps, so that few arrivals move anyone. */
function roomFor(crowd: number, cell: number, frame: Rect): Rect {
  const side = cell * SMALLEST_BOARD.side * Math.sqrt(Math.ceil(crowd / SMALLEST_BOARD.crowd) || 1);
  const [width, height] = [Math.min(side, frame.width), Math.min(side, frame.height)];
  const { x, y } = centreOf(frame);
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function boardFrameOn(
  map: SceneMap,
  setup: SceneSetup,
  layout: unknown = setup.layouts[setup.rules],
): BoardFrame {
  const frame = frameWithin(map.bounds, setup.frame);
  const shrinks = map.crowd !== undefined && setup.fitsUnits && presenterOf(setup).canShrink?.(layout);
  const boardFrame = {
    frame: shrinks ? roomFor(map.crowd, map.cell, frame) : frame,
    cell: map.cell,
    direction: setup.direction,
    layout,
    sideColors: setup.sideColors,
  };
  return presenterOf(setup).fitToMap?.(boardFrame, map) ?? boardFrame;
}

/** The GM's choices, over the game system's `defaults`, over the rule set's own. An option left empty is left out. */
export function optionsInForce(setup: SceneSetup, defaults: Options = {}): Options {
  const chosen = { ...defaults, ...setup.options[setup.rules] };
  const values = presenterOf(setup).options.map(
    ({ name, initial }) => [name, name in chosen ? chosen[name] : initial] as const,
  );
  return Object.fromEntries(values.filter(([, value]) => value !== null && value !== undefined));
}

/** The engine's setup for a battle on a scene. */
export function battleSetup(
  setup: SceneSetup,
  boardFrame: BoardFrame,
  units: readonly object[],
  defaults?: Options,
): object {
  const layoutVersion = setup.layoutVersions?.[setup.rules];
  return {
    rules: setup.rules,
    ...(layoutVersion && { layoutVersion }),
    options: optionsInForce(setup, defaults),
    units,
    ...presenterOf(setup).setupFields?.(boardFrame),
  };
}

/** A unit that joins a running fight starts where its token was put down. */
export function entryFields(battle: Battle | null, boardFrame: BoardFrame, point: Point): object {
  return battle && !isSeating(battle) ? { at: presenterOf(battle).entryPlace?.(battle, boardFrame, point) } : {};
}

/** Where the battle wants each token's centre. `boxes` are the tokens as they stand. One that is left out stays there. */
export function tokenCentres(
  battle: Battle,
  boardFrame: BoardFrame,
  boxes: ReadonlyMap<string, Rect>,
): Map<string, Point> {
  const sizeOf = (id: string): Pick<Rect, "width" | "height"> =>
    boxes.get(id) ?? { width: boardFrame.cell, height: boardFrame.cell };
  const riders = new Set(battle.units.filter((unit) => ridesInSight(battle, unit)));
  const afoot = riders.size > 0 ? { ...battle, units: battle.units.filter((unit) => !riders.has(unit)) } : battle;
  const centres = presenterOf(battle).arrange(afoot, boardFrame, ({ id, hidden, status }) => {
    const box = boxes.get(id);
    const { width, height } = sizeOf(id);
    return { id, hidden, fallen: status === "down", width, height, current: box && centreOf(box) };
  });
  // Hidden riders come last, so that they leave no gap. The loop goes on to riders that carry others in turn.
  const loads = groupBy(
    [...riders].sort((a, b) => Number(a.hidden) - Number(b.hidden)),
    ({ carrier }) => carrier,
  );
  for (const [carrier, centre] of centres)
    loads.get(carrier)?.forEach(({ id }, index) => centres.set(id, seatOn(centre, sizeOf(carrier), index)));
  return centres;
}

/** The scene records to save when a fight ends or moves away. On the lines, all of its terrain changes are one edit. */
export function terrainAfterFight(t: Translate, fight: FightOnScene): Changes {
  const { battle } = fight.ledger;
  if (isGridless(battle)) return sceneChanges(t, fight) ?? {};
  const opened = LayoutHistory.open(fight.records, battle.rules);
  return opened.ok ? opened.history.record(withTerrainOf(battle, opened.history.layout), { kind: "fight" }) : {};
}
