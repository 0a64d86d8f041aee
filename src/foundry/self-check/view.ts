import { settle } from "./observe";

/** Notes what the GM is looking at, has selected and has targeted. Returns what puts it back, and says whether it did. */
export function keepView(): () => Promise<boolean> {
  const { scene, stage } = canvas;
  if (!scene || !stage) return async () => true;
  const camera = { x: stage.pivot.x, y: stage.pivot.y, scale: stage.scale.x };
  const selected = canvas.tokens?.controlled.map(({ id }) => id) ?? [];
  const targeted = [...game.user.targets].map(({ id }) => id);
  return async () => {
    await scene.view();
    // A fight on that scene brings its board into view first.
    await settle();
    canvas.pan(camera);
    for (const id of selected) canvas.tokens?.get(id)?.control({ releaseOthers: false });
    for (const id of targeted) canvas.tokens?.get(id)?.setTarget(true, { releaseOthers: false });
    return canvas.scene === scene;
  };
}

export const isViewed = (scene: Scene): boolean => canvas.ready && canvas.scene === scene;
