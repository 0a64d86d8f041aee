import type { Battle } from "../../engine/battle";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { unknownNamer } from "../../presentation/unknown-names";
import { MODULE_ID, t } from "../core/module";
import { settingOf } from "../neighbours/settings";
import { isHidden, type Row } from "./combatants";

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
