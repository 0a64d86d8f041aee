/** A stamp of plain data, short enough for a chat button. It tells a stale button from a fresh one, and is no secret. */
export function checksum(value: unknown): string {
  let sum = 0;
  for (const letter of JSON.stringify(value)) sum = (Math.imul(sum, 65599) + (letter.codePointAt(0) ?? 0)) >>> 0;
  return sum.toString(36);
}
