import type { UnitFacts } from "../authority/order-routines";
import type { Participant } from "../authority/permission";
import { keyFor, textAt } from "../authority/records";
import { findUnit } from "../engine/battle";
import type { MapToken } from "../presentation/gridless/tokens";
import type { Fight, FightView } from "./fight";
import { everyPlayer, oncePerEvent } from "./lookups";
import type { PageContext } from "./pages";
import { armsOf } from "./sheets/characters";
import { recordsOn } from "./store";
import { isHidden, nameOfToken, spotOf, tokenOn } from "./sync/tokens";
import { t } from "./text";

/** One participant for all GMs, since a whisper to the GM reaches them all. */
export const GM: Participant = { id: "gm", name: t("roll20.gm"), isGM: true, owns: () => true };

export const players = (): Roll20.Player[] => everyPlayer().filter(({ id }) => !playerIsGM(id));

const playersIn = oncePerEvent((controlledBy): readonly string[] => {
  const listed = controlledBy.split(",");
  if (listed.includes("all")) return players().map(({ id }) => id);
  return listed.filter((id) => id !== "" && getObj("player", id) && !playerIsGM(id));
});

/** The ids of the players who control a token. Its character's list replaces its own. */
export function controllersOf(token: Roll20.Graphic | undefined): readonly string[] {
  const character = token && getObj("character", token.get("represents"));
  return playersIn(character ? character.get("controlledby") : token?.get("controlledby"));
}

export const controllersOfUnit = ({ battle }: Fight, unitId: string): readonly string[] =>
  findUnit(battle, unitId) ? controllersOf(getObj("graphic", unitId)) : [];

const isNpc = (fight: Fight, unitId: string): boolean => controllersOfUnit(fight, unitId).length === 0;

/** Whether the GM must play the unit, since no player who controls it is online. */
export const isUnattended = (fight: Fight, unitId: string): boolean =>
  !controllersOfUnit(fight, unitId).some((id) => getObj("player", id)?.get("_online"));

export function participantOf(player: Roll20.Player, fight: Fight | undefined): Participant {
  const { id } = player;
  const isGM = playerIsGM(id);
  const owns = (unitId: string): boolean => isGM || (!!fight && controllersOfUnit(fight, unitId).includes(id));
  return { id, name: player.get("_displayname"), isGM, owns };
}

export const playersOnline = (fight: Fight): Participant[] =>
  players()
    .filter((player) => player.get("_online"))
    .map((player) => participantOf(player, fight));

export const ownersOnline = (fight: Fight, unitId: string): Participant[] =>
  playersOnline(fight).filter((player) => player.owns(unitId));

/** Undefined for an NPC whose nameplate the players cannot read. */
export function publicNameOf(token: Roll20.Graphic): string | undefined {
  const isOnNameplate = token.get("showname") && token.get("showplayers_name") && String(token.get("name")).trim();
  return isOnNameplate || controllersOf(token).length > 0 ? nameOfToken(token) : undefined;
}

export function mapTokenOn(context: PageContext, id: string): MapToken | undefined {
  const token = tokenOn(context, id);
  return (
    token && { id, name: publicNameOf(token) ?? t("names.unknown"), hidden: isHidden(token), centre: spotOf(token) }
  );
}

export function realNameOf(unitId: string): string | undefined {
  const token = getObj("graphic", unitId);
  return token && publicNameOf(token) === undefined ? nameOfToken(token) : undefined;
}

/** A character's last line outlasts its token. A token with no character is known by its name. */
export function lastLineKey(fight: Fight, unitId: string): string {
  const token = tokenOn(fight, unitId);
  return keyFor("line", token ? token.get("represents") || nameOfToken(token) : unitId);
}

export function fightViewOf(fight: Fight, viewer: Participant): FightView {
  const { battle, setup } = fight;
  const { sideColors, selfSeating } = setup;
  const lastLineOf = (id: string): string => textAt(recordsOn("game"), lastLineKey(fight, id));
  const facts: UnitFacts = { isNpc: (id) => isNpc(fight, id), armsOf: (id) => armsOf(fight, id) };
  return { fight, view: { battle, viewer, t, sideColors, selfSeating, lastLineOf, realNameOf, ...facts } };
}
