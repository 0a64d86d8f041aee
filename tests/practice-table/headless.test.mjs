import { expect, it } from "vitest";
import { idOf, readyEncounter } from "../support/headless.mjs";
import { probeTable } from "./probe-table.mjs";

const heard = (client) => client.window.probe.messages;

it("starts a module with Foundry's hooks in order", async () => {
  const { gm } = await probeTable();
  expect(gm.window.probe.hooks).toEqual(["init", "i18nInit", "setup", "ready", "userConnected"]);
  expect(() => gm.game.keybindings.register("probe", "late", {})).toThrow(/after the init hook/);
});

it("names the sender of a message, and never echoes it", async () => {
  const { table, gm, alice } = await probeTable();
  const secondTab = await table.join("Gamemaster");
  gm.game.socket.emit("module.probe", { at: new Date(0) });
  await table.settle();
  const message = [{ at: "1970-01-01T00:00:00.000Z" }, "Gamemaster"];
  expect([gm, secondTab, alice].map(heard)).toEqual([[], [message], [message]]);
});

it("drops, delays and repeats messages on request", async () => {
  const { table, gm, alice } = await probeTable();
  table.onMessage = ({ payload }) => ({ lost: { drop: true }, late: { delay: 5000 }, twice: { repeat: 1 } })[payload];
  for (const payload of ["lost", "late", "twice"]) alice.game.socket.emit("module.probe", payload);
  await table.settle();
  expect(heard(gm).map(([payload]) => payload)).toEqual(["twice", "twice", "late"]);
});

it("fails one save and changes nothing", async () => {
  const { table, gm } = await probeTable();
  table.failNextSave(({ kind }) => kind === "Combat");
  await expect(table.run(gm.game.combat.startCombat())).rejects.toThrow(/could not save/);
  expect(gm.game.combat.started).toBe(false);
  await table.run(gm.game.combat.startCombat());
  expect(gm.game.combat.started).toBe(true);
});

it("follows a GM who leaves and reloads", async () => {
  const { table, gm, alice } = await probeTable();
  await table.run(gm.game.settings.set("probe", "loud", true));
  await gm.game.settings.set("probe", "mine", 4);
  gm.disconnect();
  await table.settle();
  expect(alice.game.users.activeGM).toBeNull();
  await gm.reload();
  expect(alice.game.users.activeGM.name).toBe("Gamemaster");
  const read = () => ["loud", "mine"].map((key) => game.settings.get("probe", key));
  expect([await gm.evaluate(read), await alice.evaluate(read)]).toEqual([
    [true, 4],
    [true, 0],
  ]);
});

it("runs timers and dates on its own clock, the same for each seed", async () => {
  const play = async (seed) => {
    const { gm } = await probeTable({ seed });
    return gm.evaluate(async () => {
      const start = Date.now();
      await new Promise((resume) => setTimeout(resume, 60_000));
      return [new Date() - start, foundry.utils.randomID()];
    });
  };
  const [first, again, other] = [await play(1), await play(1), await play(2)];
  expect(first).toEqual([60_000, again[1]]);
  expect(other[1]).not.toBe(first[1]);
});

it("carries thirty players, and a game system's script", async () => {
  const encounter = readyEncounter("lines");
  const names = Array.from({ length: 30 }, (_, index) => `Player ${index}`);
  encounter.users.push(...names.map((name) => ({ _id: idOf(name), name })));
  encounter.system.script = `Hooks.once("ready", () => game.socket.emit("module.probe", game.system.id));`;
  const { table, gm } = await probeTable({ encounter });
  for (const name of names) await table.join(name);
  expect(heard(gm)).toEqual(["Alice", ...names].map((name) => ["practice", name]));
});

it("renders windows only for a client that asks, and holds parts to one root", async () => {
  const { table, gm, alice } = await probeTable({ windows: true });
  const open = (client, options) => table.run(new client.window.probe.ProbeWindow().render(options));
  expect((await open(alice, { force: true })).rendered).toBe(false);
  expect((await open(gm, {})).rendered).toBe(false);
  await expect(open(gm, { force: true, twoRoots: true })).rejects.toThrow(/single HTML element/);
  const window = await open(gm, { force: true });
  window.element.querySelector("[data-action=press]").click();
  await table.run(window.submit());
  expect(window.element.querySelector("output").textContent).toBe("Pressed 1 times");
  expect(gm.window.probe.submitted).toEqual({ "box.size": 3, picture: "a.png" });
});

it("enriches rolls and links in chat and journals, even when written as entities", async () => {
  const { table, gm } = await probeTable({ windows: true });
  const content = "<p>[[1d20]] &#91;&#91;1d4]] @UUID[Actor.x]{Lich} [<span></span>[1d6]]</p>";
  await table.run(gm.window.ChatMessage.create({ content }));
  const entry = await table.run(
    gm.window.JournalEntry.create({ name: "Log", pages: [{ name: "One", text: { content } }] }),
  );
  await table.run(entry.sheet.render({ force: true }));
  for (const selector of [".message-content", ".journal-page-content"]) {
    const links = [...gm.document.querySelectorAll(`${selector} a`)];
    expect(links.map((link) => link.textContent.trim())).toEqual(["1d20", "1d4", "Lich"]);
  }
});
