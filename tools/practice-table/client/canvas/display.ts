import {
  BaseTexture,
  BatchRenderer,
  Container,
  EventSystem,
  Graphics,
  MIPMAP_MODES,
  Rectangle,
  Renderer,
  Sprite,
  Text,
  Ticker,
  type DisplayObject,
  type IRenderer,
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
  readonly stage = new Container();
  readonly ticker = new Ticker();
  frames = 0;
  #drawn: unknown[] = [];
  #waking = false;
  #renderer: Renderer | undefined;
  /** Follows the pointer while nothing has been painted. A renderer brings its own. */
  #events: EventSystem | undefined;

  constructor(readonly view: HTMLCanvasElement) {
    // PIXI's own housekeeping would otherwise ask for every frame.
    Ticker.system.autoStart = false;
    Ticker.system.stop();
    // Software WebGL pays, at every pixel, for every texture that a batch could hold.
    BatchRenderer.defaultMaxTextures = 1;
    BaseTexture.defaultOptions.mipmap = MIPMAP_MODES.ON;
    if (bench.paints) this.#renderer = this.#createRenderer();
    else this.#listenWithoutRenderer();
    this.#resize();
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
      this.#resize();
      this.#drawn = [];
      this.wake();
    });
    for (const type of ["pointermove", "pointerup", "keydown", "wheel"]) addEventListener(type, () => this.wake());
  }

  #createRenderer(): Renderer {
    this.#events?.destroy();
    return new Renderer({
      view: this.view,
      width: innerWidth,
      height: innerHeight,
      resolution: Math.min(devicePixelRatio, 1),
      autoDensity: true,
      antialias: false,
      backgroundColor: 0x15131a,
    });
  }

  /** Starting software WebGL is much of what a tab costs, and the pointer does not need it. */
  #listenWithoutRenderer(): void {
    // The event system reads no more of a renderer than this.
    const renderer: Partial<IRenderer> = { view: this.view, resolution: 1, lastObjectRendered: this.stage };
    this.#events = new EventSystem(renderer as IRenderer);
    this.#events.init({});
  }

  #resize(): void {
    if (this.#renderer) return this.#renderer.resize(innerWidth, innerHeight);
    Object.assign(this.view, { width: innerWidth, height: innerHeight });
    Object.assign(this.view.style, { width: `${innerWidth}px`, height: `${innerHeight}px` });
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
    (this.#renderer ??= this.#createRenderer()).render(this.stage);
    this.frames++;
    this.#drawn = fingerprint(this.stage, []);
  }

  /** The part of drawing that the pointer depends on. */
  #layOut(): void {
    const parent = this.stage.enableTempParent();
    this.stage.updateTransform();
    this.stage.disableTempParent(parent);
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
