import { strict } from "./strict";

/** Colour fields are stored as "#rrggbb" but read as one of these. */
export class Color extends Number {
  static from(css: unknown): Color {
    return new Color(parseInt(String(css).slice(1), 16));
  }

  get css(): string {
    return `#${this.valueOf().toString(16).padStart(6, "0")}`;
  }

  override toString(): string {
    return this.css;
  }

  toJSON(): string {
    return this.css;
  }
}
strict("Color", Color.prototype);
