/* global PIXI */
import { expect, test } from "vitest";
import { idOf } from "../support/browser.mjs";
import { crowdedGround, unitsOf } from "../support/fights.mjs";
import { panelOf, snapshot } from "../support/panel.mjs";
import { fight } from "./fight.mjs";

/** Every text that is drawn, with its bounds as measured, less the outline and the leading round its letters. */
const canvasLabels = (tab) =>
  tab.evaluate(() => {
    const textsIn = (object) =>
      !object.visible || !object.renderable
        ? []
        : object instanceof PIXI.Text
          ? [object]
          : (object.children ?? []).flatMap(textsIn);
    return textsIn(canvas.stage).map((text) => {
      const { x, y, width, height } = text.getBounds();
      return {
        text: text.text,
        x: x + height * 0.1,
        y: y + height * 0.15,
        width: width - height * 0.2,
        height: height * 0.7,
      };
    });
  });

const windowLabels = (tab) =>
  tab.page.locator(".bz-board text").evaluateAll((texts) =>
    texts.map((text) => {
      const { x, y, width, height } = text.getBoundingClientRect();
      return { text: text.textContent, x, y: y + height * 0.1, width, height: height * 0.8 };
    }),
  );

const overlapsIn = (labels) =>
  labels.flatMap((a, index) =>
    labels
      .slice(index + 1)
      .filter((b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height)
      .map((b) => `${a.text} / ${b.text}`),
  );

test.each([
  ["one zone", () => "zones", () => idOf("Waist"), ["Waist", "Cabin", "Stacked crates"]],
  ["the center", () => "circles", () => "center", ["Close", "Far", "NORTH"]],
  ["a landmark", () => "landmarks", () => "close:well", ["The well", "The cart", "Open ground"]],
  ["the front lines", () => "lines", () => "front", ["ALLIES", "Front", "Rear", "Far"]],
  ["a Ground Grid of 70", crowdedGround, undefined, ["A", "12"]],
])("no label covers another with everyone in %s", async (name, encounter, seatOf, headings) => {
  const { table, gm } = await fight(encounter(), seatOf);
  // Painting is dear, and other tests paint the lines and the Ground Grid.
  const alice = await table.join("Alice", { paints: name === "one zone" });
  await panelOf(alice).waitFor();
  for (const labelsOf of [() => canvasLabels(alice), () => windowLabels(gm)]) {
    await expect.poll(async () => overlapsIn(await labelsOf())).toEqual([]);
    const texts = (await labelsOf()).map(({ text }) => text);
    expect(texts).toEqual(expect.arrayContaining(headings));
    expect(texts.length).toBeGreaterThan(headings.length + 5);
  }
  await snapshot(alice, `crowd ${name}`);
  await snapshot(gm, `crowd ${name} window`);
});

test("a name that has no room, or is set to show on hover, shows while its token is pointed at", async () => {
  const { table, gm } = await fight("circles", () => "center");
  const alice = await table.join("Alice");
  await alice.locate("Pip");
  const names = (await unitsOf(gm)).map(({ name }) => name);
  const missing = async () => {
    const shown = (await canvasLabels(alice)).map(({ text }) => text);
    return names.filter((name) => !shown.includes(name));
  };
  const [name] = await missing();
  await alice.hover(name);
  await expect.poll(missing).not.toContain(name);
  expect(overlapsIn(await canvasLabels(alice))).toEqual([]);

  const showName = (displayName) =>
    gm.evaluate(
      ([name, displayName]) =>
        game.scenes.active.tokens
          .getName(name)
          .update({ displayName })
          .then(() => {}),
      [name, displayName],
    );
  await alice.page.mouse.move(0, 0);
  await showName(30);
  await expect.poll(missing).toContain(name);
  await alice.hover(name);
  await expect.poll(missing).not.toContain(name);
  await showName(50);
  await gm.evaluate(() => game.combat.delete().then(() => {}));
  // The tokens are still crowded, until one steps out.
  await expect.poll(async () => overlapsIn(await canvasLabels(alice))).toEqual([]);
  await gm.evaluate(
    (name) =>
      game.scenes.active.tokens
        .getName(name)
        .update({ x: 700, y: 600 })
        .then(() => {}),
    name,
  );
  await expect.poll(missing).not.toContain(name);
});
