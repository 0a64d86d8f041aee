import * as v from "valibot";
import { Draft, type Battle } from "../engine/battle";
import { isSeated } from "../engine/command";
import { refuse, type Refusal, type Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import type { BattleEvent } from "../engine/vocabulary";
import { isGridless } from "../rules";
import { DOOR_TRAITS, type Link } from "../rules/gridless/board";
import { settleChase } from "../rules/gridless/chase";
import { legsOf } from "../rules/gridless/places";
import { routesOf } from "../rules/gridless/position";
import { gridlessMove } from "../rules/gridless/state";
import { withoutEmail } from "../rules/ground/roster-cells";
import { parseStored, readRecord, type Records } from "./records";

// Everything that the code knows about older formats. Each migration runs where its data is loaded, so no other code
// meets an old shape. A migration goes by the shape and not by the format number, and leaves present data unchanged,
// because a save rewrites only some of a battle's records.

type Stored = Readonly<Record<string, unknown>>;

/**
 * Format 1 had no `skipDownNpcs`, and gave fallen NPCs their turns. Up to format 2 there was no option `extras`, which
 * a game system would now turn on.
 */
function migrateSetup(setup: Stored): Stored {
  const stored: Record<string, object | undefined> = Object(setup.options);
  const [lines, gridless] = [stored.lines, stored.gridless].map((own) => ({ extras: false, ...own }));
  return {
    skipDownNpcs: false,
    ...setup,
    ...(Number(setup.format) <= 2 && { options: { ...stored, lines, gridless } }),
  };
}

/**
 * For a battle from any source: records, an undo step, an export or a macro. In format 1, a Gridless chase kept its
 * fallen units, and a pending move had no legs. Such a move is given the cheapest route.
 */
export function migrateBattle(battle: Battle): Battle {
  if (!isGridless(battle)) return battle;
  const draft = new Draft(battle);
  settleChase(draft);
  const move = gridlessMove.of(battle);
  if (move && !move.legs) {
    const mover = draft.unit(move.unit);
    const route = isSeated(mover) && routesOf(battle, mover).to(move.to);
    gridlessMove.set(draft, { ...move, legs: route ? legsOf(route) : [] });
  }
  return draft.battle;
}

/** In format 1, the log entry of an undo or redo only gave the number of its step. `quote` reads that step. */
export function migrateLogEntry<Entry extends { events: BattleEvent[]; quoted?: unknown }>(
  entry: Entry,
  quote: (step: number) => Entry["quoted"],
): Entry {
  const step = entry.quoted ? undefined : entry.events.find((event) => event.entry !== undefined)?.entry;
  return step === undefined ? entry : { ...entry, quoted: quote(step) };
}

/** In format 1, a layout's door did not list the traits that came with it. If it has the usual ones, they did. */
export function migrateLink<LayoutLink extends Link & { byDoor?: unknown }>(link: LayoutLink): LayoutLink {
  const isUsualDoor = link.door && !link.impassable && DOOR_TRAITS.every((trait) => link[trait]);
  return isUsualDoor && !link.byDoor ? { ...link, byDoor: [...DOOR_TRAITS] } : link;
}

/**
 * In format 1, Roll20's copy of the tracker had only `rows`, `round` and the `unit` on top. A round began with the
 * battle's first unit. The rows' values are taken from the tracker as it is `now`.
 */
export function migrateLineup(
  stored: unknown,
  { units }: Battle,
  now: readonly { readonly id: string; readonly value: string }[],
): unknown {
  const { rows, unit, values }: Stored = Object(stored);
  if (values || !Array.isArray(rows)) return stored;
  const unmatched = [...now];
  const valueOf = (row: unknown): string => {
    const index = unmatched.findIndex(({ id }) => id === row);
    return index < 0 ? "" : (unmatched.splice(index, 1)[0]?.value ?? "");
  };
  const head = rows.indexOf(units.find(({ id }) => rows.includes(id))?.id);
  return { ...Object(stored), values: rows.map(valueOf), head, shown: rows.indexOf(unit) };
}

/** In format 2, a roster could give an email address as a player. Reports show the unit's name in its place. */
export const migratePlayerName = (player: string, unitName: string): string => withoutEmail(player) || unitName;

/** Up to format 2, Foundry had an `hpPath` setting, which applied where the system's description gave no path. */
export function migrateHpPath<Description extends { hpPath?: string }>(
  description: Description,
  setting: unknown,
): Description {
  return description.hpPath === undefined && typeof setting === "string"
    ? { ...description, hpPath: setting }
    : description;
}

const oldItemSchema = v.object({
  by: v.string(),
  lines: v.array(v.string()),
  waived: v.optional(v.string()),
  undone: v.boolean(),
});
const oldLogSchema = v.looseObject({
  rounds: v.optional(v.array(v.object({ title: v.string(), items: v.array(oldItemSchema) })), []),
  ending: v.optional(v.looseObject({ report: v.looseObject({ story: v.array(v.unknown()) }) })),
});

/**
 * In format 1, a fight left its worded log, `rounds`, on its Foundry scene. That becomes the story of the GM's report,
 * and never of the shared one, since it may name hidden units. A later fight's report gets it as an appendix, and
 * can then be kept as a new journal entry. Undefined if the log is damaged.
 */
export function migrateAftermath(
  stored: unknown,
  { title, summary, markUndone }: { title: string; summary: string; markUndone(step: string): string },
): unknown {
  if (!v.is(oldLogSchema, stored)) return undefined;
  const { rounds = [], ending, ...rest } = stored;
  if (rounds.length === 0) return stored;
  const story = rounds.map((round) => ({
    heading: ending ? `${title}. ${round.title}` : round.title,
    lines: round.items.map(({ lines, waived = [], by, undone }) => {
      const step = [...lines, waived, `(${by})`].flat().join(" ");
      return undone ? markUndone(step) : step;
    }),
  }));
  const empty = { title, summary, objectives: [], casualties: [], players: [], strength: [], story: [] };
  const { report, ...others } = ending ?? { report: empty, shared: empty };
  const migrated = {
    ...others,
    report: { ...report, story: [...report.story, ...story] },
    isKept: false,
    keptId: undefined,
  };
  return { ...rest, ending: migrated };
}

/**
 * The version of everything stored: battles, scene setups, declarations, corrected items and exports. When a stored
 * shape changes, raise it, add a migration, and keep a fixture of it in tests/fixtures/stored.
 */
export const FORMAT = 3;

/** For the `format` of a record that is written back: it is always saved as the present format. */
export const formatSchema = v.pipe(
  v.optional(v.number(), FORMAT),
  v.transform((): number => FORMAT),
);

const versionSchema = v.looseObject({ format: wholeNumber(1) });

/** The refusal for data that a later release wrote. */
export function refuseNewer(stored: unknown): Refusal | undefined {
  const isNewer = v.is(versionSchema, stored) && stored.format > FORMAT;
  return isNewer ? refuse({ code: "storedNewer", format: stored.format }) : undefined;
}

/** Reads and migrates a record that states its format. A newer one is refused before its shape is checked. */
export function readVersioned<Value>(
  schema: v.GenericSchema<unknown, Value>,
  records: Records,
  key: string,
): Result<{ value: Value }> {
  const stored = readRecord(versionSchema, records, key);
  if (!stored.ok) return stored;
  return (
    refuseNewer(stored.value) ?? parseStored(schema, key === "setup" ? migrateSetup(stored.value) : stored.value, key)
  );
}
