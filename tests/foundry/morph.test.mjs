import { createRequire } from "node:module";
import { beforeEach, expect, test, vi } from "vitest";
import { Morpher } from "../../src/foundry/apps/morph";

const { JSDOM } = createRequire(import.meta.url)("jsdom");

const COUNT = 200;
const NAMES = Array.from({ length: COUNT }, (_, index) => `unit${index}`);
const REORDERED = ["newcomer", "unit90", ...NAMES.slice(1).filter((name) => name !== "unit90")];

let window, morpher, shown;

function listOf(names) {
  const items = names.map((name) => `<label><input name="${name}">${name}</label>`);
  const innerHTML = `<div><h2>Units</h2>${items.join("\n")}<p>End</p></div>`;
  return Object.assign(window.document.createElement("div"), { innerHTML });
}

const shownTexts = () => [...shown.firstChild.children].map((item) => item.textContent);

beforeEach(() => {
  ({ window } = new JSDOM());
  const isNeeded = (name) => /^(document|Document|Node|(HTML\w*)?Element)$/.test(name);
  for (const name of Object.getOwnPropertyNames(window).filter(isNeeded)) vi.stubGlobal(name, window[name]);
  let made = 0;
  vi.stubGlobal("foundry", { utils: { randomID: () => String(made++) } });
  vi.stubGlobal("CSS", { escape: (text) => text });
  [morpher, shown] = [new Morpher(), listOf(NAMES)];
  morpher.identify(shown);
  window.document.body.append(shown);
  return () => vi.unstubAllGlobals();
});

test("a long list takes a new order without a search for each item", () => {
  const reads = vi.spyOn(window.Element.prototype, "getAttribute");
  morpher.morph(shown, listOf(REORDERED), () => false);
  const count = reads.mock.calls.length;
  reads.mockRestore();
  expect(count).toBeLessThan(25 * COUNT);
  expect(shownTexts()).toEqual(["Units", ...REORDERED, "End"]);
});

test("a field keeps the focus and what was typed in it while its long list is reordered", () => {
  const field = shown.querySelector("[name=unit50]");
  field.focus();
  field.value = "half typed";
  morpher.morph(shown, listOf(REORDERED), (each) => each === field);
  expect(shownTexts()).toEqual(["Units", ...REORDERED, "End"]);
  expect([window.document.activeElement === field, field.value]).toEqual([true, "half typed"]);
});
