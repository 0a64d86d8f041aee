import { MIPMAP_MODES, Texture } from "pixi.js";
import { bench } from "../session";

const textures = new Map<string, Promise<Texture | null>>();

async function load(src: string): Promise<Texture | null> {
  const image = Object.assign(new Image(), { src });
  try {
    await image.decode();
  } catch {
    return null;
  }
  if (!bench.paints) return Texture.from(image);
  const bitmap = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  bitmap.getContext("2d", { willReadFrequently: true })?.drawImage(image, 0, 0);
  return Texture.from(bitmap, { mipmap: image.width <= 512 ? MIPMAP_MODES.ON : MIPMAP_MODES.OFF });
}

/** Null when the picture cannot be loaded. */
export function loadTexture(src: string): Promise<Texture | null> {
  const texture = textures.get(src) ?? load(src);
  textures.set(src, texture);
  return texture;
}

export const LABEL_STYLE = {
  fontFamily: ["Signika", "Segoe UI", "Helvetica Neue", "Arial", "sans-serif"],
  fontSize: 26,
  fontWeight: "bold" as const,
  fill: 0xffffff,
  stroke: 0x111111,
  strokeThickness: 5,
  lineJoin: "round" as const,
};
