import { strict } from "../strict";

/** Foundry's Collection: a Map that iterates over its values. */
export class Collection<T extends { readonly name?: string }> {
  readonly #entries = new Map<string, T>();

  get size(): number {
    return this.#entries.size;
  }

  get contents(): T[] {
    return [...this.#entries.values()];
  }

  [Symbol.iterator](): IterableIterator<T> {
    return this.#entries.values();
  }

  values(): IterableIterator<T> {
    return this.#entries.values();
  }

  keys(): IterableIterator<string> {
    return this.#entries.keys();
  }

  get(id: string | null | undefined): T | undefined {
    return this.#entries.get(id ?? "");
  }

  has(id: string): boolean {
    return this.#entries.has(id);
  }

  set(id: string, value: T): void {
    this.#entries.set(id, value);
  }

  clear(): void {
    this.#entries.clear();
  }

  getName(name: string): T | undefined {
    return this.find((entry) => entry.name === name);
  }

  find(test: (entry: T) => unknown): T | undefined {
    return this.contents.find(test);
  }

  filter(test: (entry: T) => unknown): T[] {
    return this.contents.filter(test);
  }

  some(test: (entry: T) => unknown): boolean {
    return this.contents.some(test);
  }

  every(test: (entry: T) => unknown): boolean {
    return this.contents.every(test);
  }

  reduce<U>(combine: (total: U, entry: T) => U, initial: U): U {
    return this.contents.reduce(combine, initial);
  }

  map<U>(transform: (entry: T, index: number) => U): U[] {
    return this.contents.map(transform);
  }

  forEach(visit: (entry: T) => void): void {
    for (const entry of this) visit(entry);
  }
}
strict("Collection", Collection.prototype);
