import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { io } from "socket.io-client";
import { beforeEach, expect, it, onTestFinished } from "vitest";
import { ENCOUNTERS, idOf, PROJECT_ROOT, startTable } from "../support/table.mjs";

let data;
beforeEach(() => {
  data = mkdtempSync(join(tmpdir(), "battle zones "));
  return () => rmSync(data, { recursive: true, force: true });
});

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
  const command = join(PROJECT_ROOT, "dist/tools/battle-zones.js");
  const server = spawn(process.execPath, [command, "--data", data], { env: { PORT: "0" } });
  onTestFinished(() => server.kill());
  let printed = "";
  while (!printed.includes("Ctrl+C")) printed += (await once(server.stdout, "data"))[0];
  expect(printed).toContain(`saved in ${data}`);

  const options = { path: "/table/socket.io", transports: ["websocket"], reconnection: false };
  const socket = io(printed.match(/http:\/\/[\d.:]+/)[0], { ...options, auth: { world: "lines", user: "Gamemaster" } });
  let acknowledged = 0;
  socket.on("message", (text) => {
    acknowledged = JSON.parse(text).request ?? acknowledged;
    if (acknowledged === count) server.kill("SIGKILL");
    // Two are always on their way, so that the kill lands in the middle of the work.
    for (const number of acknowledged ? [acknowledged + 2] : [1, 2]) socket.send(renaming(`${number}`, number));
  });
  await Promise.all([once(server, "exit"), once(socket, "disconnect")]);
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
])("the file %j is reported, and outlasts both play and Reset", async (text, cause) => {
  writeFileSync(fileOf(), text);
  const { url, world, worlds, page } = await open();
  expect(await page()).toMatch(new RegExp(`lines.v13.json cannot be read \\(.*${cause}`));
  expect(rename(world, "Grik").type).toBe("operation");
  await fetch(`${url}/table/reset?world=lines`, { method: "POST" });
  rename(worlds.get("lines"), "Grik");
  expect(readFileSync(fileOf(), "utf8")).toBe(text);
});

it("says why it cannot use a folder", async () => {
  writeFileSync(fileOf(), "");
  await expect(startTable({ data: fileOf() })).rejects.toThrow(/cannot be made.*--data/);
});
