import { getProperty, type Data } from "../../shared/data";
import { Markup, markup } from "../../shared/html";
import type { FormDataExtended } from "../applications/form-data";
import { Panel } from "../applications/panel";
import { ClientDocument } from "../documents/document";
import { JournalEntry } from "../documents/journal";
import { enrich } from "./enrich";
import { FORM_WINDOW, SAVE_FOOTER, formGroup } from "./fields";

class DocumentSheetV2 extends Panel {
  readonly document: ClientDocument;

  constructor({ document, ...options }: Data) {
    if (!(document instanceof ClientDocument)) throw new Error("A sheet needs a document.");
    super({ id: `${new.target.name}-${document.uuid.replaceAll(".", "-")}`, ...options });
    this.document = document;
  }

  override get title(): string {
    return `${this.document.documentName}: ${this.document.name}`;
  }

  override async _prepareContext(): Promise<Data> {
    return { document: this.document, source: this.document._source, rootId: this.id };
  }
}

function save(this: DocumentSheetV2, _event: Event, _form: HTMLFormElement, { object }: FormDataExtended): unknown {
  return this.document.update(object);
}

const SHEET_FORM = { ...FORM_WINDOW, form: { handler: save, closeOnSubmit: true } };
const SCENE_FIELDS = { name: "Scene Name", width: "Width", height: "Height", "grid.size": "Grid Size" };
const GRID_TYPES = { 0: "Gridless", 1: "Square", 2: "Hexagonal" };

export class SceneConfig extends DocumentSheetV2 {
  static override DEFAULT_OPTIONS = { ...SHEET_FORM, classes: ["scene-config"] };

  override _markup(): Markup {
    const field = (name: string, label: string, choices?: Record<string, string>): Markup =>
      formGroup(this.id, { name, label, choices, value: getProperty(this.document._source, name) });
    return markup`<div class="tab active scrollable" data-group="sheet" data-tab="basics">
      ${Object.entries(SCENE_FIELDS).map(([name, label]) => field(name, label))}
      ${field("grid.type", "Grid Type", GRID_TYPES)}</div>${SAVE_FOOTER}`;
  }
}

export class RegionConfig extends DocumentSheetV2 {
  static override DEFAULT_OPTIONS = {
    ...SHEET_FORM,
    position: { width: 380 },
    actions: {
      async remove(this: RegionConfig): Promise<void> {
        await this.document.delete();
        await this.close();
      },
    },
  };

  override _markup(): Markup {
    return markup`${formGroup(this.id, { name: "name", label: "Name", value: this.document.name })}${SAVE_FOOTER}
      <button type="button" data-action="remove">Delete Region</button>`;
  }
}

export class JournalEntrySheet extends DocumentSheetV2 {
  static override DEFAULT_OPTIONS = {
    classes: ["journal-sheet"],
    window: { resizable: true },
    position: { width: 640, height: 560 },
  };

  override _markup(): Markup {
    const pages = this.document instanceof JournalEntry ? this.document.pages.contents : [];
    return markup`<div class="scrollable" tabindex="0">${pages.map(
      ({ name, text }) => markup`<article class="journal-entry-page"><h2>${name}</h2>
        <div class="journal-page-content">${new Markup(enrich(text.content))}</div></article>`,
    )}</div>`;
  }
}

const sheets = new WeakMap<object, Panel>();

export function sheetOf(document: object): Panel {
  const Sheet = document instanceof JournalEntry ? JournalEntrySheet : SceneConfig;
  const sheet = sheets.get(document) ?? new Sheet({ document });
  sheets.set(document, sheet);
  return sheet;
}
