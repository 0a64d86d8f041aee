import * as v from "valibot";
import { keyFor, readOr, textAt, type Changes } from "../../authority/records";
import { isPresent } from "../../engine/battle";
import { memoizeBy } from "../../engine/memoize";
import { idSchema } from "../../engine/schemas";
import { hasUnitType } from "../../presentation/ground/layout";
import { declarationOf, rememberedEntries } from "../../rules/ground/enlist";
import type { GroundBattle } from "../../rules/ground/state";
import type { FightView } from "../fight";
import type { PageContext } from "../pages";
import { controllersOf } from "../people";
import { discardWhere, recordsOn, write } from "../store";
import { withTokens } from "../sync/tokens";

const memorySchema = v.object({ ...rememberedEntries, owner: v.string(), side: idSchema });

/** A player's declaration stays with their character, for tokens yet to be made. An NPC's stays with its token. */
const ownerOf = (token: Roll20.Graphic): string =>
  (controllersOf(token).length > 0 && token.get("represents")) || token.id;

const signedUpOn = (pageId: string): Record<string, object> =>
  readOr(v.record(v.string(), v.looseObject({})), recordsOn("game"), keyFor("signedUp", pageId), {});

/** Keeps a roster's units, by their tokens' ids, until the page's next event ends. */
export function signUp(pageId: string, units: Record<string, object>): void {
  const living = Object.entries({ ...signedUpOn(pageId), ...units }).filter(([id]) => getObj("graphic", id));
  write("game", { [keyFor("signedUp", pageId)]: JSON.stringify(Object.fromEntries(living)) });
}

export const forgetSignUps = (pageId: string): void => write("game", { [keyFor("signedUp", pageId)]: "" });

/** A roster of 300 is read for each of its tokens as the event starts. */
const parsedSignUps = memoizeBy((pageId: string) => textAt(recordsOn("game"), keyFor("signedUp", pageId)), signedUpOn);

export function recall(context: PageContext, token: Roll20.Graphic, battle: GroundBattle | null): object {
  const signed = parsedSignUps(context.page.id)[token.id];
  if (signed && "type" in signed && hasUnitType(battle, context.setup.layouts.ground, String(signed.type)))
    return signed;
  const memory = readOr(memorySchema, recordsOn("game"), keyFor("declared", ownerOf(token)), null);
  return memory && hasUnitType(battle, context.setup.layouts.ground, memory.type) ? memory : { type: "infantry" };
}

/** Keeps declarations for the next event. */
export function remember({ fight, view }: FightView<GroundBattle>): void {
  const records = recordsOn("game");
  const changes: Changes = {};
  for (const { unit, token } of withTokens(fight, view.battle.units.filter(isPresent))) {
    const owner = ownerOf(token);
    const memory = { owner, side: unit.side, ...declarationOf(unit) };
    const key = keyFor("declared", owner);
    if (records[key] !== JSON.stringify(memory)) changes[key] = JSON.stringify(memory);
  }
  write("game", changes);
}

export function forgetDeleted(): void {
  const records = recordsOn("game");
  discardWhere("game", (key) => {
    if (!key.startsWith("declared_")) return false;
    const owner = readOr(memorySchema, records, key, null)?.owner ?? "";
    return !getObj("graphic", owner) && !getObj("character", owner);
  });
}
