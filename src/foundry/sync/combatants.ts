import type { HostSnapshot } from "../../authority/host-view";
import { findUnit, isPresent, type Battle, type Unit } from "../../engine/battle";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import type { MapToken } from "../../presentation/gridless/tokens";
import { unknownNamer } from "../../presentation/perspective";
import { centreOf } from "../../presentation/shapes";
import { snapshotOf, type Fight } from "../combat/fight";
import { MODULE_ID, t } from "../core/module";
import { settingOf } from "../neighbours";
import type { SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";

/** A unit's token, with its first combatant. */
export interface Row {
  readonly id: string;
  readonly combatant: Combatant;
  /** One combatant for each turn that the unit has in a round. */
  readonly combatants: readonly Combatant[];
  readonly token: TokenDocument;
}

/** In the tracker's order. A combatant with no token on the scene is left out. */
export function rowsOf(combat: Combat, scene: Scene): Map<string, Row> {
  const rows = new Map<string, Row>();
  for (const combatant of combat.turns) {
    const token = combatant.sceneId === scene.id ? scene.tokens.get(combatant.tokenId ?? "") : undefined;
    if (!token?.id) continue;
    const row = rows.get(token.id) ?? { id: token.id, combatant, combatants: [], token };
    rows.set(token.id, { ...row, combatants: [...row.combatants, combatant] });
  }
  return rows;
}

/** The index of a combatant among its unit's rows, or -1. */
export const nthRow = (rows: ReadonlyMap<string, Row>, combatant: Combatant): number =>
  rows.get(combatant.tokenId ?? "")?.combatants.indexOf(combatant) ?? -1;

export const isLeftOut = (rows: ReadonlyMap<string, Row>, combatant: Combatant): boolean => nthRow(rows, combatant) < 0;

export const isHidden = ({ token, combatants }: Omit<Row, "combatant">): boolean =>
  token.hidden || !!combatants[0]?.hidden;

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

/** A unit that the battle has seen on the scene. An object has no combatants. */
export interface ShownUnit extends Omit<Row, "combatant"> {
  readonly unit: Unit;
  readonly last: HostSnapshot;
}

export function shownUnits({ combat, scene, battle, ledger }: Fight): ShownUnit[] {
  const rows = rowsOf(combat, scene);
  const objects = objectsIn(battle, scene, rows).map((token) => ({ id: token.id ?? "", token, combatants: [] }));
  return [...rows.values(), ...objects].flatMap((row) => {
    const [unit, last] = [findUnit(battle, row.id), snapshotOf(ledger.records, row.id)];
    return unit && last ? [{ ...row, unit, last }] : [];
  });
}

export function registerNameSetting(): void {
  game.settings.register(MODULE_ID, "concealNames", {
    name: "BATTLEZONES.names.conceal",
    hint: "BATTLEZONES.names.concealHint",
    scope: "world",
    config: true,
    type: Boolean,
    default: false,
  });
}

/** Whether to conceal NPC names: by our setting or pf2e's. Foundry's own tracker shows every name. */
const nameplatesConceal = (): boolean =>
  game.settings.get(MODULE_ID, "concealNames") || settingOf("pf2e", "metagame_tokenSetsNameVisibility") === true;

function isNameless({ combatant, token }: Row): boolean {
  const { HOVER, ALWAYS } = CONST.TOKEN_DISPLAY_MODES;
  const isOnNameplate = token.displayName === HOVER || token.displayName === ALWAYS;
  return !combatant._source.name && !isOnNameplate && !token.actor?.hasPlayerOwner;
}

/** Returns a function that gives each unit's public name. The battle never stores a concealed name. */
export function unitNamer(rows: readonly Row[], battle: Battle | null): (row: Row) => string {
  const nameless = new Set(nameplatesConceal() ? rows.filter(isNameless) : []);
  const unknownName = unknownNamer(t, battle, nameless.size);
  return (row) =>
    nameless.has(row)
      ? unknownName(row.id, isHidden(row))
      : (row.combatant._source.name || row.token.name).slice(0, MAX_TEXT_LENGTH);
}
