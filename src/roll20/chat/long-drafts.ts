import { checksum } from "../../engine/text";
import { Blank } from "./links";

// Every button of a screen carries its draft. A long field, such as a hundred selected units, would make the card huge,
// so it waits here and the buttons name it. After a restart of the sandbox such a button is out of date.

const LONGEST_IN_LINK = 80;
const MAX_KEPT = 100;

/** By checksum, the least recently used first. */
const keptFields = new Map<string, object>();
/** A card's buttons share a draft, which is packed only once. */
const packedDrafts = new WeakMap<object, { draft: object; kept?: string }>();

export function packDraft(whole: object): { draft: object; kept?: string } {
  const known = packedDrafts.get(whole);
  if (known) return known;
  const isLong = ([, value]: [string, unknown]): boolean =>
    !(value instanceof Blank) && JSON.stringify(value ?? "").length > LONGEST_IN_LINK;
  const fields = Object.entries(whole);
  if (!fields.some(isLong)) return { draft: whole };
  const long = Object.fromEntries(fields.filter(isLong));
  const kept = checksum(long);
  keptFields.delete(kept);
  keptFields.set(kept, long);
  for (const stale of [...keptFields.keys()].slice(0, -MAX_KEPT)) keptFields.delete(stale);
  const packed = { draft: Object.fromEntries(fields.filter(([name]) => !(name in long))), kept };
  packedDrafts.set(whole, packed);
  return packed;
}

/** Undefined if its long fields are no longer kept. */
export function unpackDraft(draft: object, kept: string | undefined): object | undefined {
  const long = kept === undefined ? {} : keptFields.get(kept);
  return long && { ...long, ...draft };
}
