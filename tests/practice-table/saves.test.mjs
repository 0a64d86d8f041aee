import { once } from "node:events";
import fs, { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { io } from "socket.io-client";
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { pngOf } from "../support/pictures.mjs";
import { serve } from "../support/served.mjs";
import { ENCOUNTERS, gamePath, idOf, startTable } from "../support/table.mjs";

let data;
beforeEach(() => {
  data = mkdtempSync(join(tmpdir(), "battle zones "));
  return () => rmSync(data, { recursive: true, force: true });
});

const post = (url, path, body) => fetch(`${url}/table/${path}`, { method: "POST", body, redirect: "manual" });
const fileOf = () => join(data, "lines.v13.json");
const goblinIn = (world) => world.documents.actors.find(({ _id }) => _id === idOf("Goblin")).name;

function renaming(name, request = 1) {
  const operation = { action: "update", kind: "Actor", parentUuid: null, entries: [{ _id: idOf("Goblin"), name }] };
  return JSON.stringify({ type: "operation", request, operation });
}

/** Gives the server's answer. */
function rename(world, name) {
  let answer;
  const connection = world.connect("Gamemaster", (text) => (answer = JSON.parse(text)));
  connection.receive(renaming(name));
  connection.close();
  return answer;
}

async function open(options) {
  const table = await startTable({ data, ...options });
  onTestFinished(() => table.close());
  return { ...table, world: table.worlds.get("lines"), page: async () => (await fetch(table.url)).text() };
}

async function renamed(...names) {
  const { world } = await open();
  for (const name of names) rename(world, name);
  return world;
}

it.each([13, 14])("every encounter opens again exactly as it was left, as Foundry %i", async (generation) => {
  const first = await open({ generation });
  for (const world of first.worlds.values()) {
    const entries = [{ _id: world.users[0]._id, color: "#123456" }];
    const operation = { action: "update", kind: "User", parentUuid: null, entries };
    world.connect("Gamemaster", () => {}).receive(JSON.stringify({ type: "operation", request: 1, operation }));
  }
  expect(readdirSync(data)).toHaveLength(ENCOUNTERS.length);
  const second = await open({ generation });
  for (const [id, { documents }] of first.worlds) expect(second.worlds.get(id).documents).toEqual(documents);
});

it.each([5, 23])("the command keeps what it has acknowledged when it is killed after %i changes", async (count) => {
  const { url, printed, kill, exited } = await serve(data);
  expect(printed).toContain(`saved in ${data}`);

  const options = { path: "/table/socket.io", transports: ["websocket"], reconnection: false };
  const socket = io(url, { ...options, auth: { world: "lines", user: "Gamemaster" } });
  let acknowledged = 0;
  socket.on("message", (text) => {
    acknowledged = JSON.parse(text).request ?? acknowledged;
    if (acknowledged === count) kill();
    // Two are always on their way, so that the kill lands in the middle of the work.
    for (const number of acknowledged ? [acknowledged + 2] : [1, 2]) socket.send(renaming(`${number}`, number));
  });
  await Promise.all([exited, once(socket, "disconnect")]);
  expect(Number(goblinIn((await open()).world))).toBeGreaterThanOrEqual(acknowledged);
});

it("a change that cannot be written fails, and changes nothing", async () => {
  const { world } = await open();
  rmSync(data, { recursive: true });
  expect(rename(world, "Grik")).toMatchObject({ type: "failure", reason: expect.stringContaining("ENOENT") });
  expect(goblinIn(world)).toBe("Goblin");
});

it("Reset brings back the ready encounter, whatever its old tabs still send", async () => {
  rename((await open()).world, "Grik");
  const { url, world, worlds } = await open();
  await fetch(`${url}/table/reset?world=lines`, { method: "POST" });
  expect(rename(world, "Late").type).toBe("failure");
  expect([goblinIn(worlds.get("lines")), readdirSync(data)]).toEqual(["Goblin", []]);
});

it("a file opens as an editor saves it", async () => {
  rename((await open()).world, "Zoë");
  const indented = JSON.stringify(JSON.parse(readFileSync(fileOf(), "utf8")), null, 2);
  writeFileSync(fileOf(), `\ufeff${indented.replaceAll("\n", "\r\n")}`);
  expect(goblinIn((await open()).world)).toBe("Zoë");
});

it.each([
  ["", "JSON"],
  ['{"format":1,"docu', "JSON"],
  ['{"format":9}', "format"],
  ['{"format":1,"documents":{"users":[3]}}', "documents.users.0"],
  ['{"format":1,"documents":{}}', "documents"],
])("the file %j is reported, and is set aside whole only once the GM agrees", async (text, cause) => {
  writeFileSync(fileOf(), text);
  const { url, world, worlds, page } = await open();
  expect(await page()).toMatch(new RegExp(`lines.v13.json cannot be read \\(.*${cause}`));
  expect(rename(world, "Grik").type).toBe("failure");
  const gameOf = async (user) => (await fetch(url + gamePath("lines", user))).text();
  expect(await gameOf("Gamemaster")).toMatch(/cannot be read[^]*<button>Set it aside and start afresh/);
  expect(await gameOf("Alice")).not.toMatch(/<button|<script/);
  await post(url, "reset?world=lines&confirmed");
  expect(readFileSync(fileOf(), "utf8")).toBe(text);

  await post(url, "afresh?world=lines");
  await post(url, "afresh?world=lines");
  expect(rename(worlds.get("lines"), "Grik").type).toBe("operation");
  expect(goblinIn((await open()).world)).toBe("Grik");
  const kept = readdirSync(data).filter((name) => name.includes(".damaged"));
  expect(kept.map((name) => readFileSync(join(data, name), "utf8"))).toEqual([text]);
});

it("a file that an editor has saved in another encoding is reported, and not garbled", async () => {
  rename((await open()).world, "Zoë");
  writeFileSync(fileOf(), readFileSync(fileOf(), "utf8"), "latin1");
  expect(await (await open()).page()).toMatch(/cannot be read .*utf-8/);
});

it("a file that is mended opens without a restart", async () => {
  rename((await open()).world, "Grik");
  const text = readFileSync(fileOf(), "utf8");
  writeFileSync(fileOf(), text.slice(0, -5));
  const { url, worlds } = await open();
  writeFileSync(fileOf(), text);
  expect(await (await fetch(url + gamePath("lines", "Gamemaster"))).text()).toContain("openInBrowser");
  expect(goblinIn(worlds.get("lines"))).toBe("Grik");
});

const journalOf = () => `${fileOf()}.changes`;

it("a save writes only its change, and the file takes the changes in once they outweigh it and when the table stops", async () => {
  const { world, close } = await open();
  rename(world, "Grik");
  const first = readFileSync(fileOf(), "utf8");
  rename(world, "Snag");
  expect([readFileSync(fileOf(), "utf8"), goblinIn((await open()).world)]).toEqual([first, "Snag"]);
  expect(readFileSync(journalOf()).length).toBeLessThan(200);
  rename(world, "x".repeat(2 * first.length));
  expect(readdirSync(data)).toEqual(["lines.v13.json"]);
  rename(world, "Last");
  await close();
  expect([readdirSync(data), goblinIn((await open()).world)]).toEqual([["lines.v13.json"], "Last"]);
});

it("a change that a crash cut short is left out, and so are changes that the file has taken in", async () => {
  const { world } = await open();
  for (const name of ["Grik", "Snag"]) rename(world, name);
  const journal = readFileSync(journalOf());
  appendFileSync(journalOf(), Buffer.from('{"revision":"Zoë').subarray(0, -1));
  const second = (await open()).world;
  expect(goblinIn(second)).toBe("Snag");
  rename(second, "Later");
  writeFileSync(journalOf(), journal);
  expect(goblinIn((await open()).world)).toBe("Later");
});

it("damaged changes are reported, and are set aside with their file", async () => {
  const { world } = await open();
  for (const name of ["Grik", "Snag"]) rename(world, name);
  appendFileSync(journalOf(), "{\n");
  const { url, page } = await open();
  expect(await page()).toContain("lines.v13.json cannot be read");
  await post(url, "afresh?world=lines");
  expect(readdirSync(data).filter((name) => name.includes(".damaged"))).toHaveLength(2);
  expect(goblinIn((await open()).world)).toBe("Goblin");
});

it.each([
  ["has no id", { action: "create", kind: "ChatMessage", entries: [{ content: "Hail" }] }],
  ["has a bad id", { action: "create", kind: "Actor", entries: [{ _id: "short", name: "Ogre" }] }],
  ["has no list of items", { action: "update", kind: "Actor", entries: [{ _id: idOf("Goblin"), items: 3 }] }],
  ["leaves no GM", { action: "delete", kind: "User", entries: [{ _id: idOf("Gamemaster") }] }],
])("a change that %s is refused, since the world could not be opened again", async (_name, change) => {
  const { world } = await open();
  let answer;
  const operation = { parentUuid: null, options: {}, ...change };
  const connection = world.connect("Gamemaster", (text) => (answer = JSON.parse(text)));
  const message = JSON.stringify({ type: "operation", request: 1, operation });
  connection.receive(message);
  expect([answer.type, readdirSync(data)]).toEqual(["failure", []]);
  rename(world, "Grik");
  connection.receive(message);
  expect([answer.type, readdirSync(data)]).toEqual(["failure", ["lines.v13.json"]]);
});

it.each([
  ["the whole file", async () => (rename((await open()).world, "Grik"), (await open()).world), []],
  ["a first change", async () => renamed("Grik"), []],
  ["a later change", async () => renamed("Grok", "Grik"), ["lines.v13.json.changes"]],
])("on a full disk, writing %s fails with its cause, and the good file stays", async (_name, prepare, journals) => {
  const world = await prepare();
  const write = fs.writeFileSync;
  const full = vi.spyOn(fs, "writeFileSync").mockImplementationOnce((handle, bytes) => {
    write(handle, bytes.subarray(0, 100));
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  });
  syncBuiltinESMExports();
  const answer = rename(world, "Snag");
  full.mockRestore();
  syncBuiltinESMExports();
  expect(answer).toMatchObject({ type: "failure", reason: expect.stringMatching(/not saved. The disk is full/) });
  expect([readdirSync(data), goblinIn((await open()).world)]).toEqual([["lines.v13.json", ...journals], "Grik"]);
  expect(rename(world, "Snag").type).toBe("operation");
  expect(goblinIn((await open()).world)).toBe("Snag");
});

it("Reset asks before it wipes a fight that is under way", async () => {
  const { url, world, worlds } = await open();
  rename(world, "Grik");
  world.documents.combats[0].round = 1;
  expect(await (await post(url, "reset?world=lines")).text()).toContain("A fight is under way");
  expect(goblinIn(worlds.get("lines"))).toBe("Grik");
  await post(url, "reset?world=lines&confirmed");
  expect(goblinIn(worlds.get("lines"))).toBe("Goblin");
});

it("says why it cannot use a folder", async () => {
  writeFileSync(fileOf(), "");
  await expect(startTable({ data: fileOf() })).rejects.toThrow(/cannot be made.*--data/);
});

it("a second table on the folder does not write over what the first has saved", async () => {
  const [first, second] = [await open(), await open()];
  rename(first.world, "Grik");
  expect(rename(second.world, "Snag")).toMatchObject({ reason: expect.stringContaining("Run one table on a folder") });
  vi.spyOn(console, "error").mockImplementationOnce(() => {});
  expect((await post(second.url, "reset?world=lines")).status).toBe(500);
  const early = await open();
  rename(first.world, "Grok");
  expect(rename(early.world, "Snag").type).toBe("failure");
  const third = await open();
  expect(goblinIn(third.world)).toBe("Grok");
  await post(third.url, "reset?world=lines");
  expect([rename(first.world, "Back").type, readdirSync(data)]).toEqual(["failure", []]);
});

const makeWorld = (url, title, rules = "lines") => post(url, "worlds", new URLSearchParams({ title, rules }));
const ownTitles = ({ worlds }) => [...worlds.values()].slice(ENCOUNTERS.length).map(({ encounter }) => encounter.title);

it.each(["lines", "gridless", "ground"])("an own world for %s is kept until it is deleted", async (rules) => {
  const { url } = await open();
  const answers = await Promise.all([1, 2].map(() => makeWorld(url, " <b>Zoë's</b> ../crypt ", rules)));
  const [address, again] = answers.map(({ headers }) => headers.get("location"));
  expect(again).toBe(address);
  const id = new URL(address, url).searchParams.get("world");

  const second = await open();
  expect(ownTitles(second)).toEqual(["<b>Zoë's</b> ../crypt"]);
  expect(await second.page()).toContain("&lt;b&gt;Zoë&#x27;s&lt;/b&gt;");
  expect(second.worlds.get(id).documents.scenes[0].flags["battle-zones"].setup).toContain(`"rules":"${rules}"`);
  await post(second.url, `reset?world=${id}`);
  expect([ownTitles(second), readdirSync(data)]).toEqual([[], []]);
});

it.each([
  ["  ", "lines"],
  ["x".repeat(61), "lines"],
  ["x".repeat(20_000), "lines"],
  ["Crypt", "chess"],
])("refuses to make a world, case %#", async (title, rules) => {
  const answer = await makeWorld((await open()).url, title, rules);
  expect([answer.status, await answer.text(), readdirSync(data)]).toEqual([400, expect.stringContaining("needs"), []]);
});

it("a damaged own world is reported, and cannot be deleted", async () => {
  const file = join(data, "own-abc.v13.json");
  writeFileSync(file, "{");
  const { url, page } = await open();
  expect(await page()).toContain("own-abc.v13.json cannot be read");
  await post(url, "reset?world=own-abc");
  expect(readFileSync(file, "utf8")).toBe("{");
});

it("a deleted world leaves no temporary copy, and only the pictures that other worlds need", async () => {
  const { url, world } = await open();
  const id = new URL((await makeWorld(url, "Crypt")).headers.get("location"), url).searchParams.get("world");
  const load = async (size, owner) => (await post(url, `pictures?world=${owner}`, pngOf(size, 2))).text();
  const [, shared, unsaved] = [await load(1, id), await load(2, id), await load(3, "lines")];
  rename(world, shared);
  for (const name of [`${id}.v13.json.4127`, `${id}.v13.json.saving`, "notes.2026", "pictures/mine.png"])
    writeFileSync(join(data, name), "{");
  await post(url, `reset?world=${id}`);
  expect(readdirSync(data, { recursive: true }).sort()).toEqual(
    ["lines.v13.json", "notes.2026", "pictures", "pictures/mine.png", shared, unsaved].sort(),
  );
});

it("a picture is served again after a restart", async () => {
  const picture = pngOf(3, 2);
  const path = await (await post((await open()).url, "pictures", picture)).text();
  const answer = await fetch(`${(await open()).url}/table/${path}`);
  expect([answer.headers.get("content-type"), Buffer.from(await answer.arrayBuffer())]).toEqual(["image/png", picture]);
});

it.each([
  ["empty", () => Buffer.alloc(0)],
  ["not a PNG", () => "%PDF-1.7"],
  ["not a PNG", () => '<svg xmlns="http://www.w3.org/2000/svg"/>'],
  ["20.1 MB, and the limit is 20 MB", () => Buffer.alloc(20_000_001)],
])("the server refuses a picture that is %s", async (cause, body) => {
  const answer = await post((await open()).url, "pictures", body());
  expect([answer.status, await answer.text(), readdirSync(data)]).toEqual([400, expect.stringContaining(cause), []]);
});
