import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import type { Encounter } from "../encounters/encounter";
import { deepClone, type Data } from "../shared/data";
import { applyOperation } from "../shared/operations";
import type { Generation, Manifest } from "../shared/protocol";
import { COLLECTIONS, WORLD_KINDS } from "../shared/schema";
import { World } from "./world";

const FORMAT = 1;

const collectionSchema = v.array(v.looseObject({ _id: v.string() }));
const fileSchema = v.object({
  format: v.literal(FORMAT),
  documents: v.object(Object.fromEntries(WORLD_KINDS.map((kind) => [COLLECTIONS[kind], collectionSchema]))),
});

function documentsIn(file: string): Data {
  // The decoder drops the byte order mark that some editors add.
  const read = v.safeParse(fileSchema, JSON.parse(new TextDecoder().decode(readFileSync(file))));
  if (!read.success) throw new Error(`${v.getDotPath(read.issues[0]) ?? "The file"}: ${read.issues[0].message}`);
  return read.output.documents;
}

/** Keeps each world that has been played in as one file. */
export class SaveFolder {
  /** By world, why its file could not be read. Such a world starts afresh and is not saved, so that the file is kept. */
  readonly problems = new Map<string, string>();

  constructor(
    readonly path: string,
    private readonly manifest: Manifest,
    private readonly generation: Generation,
  ) {
    try {
      mkdirSync(path, { recursive: true });
    } catch (cause) {
      throw new Error(`The folder ${path} cannot be made (${String(cause)}). Name another with --data.`, { cause });
    }
  }

  open(encounter: Encounter): World {
    const file = this.fileOf(encounter);
    const worldOf = (documents: Data): World =>
      new World({ ...encounter, ...documents }, this.manifest, this.generation);
    if (this.problems.has(encounter.id)) return worldOf({});
    try {
      return savedTo(file, worldOf(existsSync(file) ? documentsIn(file) : {}));
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      const remedy =
        "It is left as it is, and this world is not saved until the file is mended or moved and the table restarted.";
      this.problems.set(encounter.id, `${file} cannot be read (${cause}). ${remedy}`);
      return worldOf({});
    }
  }

  forget(encounter: Encounter): void {
    if (!this.problems.has(encounter.id)) rmSync(this.fileOf(encounter), { force: true });
  }

  /** The two versions of Foundry store a scene differently. */
  private fileOf({ id }: Encounter): string {
    return join(this.path, `${id}.v${this.generation}.json`);
  }
}

/** A change is on the disk before any tab hears of it, and fails if it cannot be written. */
function savedTo(file: string, world: World): World {
  world.beforeSave = (operation) => {
    const documents = deepClone(world.documents);
    applyOperation(documents, operation);
    writeFileAtomic.sync(file, JSON.stringify({ format: FORMAT, documents }));
  };
  return world;
}
