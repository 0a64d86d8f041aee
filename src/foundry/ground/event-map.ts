import { squareName } from "../../presentation/ground/words";
import { isBlocked, isCover } from "../../rules/ground/grid";
import type { Square } from "../../rules/ground/state";
import { brushSchema, changeEvent, eventOn, eventScreen } from "../../screens/ground/event";
import { words } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { windowFor } from "../apps/screen-window";
import { inBackground } from "../core/module";
import { mapPictureOf } from "../scene/levels";
import type { Client } from "../ui/client";

// The map in the event's window, on which a click blocks a square or gives it cover, or takes that off.

const marked = (squares: readonly Square[]): { x: number; y: number; name: string }[] =>
  squares.map((at) => ({ x: at[0], y: at[1], name: squareName(at) }));

defineScreen({ name: "host.event", scope: "scene", draft: { brush: brushSchema } }, (table, { brush }) => {
  const [battle, scene] = [eventOn(table), game.scenes.get(table.scene.id)];
  if (!battle || !scene) return undefined;
  const { frame, cell } = table.scene.boardFrame;
  const { sceneX, sceneY, sceneWidth, sceneHeight } = scene.dimensions;
  const [x, y, width, height] = [sceneX - frame.x, sceneY - frame.y, sceneWidth, sceneHeight].map(
    (each) => each / cell,
  );
  const { board, obstacles } = battle;
  const data = {
    sceneId: scene.id,
    brush,
    board,
    picture: { src: mapPictureOf(scene), x, y, width, height },
    blocked: marked([...board.blocked, ...obstacles.map(({ at }) => at)]),
    cover: marked(board.cover ?? []),
  };
  return {
    parts: [{ kind: "template", partial: "bz-ground-map", data }, words(table.t("ground.form.mapHint"), "note")],
  };
});

export function watchEventMap(client: Client, root: HTMLElement): void {
  const map = root.querySelector<SVGElement>(".bz-map");
  if (!map) return;
  map.onclick = ({ clientX, clientY }) => {
    const { left, top, width, height } = map.getBoundingClientRect();
    const { scene = "", brush } = map.dataset;
    const done = windowFor(client, eventScreen(), game.scenes.get(scene)).act((table) => {
      const onScene = table.scene && { ...table, scene: table.scene };
      const battle = onScene && eventOn(onScene);
      if (!battle) return undefined;
      const at: Square = [
        Math.floor(((clientX - left) / width) * battle.board.width),
        Math.floor(((clientY - top) / height) * battle.board.height),
      ];
      return brush === "cover"
        ? changeEvent(onScene, { type: "setCover", squares: [at], cover: !isCover(battle, at) })
        : changeEvent(onScene, { type: "setBlocked", squares: [at], blocked: !isBlocked(battle, at) });
    });
    inBackground(done);
  };
}
