import { DEFAULT_SETUP } from "../../authority/scene-setup";
import type { Point } from "../../presentation/shapes";
import { createReadyScene } from "../apps/scene-setup";
import { scratchMark } from "../core/flags";
import { displaceTogether, restraintOf } from "../scene/tokens";
import { addToken, isViewed, type Scratch } from "./scratch";
import { heard, heardMove, listening, settle, until, type Findings, type Trials } from "./trial";

function press(code: string, type: "keydown" | "keyup"): void {
  document.body.dispatchEvent(new KeyboardEvent(type, { key: code, code, bubbles: true, cancelable: true }));
}

export const SCENE_TRIALS: Trials<Scratch> = {
  async glide(scratch) {
    if (!isViewed(scratch.scene)) return undefined;
    const token = await addToken(scratch, { x: 200, y: 400 });
    await until(() => token.object);
    const slowly = { animate: true, animation: { duration: 2000 } };
    const moving = token.move({ x: 600, y: 400, action: "displace" }, slowly);
    await until(() => token._source.x === 600);
    await settle();
    const isOnItsWay = token.x !== 600;
    await moving;
    return { needed: [await until(() => token.x === 600)], believed: [isOnItsWay] };
  },

  async batchMove(scratch) {
    const tokens = [await addToken(scratch, { x: 200, y: 600 }), await addToken(scratch, { x: 200, y: 700 })];
    const spotsAt = (x: number): Map<string, Point> => new Map(tokens.map(({ id, _source: { y } }) => [id, { x, y }]));
    const areAt = (x: number): boolean => tokens.every(({ _source }) => _source.x === x);
    await displaceTogether(scratch.scene, spotsAt(300), { animate: false }).catch(() => undefined);
    const movedTogether = areAt(300);
    await scratch.client.mover.move(scratch.scene, spotsAt(400), false);
    return { needed: [areAt(400)], believed: [movedTogether] };
  },

  async restoredRegion({ scene }) {
    const [region] = scene.regions;
    if (!region?.id) return undefined;
    const data = region.toObject();
    const wasHeard = await heard("deleteRegion", region, () => region.delete());
    const facts = [wasHeard, !scene.regions.has(region.id), region.polygons[0]?.points.length === 8];
    await scene.createEmbeddedDocuments("Region", [data], { keepId: true });
    return [...facts, scene.regions.get(region.id)?.polygons[0]?.points.length === 8];
  },

  async pauseAndLock(scratch) {
    const token = await addToken(scratch, { x: 200, y: 1100 });
    const wasLocked = token.locked;
    await token.update({ locked: true });
    return [
      typeof game.paused === "boolean",
      !wasLocked,
      token.locked,
      restraintOf(token)?.code === (game.paused ? "gamePaused" : "tokenLocked"),
    ];
  },

  async vision(scratch) {
    const { scene } = scratch;
    if (!isViewed(scene)) return undefined;
    const token = await addToken(scratch, { x: 300, y: 1100 });
    const fired = { sight: false, token: false };
    const change = async (): Promise<void> => {
      await scene.createEmbeddedDocuments("Wall", [{ c: [400, 1100, 400, 1200] }]);
      await token.update({ hidden: true });
      await until(() => fired.sight && fired.token);
    };
    const noteToken = (refreshed: Token): void => void (fired.token ||= refreshed.document === token);
    const noteSight = (): void => void (fired.sight = true);
    await listening("sightRefresh", noteSight, () => listening("refreshToken", noteToken, change));
    return [typeof token.object?.isVisible === "boolean", fired.sight, fired.token];
  },

  async keyMoves(scratch) {
    if (!isViewed(scratch.scene)) return undefined;
    const token = await addToken(scratch, { x: 330, y: 930 });
    (await until(() => token.object))?.control();
    // Foundry leaves keys alone while a field or button has the focus.
    document.querySelector<HTMLElement>(":focus")?.blur();
    const step = async (hasMoved: () => boolean): Promise<void> => {
      press("ArrowRight", "keydown");
      press("ArrowRight", "keyup");
      await until(hasMoved);
    };
    const move = await heardMove(token, step, false);
    token.object?.release();
    const { x, y } = move?.destination ?? token._source;
    return { needed: [move?.method === "keyboard", x > 330], believed: [x % 100 === 0, y % 100 === 0] };
  },
};

const colorIn = (data: object): unknown => foundry.utils.getProperty(data, "levels.0.background.color");

/** Leaves the ready-made scene in view. */
export async function levelColor({ client }: Scratch): Promise<Findings> {
  if (game.release.generation < 14) return undefined;
  let asked: unknown;
  // Once only, so that a scene which anything else makes while this one is drawn is not marked for deletion.
  const id = Hooks.once("preCreateScene", (scene, data) => {
    asked = colorIn(data);
    scene.updateSource({ active: false, navigation: false, ...scratchMark() }, {});
  });
  const scene = await createReadyScene(client.plugins, DEFAULT_SETUP).finally(() => Hooks.off("preCreateScene", id));
  return [asked, scene && colorIn(scene._source) === asked];
}
