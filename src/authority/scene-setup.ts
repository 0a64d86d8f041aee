import * as v from "valibot";
import { memoizeBy } from "../engine/memoize";
import { parse, type Result } from "../engine/result";
import { idSchema, listOf, wholeNumber } from "../engine/schemas";
import { RULE_SETS } from "../rules";
import { formatSchema, readVersioned } from "./migrations";
import { ENFORCEMENTS } from "./permission";
import { hasRecord, type Changes, type Records } from "./records";

export const DIRECTIONS = ["across", "down"] as const;

const percent = v.pipe(v.number(), v.minValue(0), v.maxValue(100));
export const MIN_FRAME_SIZE = 5;
const extent = v.pipe(percent, v.minValue(MIN_FRAME_SIZE));

const sideColorSchema = v.object({ side: idSchema, color: v.pipe(v.string(), v.regex(/^#[0-9a-f]{6}$/)) });

export const setupSchema = v.object({
  format: formatSchema,
  enabled: v.optional(v.boolean(), false),
  rules: v.optional(v.picklist([...RULE_SETS.keys()]), "lines"),
  enforcement: v.optional(v.picklist(ENFORCEMENTS), "block"),
  skipDownNpcs: v.optional(v.boolean(), true),
  /** Whether a raised token is aloft, and taking off raises it. */
  followsElevation: v.optional(v.boolean(), true),
  /** Whether chat tells only what came of a turn, and not its steps. */
  resultsOnly: v.optional(v.boolean()),
  /** Whether NPCs take their lines by themselves, Gridless sides start at opposite ends, and players may choose ahead. */
  selfSeating: v.optional(v.boolean()),
  /** Whether those who may not see a unit's HP see that it is hurt. */
  showsHurt: v.optional(v.boolean()),
  sideColors: v.optional(listOf(sideColorSchema)),
  /** The tokens that enter each Gridless fight as objects. */
  objects: v.optional(listOf(idSchema)),
  /** The part of the map that the board covers, in percent, so that it survives resizing the scene. */
  frame: v.optional(v.object({ x: percent, y: percent, width: extent, height: extent }), {
    x: 0,
    y: 0,
    width: 100,
    height: 100,
  }),
  /** Whether the board takes only as much of its frame as the tokens need. */
  fitsUnits: v.optional(v.boolean()),
  direction: v.optional(v.picklist(DIRECTIONS), "across"),
  /** These two are kept per rule set, so that trying another loses nothing. Each rule set checks its own. */
  options: v.optional(v.record(v.string(), v.record(v.string(), v.unknown())), {}),
  layouts: v.optional(v.record(v.string(), v.unknown()), {}),
  /** Where each layout stands in its history. */
  layoutVersions: v.optional(v.record(v.string(), wholeNumber(0))),
});

/** What a GM has chosen for a scene or page. */
export type SceneSetup = v.InferOutput<typeof setupSchema>;

/** What a new scene starts with. A stored setup that lacks these fields has them off. */
export const DEFAULT_SETUP: SceneSetup = v.parse(setupSchema, { fitsUnits: true, selfSeating: true });

export const readSceneSetup = memoizeBy(
  (records: Records) => records.setup,
  (records): Result<{ value: SceneSetup }> =>
    hasRecord(records, "setup") ? readVersioned(setupSchema, records, "setup") : { ok: true, value: DEFAULT_SETUP },
);

/** The record of the setup with some fields changed. Refuses, rather than write over a setup that cannot be read. */
export function changeSetup(records: Records, fields: object): Result<{ changes: Changes }> {
  const stored = readSceneSetup(records);
  const next = stored.ok ? parse(setupSchema, { ...stored.value, ...fields }, "setup") : stored;
  return next.ok ? { ok: true, changes: { setup: JSON.stringify(next.value) } } : next;
}
