import { JSDOM } from "jsdom";
import { expect, test, describe } from "vitest";
import { fight } from "../game-night/night.mjs";

const SELECTORS = [
  ...["button", "svg", "text", ".bz-unit", ".combatant.active", ".active", "li.combatant", "#chat", "#none", ".bz"],
  ...["[data-action]", '[data-action="nextTurn"]', '[id="combat"]', "[id]", "[data-none]"],
  ...["input, select, textarea, button, details[data-fold]", "#combat button", ":focus"],
  ...["#sidebar .combatant.active .name", "#chat .combatant", "body li, #none button"],
];

test("the shortcuts through jsdom find what jsdom itself finds, and keep styles", async () => {
  const { document } = (await fight({ windows: ["gm"] })).gm.client;
  const plain = new JSDOM(`<!doctype html>${document.documentElement.outerHTML}`).window.document;
  const answersIn = (page) => {
    page.querySelector("#chat-message").focus();
    const everything = [...page.querySelectorAll("*")];
    const indexOf = (element) => everything.indexOf(element);
    const roots = [page, page.querySelector("#combat"), page.querySelector("#chat")];
    return {
      styles: everything.map(({ style }) => style.cssText),
      found: SELECTORS.map((selector) => ({
        selector,
        all: roots.map((root) => [...root.querySelectorAll(selector)].map(indexOf)),
        first: roots.map((root) => indexOf(root.querySelector(selector))),
        matching: everything.filter((element) => element.matches(selector)).map(indexOf),
      })),
    };
  };
  const expected = answersIn(plain);
  expect(expected.found.filter(({ matching }) => matching.length > 0).length).toBeGreaterThan(12);
  expect(answersIn(document)).toEqual(expected);
});

test("markup becomes the nodes that jsdom's own parser makes of it", async () => {
  const { gm } = await fight({ windows: ["gm"] });
  const fields = `<select><option>a<option selected>b</select><select><option disabled>a<option>b</select>
    <textarea>x &lt; y</textarea><input type="checkbox" checked><input type="number" value="3">
    <svg viewBox="0 0 1 1"><use xlink:href="#a"/></svg><table><tr><td style="width: 2px">1</table>`;
  const read = (markup) => {
    const holder = Object.assign(gm.client.document.createElement("div"), { innerHTML: markup });
    const facts = [...holder.querySelectorAll("*")].map((element) => ({
      kind: element.constructor.name,
      state: [element.value, element.checked, element.style.width, element.childNodes.length],
      attributes: [...element.attributes].map(({ name, value, namespaceURI }) => [name, value, namespaceURI]),
    }));
    return { element: holder.firstElementChild, facts, html: holder.innerHTML.replace("<!---->", "") };
  };
  const markup = `<div>${gm.panel.innerHTML}${fields}</div>`;
  // A comment is left to jsdom.
  const [quick, own] = [read(markup), read(`${markup}<!---->`)];
  expect([quick.html, quick.facts]).toEqual([own.html, own.facts]);
  expect(quick.element.isEqualNode(own.element)).toBe(true);
  own.element.querySelector("td").firstChild.data = "2";
  expect(quick.element.isEqualNode(own.element)).toBe(false);
});

describe("a tab that gets the window of an earlier test's tab", () => {
  const seen = new Set();

  test.each([1, 2])("finds nothing of that tab in it (%i)", async (number) => {
    const { window, document } = (await fight({ windows: ["gm"] })).gm.client;
    expect([window.leftOver, window.innerWidth, document.querySelector("#left-over")]).toEqual([undefined, 1024, null]);
    expect(document.dispatchEvent(new window.Event("left-over", { cancelable: true }))).toBe(true);
    expect(seen.add(window).size, `windows used by test ${number}`).toBe(1);
    Object.assign(window, { leftOver: true, innerWidth: 1 });
    document.body.insertAdjacentHTML("beforeend", '<p id="left-over"></p>');
    document.addEventListener("left-over", (event) => event.preventDefault());
  });
});
