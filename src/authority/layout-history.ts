import * as v from "valibot";
import { refuse, type Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import { readOr, readRecord, textAt, type Changes, type Records } from "./records";
import { readSceneSetup, type SceneSetup } from "./scene-setup";

// The versions of a scene's layout under one rule set, kept in the scene's records beside its setup. Each edit makes a
// version, and the layout that it replaces is copied to a record of its own. An undone version is kept, because the
// battle's own Undo may return to it.

export const MAX_VERSIONS = 50;
export const MAX_CHARACTERS = 500_000;

const EDIT_KINDS = [
  ...(["method", "reset", "add", "delete", "rename", "picture", "move", "nudge"] as const),
  ...(["link", "linkSeveral", "unlink", "reverse", "traitOn", "traitOff"] as const),
  ...(["block", "clear", "cover", "uncover", "unitType", "event"] as const),
  ...(["terrain", "fight", "library", "other"] as const),
];

/** Describes an edit, using the names that things had at the time. */
export const editSchema = v.object({
  kind: v.picklist(EDIT_KINDS),
  name: v.optional(v.string()),
  other: v.optional(v.string()),
  trait: v.optional(v.string()),
  /** The fight that made it, where one edit holds all of a fight's changes. */
  fight: v.optional(v.string()),
});

export type LayoutEdit = v.InferOutput<typeof editSchema>;
export type Way = "undo" | "redo";

/** Repeats of these edits are merged into one version. */
const MERGED_KINDS: readonly LayoutEdit["kind"][] = ["nudge", "event"];

const count = wholeNumber(0);
/** `made` gives the earlier version and the edit that led from it. `slot` numbers the record that holds its layout. */
const versionSchema = v.object({
  id: count,
  slot: count,
  made: v.optional(v.object({ from: count, edit: editSchema })),
});
const historySchema = v.object({
  /** The least recently used version is first. */
  versions: v.array(versionSchema),
  /** The latest change of version. `stamp` counts them, and `fight` names the fight that the scene followed. */
  latest: v.object({
    stamp: count,
    edit: v.optional(editSchema),
    undone: v.optional(v.boolean()),
    fight: v.optional(v.string()),
  }),
});
const copySchema = v.object({ layout: v.optional(v.unknown()) });

type Version = v.InferOutput<typeof versionSchema>;
type Latest = v.InferOutput<typeof historySchema>["latest"];

/** The start of the keys of all these records. */
export const LAYOUT_RECORDS = "layout";

interface LayoutStep {
  readonly edit: LayoutEdit;
  readonly version: number;
}

export class LayoutHistory {
  readonly latest: Latest;
  private readonly versions: readonly Version[];

  private constructor(
    private readonly records: Records,
    private readonly setup: SceneSetup,
    readonly rules: string,
  ) {
    const stored = readOr(historySchema, records, this.keyOf(), null);
    this.versions = stored?.versions ?? [];
    this.latest = stored?.latest ?? { stamp: 0 };
  }

  /** Refuses a setup that cannot be read, so that it is never overwritten. */
  static open(records: Records, rules: string): Result<{ history: LayoutHistory }> {
    const setup = readSceneSetup(records);
    return setup.ok ? { ok: true, history: new LayoutHistory(records, setup.value, rules) } : setup;
  }

  get layout(): unknown {
    return this.setup.layouts[this.rules];
  }

  get version(): number {
    return this.setup.layoutVersions?.[this.rules] ?? 0;
  }

  /** What Undo would take back, or Redo do again. */
  next(way: Way): LayoutStep | undefined {
    if (way === "undo") {
      const made = this.find(this.version)?.made;
      return made && this.find(made.from) ? { edit: made.edit, version: made.from } : undefined;
    }
    const later = this.versions.filter(({ made }) => made?.from === this.version).pop();
    return later?.made && { edit: later.made.edit, version: later.id };
  }

  /** Refuses a version that is no longer kept. */
  layoutAt(id: number): Result<{ value: { layout?: unknown } }> {
    if (id === this.version) return { ok: true, value: { layout: this.layout } };
    const version = this.find(id);
    return version ? readRecord(copySchema, this.records, this.keyOf(version.slot)) : refuse({ code: "nothingToUndo" });
  }

  /** The records that store an edited layout. `fight` names a fight whose battle already has the edit. */
  record(layout: unknown, edit: LayoutEdit, fight?: string): Changes {
    if (JSON.stringify(layout) === JSON.stringify(this.layout)) return {};
    const isRepeated = JSON.stringify(edit) === JSON.stringify(this.next("undo")?.edit) && !this.next("redo");
    if (isRepeated && MERGED_KINDS.includes(edit.kind)) return this.setupWith(layout, this.version);
    const id = Math.max(this.version, ...this.versions.map(({ id }) => id)) + 1;
    return this.switchTo({ id, made: { from: this.version, edit } }, layout, { edit, fight });
  }

  step(way: Way): Result<{ changes: Changes; layout: unknown; edit: LayoutEdit }> {
    const step = this.next(way);
    if (!step) return refuse({ code: way === "undo" ? "nothingToUndo" : "nothingToRedo" });
    const moved = this.goTo(step.version, { edit: step.edit, undone: way === "undo" });
    return moved.ok ? { ...moved, edit: step.edit } : moved;
  }

  goTo(id: number, why: Omit<Latest, "stamp">): Result<{ changes: Changes; layout: unknown }> {
    const copy = this.layoutAt(id);
    if (!copy.ok) return copy;
    const { layout } = copy.value;
    return { ok: true, layout, changes: this.switchTo(this.find(id) ?? { id }, layout, why) };
  }

  private find(version: number): Version | undefined {
    return this.versions.find(({ id }) => id === version);
  }

  private keyOf(slot?: number): string {
    return `${LAYOUT_RECORDS}_${this.rules}_${slot ?? "versions"}`;
  }

  private setupWith(layout: unknown, version: number): Changes {
    const { setup, rules } = this;
    const layouts = { ...setup.layouts, [rules]: layout };
    return {
      setup: JSON.stringify({ ...setup, layouts, layoutVersions: { ...setup.layoutVersions, [rules]: version } }),
    };
  }

  /** The most recent of the other versions that fit within the bounds. */
  private keptBeside(ids: readonly number[], characters: number): Version[] {
    const others = this.versions.filter(({ id }) => !ids.includes(id)).slice(ids.length - MAX_VERSIONS - 1);
    const sizes = others.map(({ slot }) => textAt(this.records, this.keyOf(slot)).length);
    const sizeFrom = (index: number): number => sizes.slice(index).reduce((sum, size) => sum + size, characters);
    return others.filter((_, index) => sizeFrom(index) <= MAX_CHARACTERS);
  }

  private switchTo(target: Omit<Version, "slot">, layout: unknown, why: Omit<Latest, "stamp">): Changes {
    const copy = JSON.stringify({ layout: this.layout });
    const versions = this.keptBeside([this.version, target.id], copy.length);
    const changes: Changes = {};
    for (const version of this.versions) {
      const key = this.keyOf(version.slot);
      if (!versions.includes(version) && textAt(this.records, key)) changes[key] = "";
    }
    const add = (version: Omit<Version, "slot">): number => {
      let slot = 0;
      while (versions.some((other) => other.slot === slot)) slot++;
      versions.push({ ...version, slot });
      return slot;
    };
    changes[this.keyOf(add(this.find(this.version) ?? { id: this.version }))] = copy;
    add(target);
    changes[this.keyOf()] = JSON.stringify({ versions, latest: { ...why, stamp: this.latest.stamp + 1 } });
    return { ...changes, ...this.setupWith(layout, target.id) };
  }
}
