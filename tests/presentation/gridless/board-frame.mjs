import { presenterOf } from "../../../src/presentation/presenters";
import { t } from "../../support/words.mjs";

export { t };

export const presenter = presenterOf({ rules: "gridless" });

/** A player's view if `owned` is given, else the GM's. */
export function viewOf({ battle }, owned) {
  const viewer = { id: "viewer", name: "Viewer", isGM: !owned, owns: (id) => !owned || owned.includes(id) };
  return { battle, viewer, t, isNpc: () => true };
}

/** One percent of the frame is 20 pixels. */
export const boardFrameOf = (layout) => ({
  frame: { x: 0, y: 0, width: 2000, height: 2000 },
  cell: 100,
  direction: "across",
  layout,
});

export const area = (id, x, y, width, height) => ({ id, name: id.toUpperCase(), x, y, width, height });

export function tokensOf({ battle }, boardFrame, sizes = {}) {
  const sizeOf = (id) => ({ width: sizes[id] ?? 100, height: sizes[id] ?? 100 });
  const centres = presenter.arrange(battle, boardFrame, ({ id, hidden }) => ({ id, hidden, ...sizeOf(id) }));
  return new Map(
    [...centres].map(([id, { x, y }]) => [
      id,
      { x: x - sizeOf(id).width / 2, y: y - sizeOf(id).height / 2, ...sizeOf(id) },
    ]),
  );
}
