import {
  closeSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

/** Earlier versions gave each temporary copy a number. */
const TEMPORARY = /(\.v1[34]\.json|^[0-9a-f]{24}\.\w+)\.(saving|\d+)$/;

function writeAndClose(handle: number, bytes: Buffer): void {
  try {
    // Unlike a single write, this goes on until all is written, and so finds out that the disk is full.
    writeFileSync(handle, bytes);
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}

/**
 * Replaces a file whole, or throws and leaves it as it was. Only one program at a time can make the temporary copy, so
 * what `check` finds still holds when the file is replaced.
 */
export function replaceFile(file: string, bytes: Buffer, check?: () => void): void {
  const copy = `${file}.saving`;
  const handle = openSync(copy, "wx");
  try {
    writeAndClose(handle, bytes);
    check?.();
    renameSync(copy, file);
  } catch (error) {
    rmSync(copy, { force: true });
    throw error;
  }
}

/** A world's file has the changes since it was written beside it, one to a line. */
export const journalOf = (file: string): string => `${file}.changes`;

/** Adds to a file's journal, or throws and leaves it as it was. An empty temporary copy keeps other programs out. */
export function appendToJournal(file: string, bytes: Buffer, check: () => void): void {
  const [lock, journal] = [`${file}.saving`, journalOf(file)];
  closeSync(openSync(lock, "wx"));
  try {
    check();
    const size = statSync(journal, { throwIfNoEntry: false })?.size ?? 0;
    try {
      writeAndClose(openSync(journal, "a"), bytes);
    } catch (error) {
      if (size > 0) truncateSync(journal, size);
      else rmSync(journal, { force: true });
      throw error;
    }
  } finally {
    rmSync(lock, { force: true });
  }
}

/** Removes the copies that a table left behind when it was killed in the middle of a save. */
export function removeTemporaryCopies(folder: string): void {
  for (const name of readdirSync(folder)) if (TEMPORARY.test(name)) rmSync(join(folder, name), { force: true });
}

/** Why something failed, in words for the GM. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const isFull = "code" in error && ["ENOSPC", "EDQUOT", "EFBIG"].includes(String(error.code));
  return isFull ? "The disk is full. Make room, and try again." : error.message;
}
