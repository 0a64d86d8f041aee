import * as v from "valibot";
import { hasRecord, readOr } from "../../authority/records";
import { wholeNumber } from "../../engine/schemas";
import { groupBy } from "../../presentation/group-by";
import type { Fight } from "../fight";
import type { PageContext } from "../pages";
import { publicNameOf } from "../people";
import { recordsOn, write } from "../store";
import { t } from "../text";
import { entriesOn, leftOutOn } from "../tracker/lineup";
import { isHidden, markersOn, tokenOn, withTokens } from "./tokens";

// A token carries the number that its buttons use. What was written to it is kept apart from the battle's records, so
// that it can be taken off whatever becomes of those.

/** `was` is the token's own name, which is empty if it goes by its character's `name`. */
const platesSchema = v.array(v.object({ id: v.string(), was: v.string(), name: v.string(), number: wholeNumber(1) }));
type Plate = v.InferOutput<typeof platesSchema>[number];
const storedPlates = (): Plate[] => readOr(platesSchema, recordsOn("game"), "plates", []);
const textOn = (plate: Plate): string => t("unit.numbered", plate);

/**
 * Renames tokens that share a name to "Goblin (1)", "Goblin (2)" and so on, and their units follow. No number is given
 * twice. A hidden token waits until it is seen, since a gap in the numbers would give it away.
 */
export function numberNamesakes(context: PageContext, units: readonly { readonly id: string }[] = []): void {
  const leftOut = leftOutOn(context);
  const ids = new Set([...entriesOn(context), ...units].map(({ id }) => id).sort());
  const plates = new Map(storedPlates().map((plate) => [textOn(plate), plate]));
  const known = [...ids].flatMap((id) => {
    const token = leftOut.has(id) ? undefined : tokenOn(context, id);
    const shown = token && !isHidden(token) && publicNameOf(token);
    if (!shown) return [];
    // A copy of a numbered token needs a number of its own.
    const { name = shown, was = String(token.get("name")), id: holder } = plates.get(shown) ?? {};
    return holder === id ? [] : { token, name, was };
  });
  const alike = groupBy([...known, ...plates.values()], ({ name }) => name);
  const due = known.filter(({ name }) => alike.get(name)?.length !== 1);
  const taken = new Set(known.map(({ name }) => name));
  const lastNumbers = new Map<string, number>();
  for (const { token, name, was } of due) {
    const plate = { id: token.id, was, name, number: lastNumbers.get(name) ?? 1 };
    while (plates.has(textOn(plate)) || taken.has(textOn(plate))) plate.number++;
    lastNumbers.set(name, plate.number);
    plates.set(textOn(plate), plate);
    token.set({ name: textOn(plate) });
  }
  if (due.length > 0) write("game", { plates: JSON.stringify([...plates.values()]) });
}

/** The markers that were added to each token. */
const badgesSchema = v.record(v.string(), v.array(v.string()));
type Badges = v.InferOutput<typeof badgesSchema>;

/** A secret name stays on its token, so "Unknown 12" gets a marker for each digit. Roll20 draws the first rightmost. */
function badgesIn(fight: Fight | undefined): Badges {
  if (!fight) return {};
  const unknown = withTokens(fight, fight.battle.units).flatMap(({ unit, token }) => {
    const digits = publicNameOf(token) === undefined && unit.name.match(/\d/g);
    return digits ? [[unit.id, digits.reverse().map((digit) => `brown@${digit}`)]] : [];
  });
  return unknown.length > 1 ? Object.fromEntries(unknown) : {};
}

/** Marks the unknown. With no fight, gives every token its old look back, but for a name that was typed since. */
export function showNumbers(fight: Fight | undefined): void {
  const before: Badges = readOr(badgesSchema, recordsOn("game"), "badges", {});
  const badges = badgesIn(fight);
  for (const id of Object.keys({ ...before, ...badges })) {
    const [token, old = [], wanted = []] = [getObj("graphic", id), before[id], badges[id]];
    const markers = token ? markersOn(token) : [];
    if (old.join() === wanted.join() && wanted.every((marker) => markers.includes(marker))) continue;
    const others = markers.filter((marker) => marker && !old.includes(marker));
    token?.set({ statusmarkers: [...others, ...wanted].join() });
  }
  if (JSON.stringify(before) !== JSON.stringify(badges)) write("game", { badges: fight ? JSON.stringify(badges) : "" });
  for (const plate of fight ? [] : storedPlates()) {
    const token = getObj("graphic", plate.id);
    if (token?.get("name") === textOn(plate)) token.set({ name: plate.was });
  }
  if (!fight && hasRecord(recordsOn("game"), "plates")) write("game", { plates: "" });
}
