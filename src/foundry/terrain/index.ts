import { formulasIn } from "../../presentation/terrain";
import type { RuleSetPlugin } from "../combat/plugins";
import { inBackground, t } from "../core/module";
import { inertHtml } from "../core/templates";
import { saveFightTerrain } from "../scene/setup";

/** Rolls a hazard's dice. On a hidden unit's card the result is plain text, since players can see a whispered roll. */
async function rollHazard(card: ChatMessage, { hazard = "", formula: chosen = hazard }: DOMStringMap): Promise<void> {
  const [formula] = formulasIn(chosen);
  if (!formula) return;
  const roll = new Roll(formula);
  const data = { speaker: { alias: t("terrain.trait.hazard") }, flavor: inertHtml(hazard) };
  if (card.whisper.length === 0) return void (await roll.toMessage(data));
  const { total } = await roll.evaluate({ allowInteractive: false });
  const readers = game.users.filter(({ id, isGM }) => isGM || card.whisper.includes(id)).map(({ id }) => id);
  await ChatMessage.create({ ...data, content: t("terrain.rolled", { formula, total }), whisper: readers });
}

export function terrainPlugin(): RuleSetPlugin {
  Hooks.on("renderChatMessageHTML", (message, html) => {
    for (const button of html.querySelectorAll<HTMLElement>(".battle-zones-card [data-hazard]")) {
      button.onclick = ({ detail }) => {
        if (detail <= 1) inBackground(rollHazard(message, button.dataset));
      };
    }
  });

  return { rules: ["lines", "gridless"], onFightOver: saveFightTerrain };
}
