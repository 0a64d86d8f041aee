import * as v from "valibot";

// The practice game: roll 1d20 and a bonus, and hit on the target's defence or more.

export const GAME_ID = "practice-game";
export const HP_PATH = "system.attributes.hp";
const COVER_BONUS = 2;
/** Every area has a radius of 20 feet. */
export const AREA_CATCHES = 4;

/** How an attack is made, and how far it goes. */
export const REACHES = ["melee", "thrown", "ranged", "touch", "spell", "area"] as const;

/** Such as 1d8+3, 2d6 or 4. */
export const DAMAGE = /^(?:([1-9]\d?)?d([1-9]\d{0,2})([+-]\d{1,3})?|\d{1,3})$/;

/** An item's `system`. */
export const attackSchema = v.object({
  reach: v.picklist(REACHES),
  /** Null never misses. */
  bonus: v.nullable(v.number()),
  damage: v.pipe(v.string(), v.regex(DAMAGE)),
  heals: v.optional(v.boolean(), false),
});

/** An actor's `system`. */
export const statsSchema = v.object({
  attributes: v.object({ hp: v.object({ value: v.number(), max: v.number() }) }),
  defence: v.optional(v.number(), 10),
  flies: v.optional(v.boolean(), false),
});

export type Reach = (typeof REACHES)[number];
export type Attack = v.InferOutput<typeof attackSchema>;
export type Stats = v.InferOutput<typeof statsSchema>;
export type Outcome = "miss" | "hit" | "critical";

export const isSpell = (reach: Reach): boolean => reach === "touch" || reach === "spell" || reach === "area";

export function outcomeOf(face: number, bonus: number, defence: number): Outcome {
  if (face === 20) return "critical";
  return face > 1 && face + bonus >= defence ? "hit" : "miss";
}

export function chanceOf({ bonus }: Attack, defence: number, extreme: boolean): number {
  if (bonus === null) return 1;
  const faces = Array.from({ length: 20 }, (_, index) => index + 1);
  const chance = faces.filter((face) => outcomeOf(face, bonus, defence) !== "miss").length / faces.length;
  return extreme ? chance ** 2 : chance;
}

export function defenceOf(system: unknown, isInCover: boolean): number {
  const stats = v.safeParse(statsSchema, system);
  return (stats.success ? stats.output.defence : 0) + (isInCover ? COVER_BONUS : 0);
}

/** A critical hit rolls twice the dice. */
export function damageFormula(damage: string, outcome: Outcome): string {
  const [, count = "1", faces, modifier = ""] = DAMAGE.exec(damage) ?? [];
  return faces && outcome === "critical" ? `${Number(count) * 2}d${faces}${modifier}` : damage;
}
