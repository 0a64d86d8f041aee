/** What chardet gives bytes that are all well-formed UTF-8, however few of them are beyond ASCII. */
const WELL_FORMED = 80;
/** chardet takes a quarter of a second for a megabyte, so it is given this many bytes each side of the first beyond ASCII. */
const SAMPLE_REACH = 20_000;

/** The text of a file that a user has picked, in whichever encoding it was saved. Undefined if it cannot be read. */
export async function textOfFile(file: Blob): Promise<string | undefined> {
  try {
    // Its tables are large, and few users ever pick a file.
    const { analyse } = await import("chardet");
    const bytes = new Uint8Array(await file.arrayBuffer());
    const first = bytes.findIndex((byte) => byte > 0x7f);
    const matches = analyse(bytes.subarray(Math.max(0, first - SAMPLE_REACH), first + SAMPLE_REACH));
    // chardet ranks Latin-1 higher still for English sentences, which would garble the one "Zoë" among them.
    const best = matches.find(({ name, confidence }) => name === "UTF-8" && confidence >= WELL_FORMED) ?? matches[0];
    return new TextDecoder(best?.name).decode(bytes);
  } catch {
    return undefined;
  }
}
