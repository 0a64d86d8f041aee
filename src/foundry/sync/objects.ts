import { isPresent, type Battle } from "../../engine/battle";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import type { MapToken } from "../../presentation/gridless/standing";
import { centreOf } from "../../presentation/shapes";
import type { SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import type { Row } from "./combatants";

export const objectName = ({ name }: TokenDocument): string => name.slice(0, MAX_TEXT_LENGTH);

export function objectTokenOf(token: TokenDocument): MapToken {
  return { id: token.id ?? "", name: objectName(token), hidden: token.hidden, centre: centreOf(boxOf(token)) };
}

/** The tokens that the GM has made objects for the scene's next fight. */
export function preparedObjects({ scene, setup }: SetupContext): TokenDocument[] {
  return setup.rules === "gridless" ? (setup.objects ?? []).flatMap((id) => scene.tokens.get(id) ?? []) : [];
}

/** The tokens of the battle's objects that have no row. */
export function objectsIn(battle: Battle, scene: Scene, rows: ReadonlyMap<string, Row>): TokenDocument[] {
  const objects = battle.units.filter((unit) => unit.object && isPresent(unit) && !rows.has(unit.id));
  return objects.flatMap(({ id }) => scene.tokens.get(id) ?? []);
}
