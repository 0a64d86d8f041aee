import { asData } from "../../shared/data";
import { DialogV2 } from "./dialog";

/** There are no files to browse here, so it asks for a path. */
export class FilePicker {
  static readonly implementation = FilePicker;
  readonly #callback: (path: string) => unknown;

  constructor({ callback }: { callback: (path: string) => unknown }) {
    this.#callback = callback;
  }

  async browse(): Promise<void> {
    const content = `<label>File path <input type="text" name="path" placeholder="art/well.svg"></label>`;
    const { path } = asData(await DialogV2.input({ window: { title: "Choose a file" }, content }));
    if (typeof path === "string") this.#callback(path);
  }
}
