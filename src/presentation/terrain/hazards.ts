import type { BattleEvent } from "../../engine/events";
import type { Translate } from "../perspective";

// A hazard is the GM's own words, such as "1d6 fire" or "Acid, 2d4 + 1".

export interface HazardRoll {
  readonly formula: string;
  readonly text: string;
}

const DICE = String.raw`(?:[1-9]\d?)?d[1-9]\d{0,2}`;
const FORMULA = new RegExp(String.raw`\b${DICE}(?:\s*[+\u2212-]\s*(?:${DICE}|\d{1,3})){0,5}\b`, "i");

/** The first dice in a hazard's words, in a form that every host can roll. */
export function formulaIn(text: string): string | undefined {
  const found = FORMULA.exec(text)?.[0].toLowerCase();
  return found
    ?.replace(/\s/g, "")
    .replace(/\u2212/g, "-")
    .replace(/\bd/g, "1d");
}

/** Its words without the dice, such as "fire". */
export function hazardName(t: Translate, text: string): string {
  const rest = text
    .replace(FORMULA, " ")
    .replace(/\(\s*\)/g, " ")
    .replace(/\s+/g, " ");
  return rest.replace(/^[\s,:;-]+|[\s,:;-]+$/g, "") || t("terrain.someHazard");
}

/** A roll for each hazard among these events that has dice. */
export function hazardRolls(events: readonly BattleEvent[]): HazardRoll[] {
  const texts = new Set(events.flatMap((event) => (event.type === "hazard" ? [event.text] : [])));
  return [...texts].flatMap((text) => {
    const formula = formulaIn(text);
    return formula ? [{ formula, text }] : [];
  });
}
