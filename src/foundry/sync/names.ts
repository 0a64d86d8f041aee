import { findUnit, type Battle } from "../../engine/battle";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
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

/** Foundry's own tracker names every row, whatever its nameplate. pf2e's can leave those names out. */
const nameplatesConceal = (): boolean =>
  game.settings.get(MODULE_ID, "concealNames") || settingOf("pf2e", "metagame_tokenSetsNameVisibility") === true;

function isNameless({ combatant, token }: Row): boolean {
  const { HOVER, ALWAYS } = CONST.TOKEN_DISPLAY_MODES;
  const isOnNameplate = token.displayName === HOVER || token.displayName === ALWAYS;
  return !combatant._source.name && !isOnNameplate && !token.actor?.hasPlayerOwner;
}

/**
 * Gives the name by which the players know each unit, which is the only one that the battle holds. The nameless are numbered
 * as they are first seen, and keep their numbers.
 */
export function unitNamer(rows: readonly Row[], battle: Battle | null): (row: Row) => string {
  const nameless = new Set(nameplatesConceal() ? rows.filter(isNameless) : []);
  const mostNumbers = nameless.size > 0 ? rows.length + (battle?.units.length ?? 0) : 0;
  const numbers = Array.from({ length: mostNumbers }, (_, index) => t("names.numbered", { number: index + 1 }));
  const taken = new Set(battle?.units.map(({ name }) => name));
  const free = numbers.filter((name) => !taken.has(name));

  return (row) => {
    if (!nameless.has(row)) return (row.combatant._source.name || row.token.name).slice(0, MAX_TEXT_LENGTH);
    const known = battle && findUnit(battle, row.id)?.name;
    if (known && numbers.includes(known)) return known;
    // A gap in the numbers would give a hidden unit away.
    const next = isHidden(row) ? undefined : free.shift();
    return next ?? t("names.unknown");
  };
}
