import { expect, onTestFinished, test } from "vitest";
import { idOf, startBrowserTable } from "../support/browser.mjs";
import { panelOf, snapshot, openGmTools } from "../support/panel.mjs";

test("a drag outlasts a redraw, and the editor undoes it and a deletion", async () => {
  const table = await startBrowserTable({ encounter: "landmarks", latency: 200 });
  onTestFinished(() => table.close());
  const [gm, bob] = await Promise.all(["Gamemaster", "Bob"].map((name) => table.join(name, { canvas: false })));
  await gm.evaluate(() => void game.combats.contents[0].startCombat());
  await openGmTools(gm);
  await panelOf(gm).getByRole("button", { name: "Edit the layout" }).click();
  const editor = gm.page.locator(".battle-zones-layout");
  const press = (name) => editor.getByRole("button", { name }).click();
  const oak = editor.locator("[data-box]", { hasText: "The old oak" });
  const leftOfOak = () => oak.evaluate(({ style }) => style.left);

  await oak.hover();
  const [box, map] = [await oak.boundingBox(), await editor.locator(".bz-map").boundingBox()];
  await gm.page.mouse.down();
  await gm.page.mouse.move(box.x + box.width / 2 + map.width * 0.3, box.y + box.height / 2);
  await bob.evaluate((id) => void game.scenes.contents[0].tokens.get(id).update({ name: "Pippin" }), idOf("tPip"));
  await expect.poll(() => panelOf(gm).textContent()).toContain("Pippin");
  expect(await leftOfOak()).toBe("31%");
  await gm.page.mouse.up();

  await press("Delete The well");
  await press("Undo deleting The well");
  await editor.getByRole("button", { name: "Redo deleting The well" }).waitFor();
  expect([await leftOfOak(), await editor.locator("[data-box]").count()]).toEqual(["31%", 3]);
  expect(await gm.violations(".battle-zones-layout")).toEqual([]);
  await snapshot(gm, "layout-undo");
  await press("Undo moving or resizing The old oak");
  await expect.poll(leftOfOak).toBe("1%");
  expect(table.errors).toEqual([]);
});
