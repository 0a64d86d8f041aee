import { idsOf } from "../../engine/battle";
import type { Translate } from "../../presentation/perspective";
import type { GroundUnit } from "../../rules/ground/state";
import type { Command } from "../../rules/rule-sets";
import type { Player } from "../actions";
import type { Option } from "../parts";

// Who plays a unit. A menu's pick is a player's id, or one of these two.

export const NPC = "npc";
/** A player with no user. The GM runs their unit, but their consent counts. */
export const GUEST = "guest";

export const playerOptions = (t: Translate, players: readonly Player[], guest?: string): Option[] => [
  ...players.map(({ id, name }) => ({ value: id, label: name })),
  { value: GUEST, label: guest ? t("ground.form.namedGuest", { player: guest }) : t("ground.form.guest") },
  { value: NPC, label: t("ground.form.npc") },
];

export const pickOf = (players: readonly Player[], { player }: GroundUnit): string =>
  player ? (players.find(({ id }) => id === player)?.id ?? GUEST) : NPC;

/** These approve no declaration. */
export function commandsToGive(players: readonly Player[], units: readonly GroundUnit[], pick?: string): Command[] {
  if (!pick) return [];
  const changed = units.filter((unit) => pickOf(players, unit) !== pick);
  const give = (some: readonly GroundUnit[], player: string | null): Command[] =>
    some.length > 0 ? [{ type: "assign", units: idsOf(some), player, seen: [] }] : [];
  if (pick === GUEST) return changed.flatMap((unit) => give([unit], unit.name));
  if (pick === NPC) return give(changed, null);
  // A new player's consent starts at no, but a guest who is matched to a user is the same person.
  const willing = changed.filter((unit) => unit.consent && pickOf(players, unit) === GUEST);
  return [
    ...give(changed, pick),
    ...willing.map(({ id }): Command => ({ type: "setConsent", unit: id, consent: true })),
  ];
}
