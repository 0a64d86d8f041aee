import {
  BaseTexture,
  BatchRenderer,
  Container,
  Graphics,
  MIPMAP_MODES,
  Rectangle,
  Renderer,
  Sprite,
  Text,
  Ticker,
  type DisplayObject,
} from "pixi.js";
import { bench } from "../session";

const WATCH_MS = 250;
const MAX_FPS = 30;

/**
 * Draws the stage only when it has changed. Modules change their PIXI objects without telling anyone, since Foundry
 * draws every frame, so changes are found by comparing a fingerprint of the stage: soon after any event, on every tick
 * while something animates, and a few times a second otherwise.
 */
export class Display {
  readonly renderer: Renderer;
  readonly stage = new Container();
  readonly ticker = new Ticker();
  frames = 0;
  #drawn: unknown[] = [];
  #waking = false;

  constructor(readonly view: HTMLCanvasElement) {
    // PIXI's own housekeeping would otherwise ask for every frame.
    Ticker.system.autoStart = false;
    Ticker.system.stop();
    // Software WebGL pays, at every pixel, for every texture that a batch could hold.
    BatchRenderer.defaultMaxTextures = 1;
    BaseTexture.defaultOptions.mipmap = MIPMAP_MODES.ON;
    this.renderer = new Renderer({
      view,
      width: innerWidth,
      height: innerHeight,
      resolution: Math.min(devicePixelRatio, 1),
      autoDensity: true,
      antialias: false,
      backgroundColor: 0x15131a,
    });
    this.stage.eventMode = "static";
    this.stage.hitArea = new Rectangle(-1e6, -1e6, 2e6, 2e6);
    this.ticker.autoStart = true;
    this.ticker.maxFPS = MAX_FPS;
    const update = this.ticker.update.bind(this.ticker);
    this.ticker.update = (time) => {
      const before = this.ticker.lastTime;
      update(time);
      if (this.ticker.lastTime !== before) this.draw();
    };
    setInterval(() => document.hidden || this.draw(), WATCH_MS);
    addEventListener("resize", () => {
      this.renderer.resize(innerWidth, innerHeight);
      this.#drawn = [];
      this.wake();
    });
    for (const type of ["pointermove", "pointerup", "keydown", "wheel"]) addEventListener(type, () => this.wake());
  }

  wake(): void {
    if (this.#waking) return;
    this.#waking = true;
    requestAnimationFrame(() => {
      this.#waking = false;
      this.draw();
    });
  }

  draw(): void {
    if (!bench.paints) return this.#layOut();
    const now = fingerprint(this.stage, []);
    if (now.length === this.#drawn.length && now.every((value, index) => Object.is(value, this.#drawn[index]))) return;
    this.renderer.render(this.stage);
    this.frames++;
    this.#drawn = fingerprint(this.stage, []);
  }

  /** The part of drawing that the pointer depends on. */
  #layOut(): void {
    const parent = this.stage.enableTempParent();
    this.stage.updateTransform();
    this.stage.disableTempParent(parent);
    this.renderer.objectRenderer.lastObjectRendered = this.stage;
  }
}

function fingerprint(object: DisplayObject, values: unknown[]): unknown[] {
  if (!object.visible || !object.renderable || object.destroyed) return values;
  const { x, y, scale, pivot, rotation, alpha, zIndex } = object;
  values.push(object, x, y, scale.x, scale.y, pivot.x, pivot.y, rotation, alpha, zIndex);
  if (object instanceof Graphics) values.push(object.geometry.graphicsData.at(-1), object.currentPath, object.tint);
  if (object instanceof Sprite) values.push(object.texture, object.texture.valid, object.tint);
  if (object instanceof Text) values.push(object.text, object.style.styleID);
  if (object instanceof Container) for (const child of object.children) fingerprint(child, values);
  return values;
}
