import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { allScripts, gzippedSize, startUpScripts } from "../../tools/release/scripts";
import { PROJECT_ROOT, readManifest } from "../support/table.mjs";
import { filesIn, runTool, temporaryFolder } from "./commands.mjs";

const source = readManifest(PROJECT_ROOT);

function pack(...args) {
  const out = temporaryFolder();
  expect(runTool("package", ["--out", out, ...args])).toMatchObject({ status: 0, stderr: "" });
  const zip = readFileSync(join(out, "module.zip"));
  return { zip, files: unzipSync(zip), text: readFileSync(join(out, "module.json"), "utf8") };
}

test("the zip holds its manifest at the root, what Foundry loads, the licences, and nothing else", () => {
  const { files, text } = pack();
  const within = (folder) => filesIn(join(PROJECT_ROOT, folder)).map((file) => `${folder}/${file}`);
  expect(Object.keys(files).sort()).toEqual(
    [
      ...["module.json", "LICENSE", "dist/bundled-licenses.txt"],
      ...allScripts(source.esmodules, (path) => files[path]),
      ...["lang", "styles", "templates"].flatMap(within),
    ].sort(),
  );
  expect(strFromU8(files["module.json"])).toBe(text);
  expect(strFromU8(files["dist/bundled-licenses.txt"])).toMatch(/^valibot \d[^]*Permission is hereby granted/m);
});

test("Foundry loads at most 220 KB of gzipped script at start-up, which needs no other module", async ({
  annotate,
}) => {
  const { files } = pack();
  const read = (path) => files[path];
  const [size, total] = [startUpScripts, allScripts].map((find) => gzippedSize(find(source.esmodules, read), read));
  await annotate(`${size} bytes at start-up, of ${total} in all`);
  expect(size).toBeGreaterThan(total / 2);
  expect(size).toBeLessThanOrEqual(220_000);
  expect(source.relationships?.requires ?? []).toEqual([]);
});

test("the entry only imports a chunk, no chunk imports the entry, and each chunk is named by its content", () => {
  expect(source.esmodules).toEqual(["dist/battle-zones.js"]);
  const { files } = pack();
  const read = (path) => files[path];
  expect(strFromU8(read("dist/battle-zones.js")).trim()).toMatch(/^import ?["']\.\/chunks\/main-[\w-]{8}\.js["'];$/);
  const chunks = Object.keys(files).filter((path) => path.startsWith("dist/chunks/"));
  expect(allScripts(chunks, read)).toEqual(chunks);
  expect(chunks.map((path) => /([\w-]+)-[\w-]{8}\.js$/.exec(path)?.[1])).toEqual(["index", "main", "on-demand"]);
});

test("no address is invented, and the same sources give the same zip", () => {
  const { text, zip } = pack("--tag", `v${source.version}`);
  expect(JSON.parse(text)).toEqual(source);
  expect(text).not.toMatch(/https?:/);
  expect(pack().zip.equals(zip)).toBe(true);
});

test.each([
  [["--base-url", "https://example.org/a"], "https://example.org/a/module.json", "https://example.org/a/module.zip"],
  [["--base-url=https://example.org/a//"], "https://example.org/a/module.json", "https://example.org/a/module.zip"],
  [["--base-url", "http://example.org:81"], "http://example.org:81/module.json", "http://example.org:81/module.zip"],
  [
    ["--base-url", "https://example.org/v 1", "--manifest-url", "https://example.org/latest/module.json"],
    "https://example.org/latest/module.json",
    "https://example.org/v%201/module.zip",
  ],
])("%j fills in the addresses", (args, manifest, download) => {
  const { text, files } = pack(...args);
  expect(JSON.parse(text)).toEqual({ ...source, manifest, download });
  expect(strFromU8(files["module.json"])).toBe(text);
});

test.each([
  [["--base-url", "example.org"], "must be an http or https address"],
  [["--base-url", ""], "must be an http or https address"],
  [["--base-url", "ftp://example.org"], "must be an http or https address"],
  [["--base-url", "https://me:secret@example.org"], "must not hold a password"],
  [["--base-url", "https://example.org/?a=1"], "must name a folder"],
  [["--base-url", "https://example.org/module.json"], "must name a folder"],
  [["--base-url"], "argument missing"],
  [["--manifest-url", "https://example.org/module.json"], "needs --base-url too"],
  [["--tag", "v0.0.0"], `needs the tag v${source.version}`],
  [["--fast"], "Unknown option '--fast'. Try --help."],
  [["https://example.org"], "Unexpected argument"],
])("%j is refused, and nothing is written", (args, message) => {
  const out = temporaryFolder();
  expect(runTool("package", ["--out", out, ...args])).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(filesIn(out)).toEqual([]);
});
