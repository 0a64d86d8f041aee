import { asData, type Data } from "../../shared/data";
import { ensureLevel } from "../../shared/schema";
import { session } from "../session";
import { strict } from "../strict";
import { view } from "../view";
import type { Collection } from "./collection";
import type { Options } from "./database";
import { ClientDocument } from "./document";
import { Grid } from "./grid";
import type { Level } from "./level";
import { moveTokens } from "./movement";
import type { Region } from "./region";
import type { TokenDocument } from "./token";
import type { Wall } from "./wall";

type Rectangle = Record<"x" | "y" | "width" | "height", number>;
type Dimensions = Record<"width" | "height" | "size" | "sceneX" | "sceneY" | "sceneWidth" | "sceneHeight", number> &
  Record<"rect" | "sceneRect", Rectangle>;

export class Scene extends ClientDocument {
  static override readonly documentName = "Scene";
  declare readonly active: boolean;
  declare readonly navigation: boolean;
  declare readonly width: number;
  declare readonly height: number;
  declare readonly padding: number;
  declare readonly background: { src: string | null };
  declare readonly backgroundColor: string;
  declare readonly tokens: Collection<TokenDocument>;
  declare readonly tokenVision: boolean;
  declare readonly regions: Collection<Region>;
  declare readonly walls: Collection<Wall>;

  get grid(): Grid {
    return new Grid(asData(this._source.grid));
  }

  /** Version 14 only. */
  get levels(): Collection<Level> | undefined {
    return session().generation >= 14 ? this._children.of("Level") : undefined;
  }

  /** What is painted. Version 14 takes it from a level, whatever the scene itself says. */
  get _backdrop(): { src: string | null; color: string } {
    const level = this.levels?.contents[0]?.background;
    return level ? { src: level.src, color: level.color.css } : { ...this.background, color: this.backgroundColor };
  }

  override _preCreate(): void {
    if (session().generation >= 14) ensureLevel(this._source);
  }

  get dimensions(): Dimensions {
    const { size } = this.grid;
    const { width: sceneWidth, height: sceneHeight } = this;
    const sceneX = Math.ceil((sceneWidth * this.padding) / size) * size;
    const sceneY = Math.ceil((sceneHeight * this.padding) / size) * size;
    const [width, height] = [sceneWidth + 2 * sceneX, sceneHeight + 2 * sceneY];
    const rect = { x: 0, y: 0, width, height };
    const sceneRect = { x: sceneX, y: sceneY, width: sceneWidth, height: sceneHeight };
    return strict("dimensions", { width, height, size, sceneX, sceneY, sceneWidth, sceneHeight, rect, sceneRect });
  }

  get isView(): boolean {
    return view.scene === this;
  }

  get sheet(): object | null {
    return view.openSheet(this);
  }

  /** Version 14 only. */
  get moveTokens(): ((instructions: Record<string, Data>, options?: Options) => Promise<Data>) | undefined {
    if (session().generation < 14) return undefined;
    return (instructions, options = {}) => moveTokens(this, instructions, options);
  }

  async view(): Promise<this> {
    await view.show(this);
    return this;
  }

  async activate(): Promise<this> {
    await this.update({ active: true });
    return this;
  }
}
