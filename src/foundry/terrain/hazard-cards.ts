import { formulaIn } from "../../presentation/terrain/hazards";
import { inertHtml } from "../core/html";
import { inBackground, t } from "../core/module";

/** The roll names no unit, since the one that met the hazard may be hidden. */
async function rollHazard(text: string): Promise<void> {
  const formula = formulaIn(text);
  if (formula)
    await new Roll(formula).toMessage({ speaker: { alias: t("terrain.trait.hazard") }, flavor: inertHtml(text) });
}

/** Gives the buttons on a hazard's card their work. */
export function offerHazardRolls(): void {
  Hooks.on("renderChatMessageHTML", (_message, html) => {
    for (const button of html.querySelectorAll<HTMLElement>(".battle-zones-card [data-hazard]")) {
      button.onclick = ({ detail }) => {
        if (detail <= 1) inBackground(rollHazard(button.dataset.hazard ?? ""));
      };
    }
  });
}
