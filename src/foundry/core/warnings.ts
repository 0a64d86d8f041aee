import { notify } from "./module";

/** Warnings about things that stay wrong, and would otherwise be repeated at every change. */
export class Warnings {
  private readonly given = new Set<string>();

  warnOnce(subject: string, text: string): void {
    if (!this.given.has(subject)) notify("warn", text);
    this.given.add(subject);
  }
}
