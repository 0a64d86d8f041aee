import { Graphics, type FederatedPointerEvent } from "pixi.js";
import type { Point } from "../documents/grid";
import { currentUser } from "../documents/registry";
import { Hooks } from "../hooks";
import { ui } from "../interface";
import { placeActor, TextEditor } from "../interface/actor-directory";
import { RegionConfig } from "../interface/sheets";
import { TokenHUD } from "../interface/token-hud";
import { settings } from "../settings";
import { view } from "../view";
import type { Aim } from "./camera";
import type { Display } from "./display";
import type { Gesture } from "./gesture";
import type { Token } from "./token";
import { controlledTokens, TokenDrag } from "./token-drag";

const RIGHT_BUTTON = 2;
const CLICK_SLACK = 5;

/** The mouse on the canvas. Presses come through PIXI, so a module's overlay can take them, as it can in Foundry. */
export class Input {
  readonly #hud = new TokenHUD();
  #gesture: Gesture | undefined;

  constructor(
    readonly display: Display,
    readonly pan: (target: Aim) => void,
  ) {
    const { stage, view: element } = display;
    stage.on("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#gesture?.move(this.#pointOf(event), event));
    addEventListener("pointerup", (event) => {
      if (!this.#gesture?.release(this.#pointOf(event), event)) this.#gesture = undefined;
    });
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#gesture?.cancel?.();
      this.#gesture = undefined;
      void this.#hud.close();
    });
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    element.addEventListener("wheel", ({ deltaY }) => pan({ scale: stage.scale.x * (deltaY < 0 ? 1.1 : 1 / 1.1) }), {
      passive: true,
    });
    element.addEventListener("dragover", (event) => event.preventDefault());
    element.addEventListener("drop", (event) => {
      event.preventDefault();
      void placeActor(TextEditor.getDragEventData(event).uuid, this.#pointOf(event));
    });
  }

  watch(token: Token): void {
    const hover = (on: boolean) => (): void => {
      Object.assign(token, { hover: on }).refresh();
      Hooks.callAll("hoverToken", token, on);
    };
    token._container.on("pointerover", hover(true)).on("pointerout", hover(false));
  }

  #pointOf({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { x, y } = this.display.stage.toLocal({ x: clientX, y: clientY });
    return { x, y };
  }

  #press(event: FederatedPointerEvent): void {
    if (this.#gesture) return;
    void this.#hud.close();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const start = this.#pointOf(event);
    const token = [...view.tokens.values()].find(({ _container }) => _container === event.target);
    if (event.button === RIGHT_BUTTON)
      this.#gesture = this.#panning(start, { x: event.clientX, y: event.clientY }, token);
    else if (ui.controls.control?.name === "regions") this.#gesture = this.#boxing(start, drawRegion);
    else if (!token) {
      if (settings.get("core", "leftClickRelease")) for (const selected of controlledTokens()) selected.release();
      this.#gesture = this.#boxing(start, selectWithin);
    } else if (ui.controls.tool?.name === "target")
      token.setTarget(!token.isTargeted, { releaseOthers: !event.shiftKey });
    else if (token.isOwner) {
      if (!token.controlled) token.control({ releaseOthers: !event.shiftKey });
      this.#gesture = new TokenDrag(this.display.stage, token, start);
    }
  }

  #panning(grabbed: Point, client: Point, token: Token | undefined): Gesture {
    const { pivot } = this.display.stage;
    return {
      move: ({ x, y }) => this.pan({ x: pivot.x + grabbed.x - x, y: pivot.y + grabbed.y - y }),
      release: (_, { clientX, clientY }) => {
        if (Math.hypot(clientX - client.x, clientY - client.y) > CLICK_SLACK || !token?.control()) return;
        this.#hud.object = token;
        void this.#hud.render({ force: true, position: { left: clientX + 12, top: clientY + 12 } });
      },
    };
  }

  #boxing(start: Point, finish: (box: Box) => unknown): Gesture {
    const frame = this.display.stage.addChild(new Graphics());
    frame.eventMode = "none";
    const boxTo = (end: Point): Box => ({
      x: Math.round(Math.min(start.x, end.x)),
      y: Math.round(Math.min(start.y, end.y)),
      width: Math.round(Math.abs(end.x - start.x)),
      height: Math.round(Math.abs(end.y - start.y)),
    });
    const cancel = (): void => void (frame.destroyed || frame.destroy());
    return {
      cancel,
      move(point) {
        const { x, y, width, height } = boxTo(point);
        if (!frame.destroyed) frame.clear().lineStyle(4, 0xff9829).drawRect(x, y, width, height);
      },
      release(point) {
        cancel();
        finish(boxTo(point));
      },
    };
  }
}

type Box = Point & { width: number; height: number };

function selectWithin({ x, y, width, height }: Box): void {
  if (width + height <= CLICK_SLACK) return;
  const inside = ({ center }: Token): boolean =>
    center.x > x && center.x < x + width && center.y > y && center.y < y + height;
  for (const token of controlledTokens()) token.release();
  for (const token of [...view.tokens.values()].filter(inside)) token.control({ releaseOthers: false });
}

/** A drag draws a region, and a click opens the one beneath. */
function drawRegion(box: Box): unknown {
  const { scene } = view;
  if (!scene || !currentUser().isGM) return undefined;
  if (Math.min(box.width, box.height) < 20) {
    const document = scene.regions.contents.findLast((region) => region.testPoint({ ...box, elevation: 0 }));
    return document && new RegionConfig({ document }).render({ force: true });
  }
  const snap = (length: number): number => Math.round((length * 2) / scene.grid.size) * (scene.grid.size / 2);
  const [x, y] = [snap(box.x), snap(box.y)];
  const shape = {
    type: "rectangle",
    x,
    y,
    width: snap(box.x + box.width) - x,
    height: snap(box.y + box.height) - y,
    rotation: 0,
    hole: false,
  };
  return scene.createEmbeddedDocuments("Region", [{ name: `Region ${scene.regions.size + 1}`, shapes: [shape] }]);
}
