import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Encounter } from "../encounters/encounter";
import { deepClone, randomID, type Data } from "../shared/data";
import { applyOperation } from "../shared/operations";
import type { Generation, Manifest, Operation } from "../shared/protocol";
import { COLLECTIONS, sourcesIn, WORLD_KINDS } from "../shared/schema";
import { appendToJournal, causeOf, journalOf, removeTemporaryCopies, replaceFile } from "./disk";
import { isGM } from "./permissions";
import { World } from "./world";

const FORMAT = 1;

/** Of either version of Foundry, and also a journal or one that is set aside. */
const WORLD_FILE = /\.v1[34]\.json(\.damaged-[\w-]+)?(\.changes)?$/;

const collectionSchema = v.array(v.looseObject({ _id: v.string() }));
const fileSchema = v.object({
  format: v.literal(FORMAT),
  title: v.optional(v.string()),
  /** New whenever the file is written. Lines of the journal that have another are in the file already. */
  revision: v.optional(v.string()),
  documents: v.object(Object.fromEntries(WORLD_KINDS.map((kind) => [COLLECTIONS[kind], collectionSchema]))),
});

type JournalLine = { revision: string; operation: Operation };

/** Changes whenever the file or its journal is written, replaced or removed. */
function stampOf(file: string): string {
  const stats = [file, journalOf(file)].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return stats.map((each) => each && `${each.ino} ${each.size} ${each.mtimeNs}`).join();
}

/** Drops the byte order mark that some editors add. Letters that it had to guess would be saved garbled. */
const decoder = new TextDecoder("utf-8", { fatal: true });

/** A last line with no end was cut short by a crash, and was never acknowledged. */
function readJournal(file: string): JournalLine[] {
  const bytes = existsSync(journalOf(file)) ? readFileSync(journalOf(file)) : Buffer.alloc(0);
  const lines = decoder.decode(bytes.subarray(0, bytes.lastIndexOf("\n") + 1)).split("\n");
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

/** A copy to try a change on. It leaves out what grows with play: flags, and the messages that the change does not name. */
function trialCopy(documents: Data, { entries }: Operation): Data {
  const named = new Set(entries.map(({ _id }) => _id));
  const collections = WORLD_KINDS.map((kind) => {
    const sources = sourcesIn(documents, kind).filter(({ _id }) => kind !== "ChatMessage" || named.has(_id));
    return [COLLECTIONS[kind], sources.map((source) => deepClone({ ...source, flags: {} }))];
  });
  return Object.fromEntries(collections);
}

/**
 * Keeps each world that has been made or played in as one file. Changes go to a journal beside it, so that a save costs
 * the same however long the fight has been. The file takes them in once they outweigh it, and when the table stops.
 */
export class SaveFolder {
  /** By world, why its file could not be read. Such a world cannot be played until the file is mended or set aside. */
  readonly problems = new Map<string, string>();
  /** By world, its file as this table last read or wrote it. */
  private readonly stamps = new Map<string, string>();
  /** By world, the file that this table last wrote, and how many more bytes its journal may take. */
  private readonly written = new Map<string, { revision: string; room: number }>();
  /** The two versions of Foundry store a scene differently. */
  private readonly suffix: string;

  constructor(
    readonly path: string,
    private readonly manifest: Manifest,
    private readonly generation: Generation,
  ) {
    this.suffix = `.v${generation}.json`;
    try {
      mkdirSync(path, { recursive: true });
      removeTemporaryCopies(path);
    } catch (cause) {
      throw new Error(`The folder ${path} cannot be made (${String(cause)}). Name another with --data.`, { cause });
    }
  }

  ids(): string[] {
    return readdirSync(this.path).flatMap((name) => (name.endsWith(this.suffix) ? name.replace(this.suffix, "") : []));
  }

  /** The text of every world's file in the folder. */
  texts(): string[] {
    const names = readdirSync(this.path).filter((name) => WORLD_FILE.test(name));
    return names.map((name) => readFileSync(join(this.path, name), "utf8"));
  }

  /** A change to the world is on the disk before any tab hears of it, and fails if it cannot be written. */
  open(encounter: Encounter): World {
    const world = this.read(encounter);
    const problem = this.problems.get(encounter.id);
    world.beforeSave = (operation) => {
      try {
        if (problem) throw new Error(problem);
        this.save(world, operation);
      } catch (cause) {
        throw new Error(`The change was not saved. ${causeOf(cause)}`, { cause });
      }
    };
    return world;
  }

  create(encounter: Encounter): World {
    // Notes that there is no file yet.
    if (!existsSync(this.fileOf(encounter))) this.stamps.set(encounter.id, stampOf(this.fileOf(encounter)));
    this.write(encounter, new World(encounter, this.manifest, this.generation).documents);
    return this.open(encounter);
  }

  forget(encounter: Encounter): void {
    this.refuseIfChanged(encounter);
    for (const path of [this.fileOf(encounter), journalOf(this.fileOf(encounter))]) rmSync(path, { force: true });
    removeTemporaryCopies(this.path);
  }

  /** Moves a world's journal into its file. If that fails, the journal stays and nothing is lost. */
  compact({ encounter, documents }: World): void {
    if (!this.written.has(encounter.id) || !existsSync(journalOf(this.fileOf(encounter)))) return;
    try {
      this.write(encounter, documents);
    } catch {
      // The next table reads both.
    }
  }

  /** Keeps a file that cannot be read, whole, under another name. */
  setAside(encounter: Encounter): void {
    this.refuseIfChanged(encounter);
    const file = this.fileOf(encounter);
    const aside = `${file}.damaged-${new Date().toISOString().replace(/[:.]/g, "-")}`;
    renameSync(file, aside);
    if (existsSync(journalOf(file))) renameSync(journalOf(file), journalOf(aside));
  }

  private read(encounter: Encounter): World {
    const file = this.fileOf(encounter);
    this.problems.delete(encounter.id);
    this.written.delete(encounter.id);
    try {
      this.stamps.set(encounter.id, stampOf(file));
      if (existsSync(file))
        return this.worldIn(JSON.parse(decoder.decode(readFileSync(file))), encounter, readJournal(file));
    } catch (error) {
      this.problems.set(encounter.id, `${file} cannot be read (${causeOf(error)}).`);
    }
    return new World(encounter, this.manifest, this.generation);
  }

  private worldIn(content: unknown, encounter: Encounter, journal: JournalLine[] = []): World {
    const read = v.safeParse(fileSchema, content);
    if (!read.success) throw new Error(`${v.getDotPath(read.issues[0]) ?? "The file"}: ${read.issues[0].message}`);
    const { title, revision, documents } = read.output;
    for (const line of journal) if (line.revision === revision) applyOperation(documents, line.operation);
    const world = new World({ ...encounter, ...documents, ...(title && { title }) }, this.manifest, this.generation);
    if (!world.users.some(isGM)) throw new Error("A world needs a GM");
    return world;
  }

  /** A table's first save writes the whole file, so it never adds to a journal that a crash has cut short. */
  private save({ encounter, documents }: World, operation: Operation): void {
    const written = this.written.get(encounter.id);
    const line = Buffer.from(`${JSON.stringify({ revision: written?.revision, operation })}\n`);
    const isJournaled = written && line.length <= written.room;
    const changed = isJournaled ? trialCopy(documents, operation) : deepClone(documents);
    applyOperation(changed, operation);
    // Throws if the world could not be opened again.
    this.worldIn({ format: FORMAT, documents: changed }, encounter);
    if (!isJournaled) return this.write(encounter, changed);
    const file = this.fileOf(encounter);
    let isOurs = false;
    try {
      appendToJournal(file, line, () => {
        this.refuseIfChanged(encounter);
        isOurs = true;
      });
      written.room -= line.length;
    } finally {
      // A line that failed and was taken back has changed the journal's time too.
      if (isOurs) this.stamps.set(encounter.id, stampOf(file));
    }
  }

  private write(encounter: Encounter, documents: Data): void {
    const [file, revision] = [this.fileOf(encounter), randomID()];
    const bytes = Buffer.from(JSON.stringify({ format: FORMAT, title: encounter.title, revision, documents }));
    replaceFile(file, bytes, () => this.refuseIfChanged(encounter));
    rmSync(journalOf(file), { force: true });
    this.written.set(encounter.id, { revision, room: bytes.length });
    this.stamps.set(encounter.id, stampOf(file));
  }

  private refuseIfChanged(encounter: Encounter): void {
    const file = this.fileOf(encounter);
    if (stampOf(file) === this.stamps.get(encounter.id)) return;
    throw new Error(`Another program has changed ${file}. Run one table on a folder, and restart this one.`);
  }

  private fileOf({ id }: Encounter): string {
    return join(this.path, id + this.suffix);
  }
}
