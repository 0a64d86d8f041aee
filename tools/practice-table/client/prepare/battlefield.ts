import { HP_PATH } from "../../game/rules";
import { CONST } from "../../shared/constants";
import { getProperty } from "../../shared/data";
import { DEFEATED } from "../documents/actor";
import { Combat, viewedCombat } from "../documents/combat";
import type { Point } from "../documents/grid";
import type { Scene } from "../documents/scene";
import { Roll } from "../roll";
import type { LoadedPicture } from "./pictures";

/** A map is stretched to about as many squares as the ready ones have, whatever its pixels. */
const SQUARES = 24 * 16;
const [LEAST_SIDE, MAX_SIDE] = [8, 48];

/** The squares of one side, from the middle of its half of the map outwards. */
function squaresFor({ dimensions }: Scene, isAlly: boolean): Point[] {
  const { sceneX, sceneY, sceneWidth, sceneHeight, size } = dimensions;
  const [columns, rows] = [Math.floor(sceneWidth / size), Math.floor(sceneHeight / size)];
  const home = { x: sceneX + sceneWidth * (isAlly ? 0.25 : 0.7), y: sceneY + sceneHeight / 2 };
  const distance = ({ x, y }: Point): number => Math.hypot((x - home.x) * 2, y - home.y);
  return Array.from({ length: columns * rows }, (_, index) => ({
    x: sceneX + (index % columns) * size,
    y: sceneY + Math.floor(index / columns) * size,
  })).sort((a, b) => distance(a) - distance(b));
}

export function freeSquares(scene: Scene, isAlly: boolean, count: number): Point[] {
  const taken = new Set(scene.tokens.map(({ _source: { x, y } }) => `${x} ${y}`));
  const free = squaresFor(scene, isAlly).filter(({ x, y }) => !taken.has(`${x} ${y}`));
  if (count > free.length) throw new Error(`The map has room for only ${free.length} more.`);
  return free.slice(0, Math.max(0, count));
}

/** Puts tokens in the tracker, with their initiative rolled. */
export async function enlist(scene: Scene, tokens: readonly { id: string }[]): Promise<void> {
  if (tokens.length === 0) return;
  const rows = [];
  for (const { id } of tokens) {
    const { total: initiative } = await new Roll("1d20").evaluate();
    rows.push({ tokenId: id, sceneId: scene.id, hidden: scene.tokens.get(id)?.hidden, initiative });
  }
  const combat = viewedCombat() ?? (await Combat.create({ active: true }));
  await combat?.createEmbeddedDocuments("Combatant", rows);
}

async function lineUp(scene: Scene): Promise<void> {
  const taken = new Set<string>();
  const moves = scene.tokens.map(({ id, disposition }) => {
    const squares = squaresFor(scene, disposition !== CONST.TOKEN_DISPOSITIONS.HOSTILE);
    const square = squares.find(({ x, y }) => !taken.has(`${x} ${y}`));
    taken.add(`${square?.x} ${square?.y}`);
    return { _id: id, ...square };
  });
  await scene.updateEmbeddedDocuments("Token", moves, { animate: false });
}

/** Heals everyone on the scene, and rolls their initiative afresh. */
export async function newFight(scene: Scene): Promise<void> {
  await viewedCombat()?.delete();
  for (const { actor } of scene.tokens) {
    const max = getProperty(actor?._source, `${HP_PATH}.max`);
    if (typeof max === "number") await actor?.update({ [`${HP_PATH}.value`]: max });
    await actor?.toggleStatusEffect(DEFEATED, { active: false });
  }
  await enlist(scene, scene.tokens.contents);
}

export async function setMap(scene: Scene, { src, width, height }: LoadedPicture): Promise<void> {
  const scale = Math.sqrt(SQUARES / (width * height));
  const side = (pixels: number): number =>
    Math.max(LEAST_SIDE, Math.min(MAX_SIDE, Math.round(pixels * scale))) * scene.grid.size;
  // A fight under way keeps its board.
  const size = viewedCombat()?.started ? undefined : { width: side(width), height: side(height) };
  const isResized = size && (size.width !== scene.width || size.height !== scene.height);
  const level = scene.levels?.contents[0];
  await scene.update({ ...size, ...(!level && { background: { src } }) });
  await level?.update({ background: { src } });
  if (isResized) await lineUp(scene);
}
