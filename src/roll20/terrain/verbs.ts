import * as v from "valibot";
import { textSchema } from "../../engine/schemas";
import { formulasIn } from "../../presentation/hazards";
import { terrainAfterFight } from "../../presentation/scene-setup";
import type { Fight } from "../fight";
import { fightOnPage } from "../gridless/following";
import { writePageRecords } from "../pages";
import { t } from "../text";
import { verb } from "../verbs/verb";

/** As a fight ends, its page takes over its terrain. */
export function saveFightTerrain(fight: Fight): void {
  writePageRecords(fight, terrainAfterFight(t, fightOnPage(fight)));
}

export const terrainVerbs = {
  /** Only dice that `formulasIn` has read get to the chat, where a malformed roll would stop the sandbox. */
  hazard: verb({ formula: textSchema, secret: v.optional(v.boolean()) }, (_click, { formula, secret }) => {
    const [dice] = formulasIn(formula);
    if (!dice) return { code: "notUnderstood" };
    sendChat(t("terrain.trait.hazard"), secret ? `/w gm [[${dice}]]` : `/roll ${dice}`);
    return undefined;
  }),
};
