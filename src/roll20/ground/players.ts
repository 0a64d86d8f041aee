import * as v from "valibot";
import { keyFor, readOr } from "../../authority/records";
import { isPresent } from "../../engine/battle";
import type { GroundBattle, GroundUnit } from "../../rules/ground/state";
import type { Command } from "../../rules/rule-sets";
import type { FightView } from "../fight";
import { controllersOf } from "../people";
import { write } from "../store";
import { tokenOn } from "../sync/tokens";

// A unit's player controls its token. The GM may change either, and the other follows.

interface Member {
  readonly unit: GroundUnit;
  readonly token: Roll20.Graphic;
  /** The unit's player when the two last agreed. */
  readonly handed: string | null;
}

function membersOf({ fight, view }: FightView<GroundBattle>): Member[] {
  return view.battle.units.filter(isPresent).flatMap((unit) => {
    const token = tokenOn(fight, unit.id);
    const handed = readOr(v.nullable(v.string()), fight.ledger.records, keyFor("handed", unit.id), null);
    return token ? [{ unit, token, handed }] : [];
  });
}

/** A player who has no user here controls nothing. */
const userOf = ({ player }: GroundUnit): string => getObj("player", player ?? "")?.id ?? "";

const agrees = ({ unit, token }: Member): boolean =>
  userOf(unit) ? controllersOf(token).includes(userOf(unit)) : controllersOf(token).length === 0;

export function readControllers(fightView: FightView<GroundBattle>): Command[] {
  return membersOf(fightView)
    .filter((member) => member.handed === member.unit.player && !agrees(member))
    .map(({ unit, token }) => ({
      type: "assign",
      units: [unit.id],
      player: controllersOf(token)[0] ?? null,
      seen: [],
    }));
}

/** A character's list counts for all of its tokens, so a token that shares one lets go of it. */
export function handOverTokens(fightView: FightView<GroundBattle>): void {
  const members = membersOf(fightView);
  for (const member of members.filter(({ unit, handed }) => handed !== unit.player)) {
    const { unit, token } = member;
    write("battle", { [keyFor("handed", unit.id)]: JSON.stringify(unit.player) });
    if (agrees(member)) continue;
    const [controlledby, represents] = [userOf(unit), token.get("represents")];
    const isShared = members.some((other) => other !== member && other.token.get("represents") === represents);
    const character = isShared ? undefined : getObj("character", represents);
    if (character) character.set({ controlledby });
    else token.set({ represents: "", controlledby });
  }
}
