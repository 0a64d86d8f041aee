import { view } from "../view";
import type { Collection } from "./collection";
import { ClientDocument } from "./document";

export class JournalEntry extends ClientDocument {
  static override readonly documentName = "JournalEntry";
  declare readonly pages: Collection<JournalEntryPage>;

  get sheet(): object | null {
    return view.openSheet(this);
  }
}

export class JournalEntryPage extends ClientDocument {
  static override readonly documentName = "JournalEntryPage";
  declare readonly text: { content: string };
}
