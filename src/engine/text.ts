/** A hash of plain data, short enough for a chat button. It detects a stale button, and is not cryptographic. */
export function checksum(value: unknown): string {
  let sum = 0;
  for (const letter of JSON.stringify(value)) sum = (Math.imul(sum, 65599) + (letter.codePointAt(0) ?? 0)) >>> 0;
  return sum.toString(36);
}

/** The size in UTF-8. Each half of a surrogate pair counts as two bytes. */
export function bytesIn(text: string): number {
  let bytes = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    bytes += code < 0x80 ? 1 : code < 0x800 || (code >= 0xd800 && code <= 0xdfff) ? 2 : 3;
  }
  return bytes;
}
