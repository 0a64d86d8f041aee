import type { Result } from "../../engine/result";
import { libraryText, readLibrary, withEntry, type Entry } from "../../presentation/library/entries";
import { MODULE_ID } from "../core/module";
import { Sequence } from "../core/sequence";

/** The world's saved layouts. A setting that cannot be read is never written over. */
export class Library {
  private readonly saves = new Sequence();

  constructor() {
    game.settings.register(MODULE_ID, "library", { scope: "world", config: false, type: String, default: "" });
  }

  read(): Result<{ entries: Entry[] }> {
    return readLibrary({ library: game.settings.get(MODULE_ID, "library") });
  }

  /** Gives the name under which it is kept. */
  add(entry: Entry): Promise<Result<{ name: string }>> {
    return this.change((entries) => withEntry(entries, entry));
  }

  remove(name: string): Promise<Result<object>> {
    return this.change((entries) => ({ ok: true, entries: entries.filter((entry) => entry.name !== name) }));
  }

  private change<Made extends { entries: Entry[] }>(make: (entries: Entry[]) => Result<Made>): Promise<Result<Made>> {
    return this.saves.add(async () => {
      const stored = this.read();
      const made = stored.ok ? make(stored.entries) : stored;
      if (made.ok) await game.settings.set(MODULE_ID, "library", libraryText(made.entries));
      return made;
    });
  }
}
