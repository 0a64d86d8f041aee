import type { Data } from "../shared/data";
import { markup } from "../shared/html";
import { bench } from "./session";
import { strict } from "./strict";

interface Die {
  number: number;
  faces: number;
  results: { result: number; active: true }[];
  total: number;
}

const TERM = String.raw`(\d{0,3}d[1-9]\d*|\d+)`;
const FORMULA = new RegExp(String.raw`^\s*[+-]?\s*${TERM}(\s*[+-]\s*-?${TERM})*\s*$`, "i");

function rollDie(number: number, faces: number): Die {
  const results = Array.from({ length: number }, () => ({
    result: bench.dice.shift() ?? 1 + Math.floor(Math.random() * faces),
    active: true as const,
  }));
  return strict("Die", { number, faces, results, total: results.reduce((sum, { result }) => sum + result, 0) });
}

/** Sums of dice and whole numbers. */
export class Roll {
  dice: Die[] = [];
  total: number | undefined = undefined;

  constructor(
    readonly formula: string,
    readonly data: Data = {},
    readonly options: Data = {},
  ) {
    if (!Roll.validate(formula)) throw new Error(`The practice table cannot roll "${formula}".`);
  }

  static validate(formula: string): boolean {
    return FORMULA.test(formula);
  }

  static fromJSON(json: string): Roll {
    const { formula, options, terms, total } = JSON.parse(json);
    return Object.assign(new Roll(formula, {}, options), { dice: terms, total });
  }

  async evaluate(): Promise<this> {
    if (this.total !== undefined) throw new Error("This Roll has already been evaluated and is now immutable.");
    this.total = 0;
    for (const [, signs = "", count, faces] of this.formula
      .replace(/\s/g, "")
      .matchAll(/([+-]*)(?=[\dd])(\d*)(?:d(\d+))?/gi)) {
      const die = faces ? rollDie(Number(count || 1), Number(faces)) : undefined;
      if (die) this.dice.push(die);
      this.total += (signs.split("-").length % 2 ? 1 : -1) * (die?.total ?? Number(count));
    }
    return this;
  }

  async render(): Promise<string> {
    if (this.total === undefined) await this.evaluate();
    return markup`<div class="dice-roll"><div class="dice-result">
      <div class="dice-formula">${this.formula}</div><div class="dice-total">${this.total}</div></div></div>`.text;
  }

  async toMessage(data: Data = {}, options: Data = {}): Promise<unknown> {
    if (this.total === undefined) await this.evaluate();
    // Looked up when it is needed, since a message holds rolls.
    const chat: { create(data: Data, options: Data): Promise<unknown> } = Reflect.get(globalThis, "ChatMessage");
    return chat.create({ content: String(this.total), ...data, rolls: [this] }, options);
  }

  toJSON(): Data {
    const { formula, options, dice: terms, total } = this;
    return { class: "Roll", formula, options, terms, total, evaluated: total !== undefined };
  }
}
strict("Roll", Roll.prototype);
