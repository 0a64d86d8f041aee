import { asData } from "../../shared/data";
import { Color } from "../color";
import { ClientDocument } from "./document";

export class Level extends ClientDocument {
  static override readonly documentName = "Level";

  get background(): { src: string | null; color: Color } {
    const { src, color } = asData(this._source.background);
    return { src: typeof src === "string" ? src : null, color: Color.from(color) };
  }
}
