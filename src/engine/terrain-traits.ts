import * as v from "valibot";
import { listOf, placeIdSchema, textSchema, type Fields } from "./schemas";
import { marked, sideField } from "./vocabulary";

const flag = v.optional(v.boolean());
const words = v.optional(v.pipe(textSchema, v.trim()));

/** All that the players may know of a place. */
export const openTraitEntries = { cover: flag, dark: flag, difficult: flag, hazard: words, note: words };
export const traitEntries = { ...openTraitEntries, gmNote: words };
/** Only a line has a `side`. */
export const terrainEntries = { at: marked("place", placeIdSchema), side: v.optional(sideField), ...traitEntries };
export const terrainListSchema = listOf(v.object(terrainEntries));

export type Traits = Fields<typeof traitEntries>;
export type Terrain = Fields<typeof terrainEntries>;
