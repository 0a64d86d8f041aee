import type { Home } from "../../authority/host-view";
import { read, readList } from "../../systems/read";
import { t } from "../core/module";

/** From version 14 the map's picture belongs to a level of the scene. */
export function mapPictureOf(scene: Scene): string | undefined {
  const src = foundry.utils.getProperty(
    scene,
    game.release.generation < 14 ? "background.src" : "levels.contents.0.background.src",
  );
  return typeof src === "string" ? src : undefined;
}

/** From version 14 a token stands on a level, and one that names none may get a level that the scene lacks. */
export function entryLevelOf(scene: Scene): { level?: unknown } {
  if (game.release.generation < 14) return {};
  const { getProperty } = foundry.utils;
  return { level: getProperty(scene, "_source.initialLevel") ?? getProperty(scene, "levels.contents.0.id") };
}

/** A token's stored position, elevation and level. */
export function homeOf({ _source }: TokenDocument): Home {
  const { x, y, elevation } = _source;
  const level: unknown = Reflect.get(_source, "level");
  return { x, y, elevation, ...(typeof level === "string" && { level }) };
}

/** The elevation of the ground: from version 14, the bottom of the token's level, if that has one. */
export function groundUnder(token: TokenDocument): number {
  const { level } = homeOf(token);
  const levels: unknown = level && token.parent && Reflect.get(token.parent, "levels");
  const bottom = read(
    readList(levels, "contents").find((each) => read(each, "id") === level),
    "elevation.bottom",
  );
  return typeof bottom === "number" && Number.isFinite(bottom) ? bottom : 0;
}

/** From version 14 the colour behind the map belongs to a level too. */
export function backdropOf(color: string): object {
  if (game.release.generation < 14) return { backgroundColor: color };
  return { levels: [{ name: t("setup.readyLevel"), background: { color } }] };
}
