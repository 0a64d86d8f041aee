import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import language from "../lang/en.json";
import { compare, keysIn, wantedKeys } from "./language/compare.mjs";
import { FILLINGS, NEVER_ASKED } from "./language/holes.mjs";
import { scan } from "./language/scan.mjs";

const { asked, words } = scan(".");
const wanted = wantedKeys(asked);
const keys = keysIn(language.BATTLEZONES);

test("the language file has every key that the code asks for, and no other", () => {
  expect(compare(wanted, keys), "A key with a * needs a row in tests/language/holes.mjs").toEqual({
    missing: [],
    dead: [],
  });
});

test("no key is given twice, which would silently drop the first text", () => {
  const namesIn = (text) => text.match(/"[\w-]+":/g).sort();
  expect(namesIn(readFileSync("lang/en.json", "utf8"))).toEqual(namesIn(JSON.stringify(language)));
});

test("the lists of holes.mjs hold nothing that has left the code", () => {
  expect([...Object.keys(FILLINGS), ...NEVER_ASKED].filter((key) => !asked.has(key))).toEqual([]);
  const fillings = Object.values(FILLINGS).flatMap((list) => list.join(" ").match(/[a-z]+/gi) ?? []);
  expect(fillings.filter((word) => !words.has(word))).toEqual([]);
});

test("deleting any one key is noticed", () => {
  const isNoticed = (key) =>
    compare(
      wanted,
      keys.filter((other) => other !== key),
    ).missing.length > 0;
  // Where Roll20 rewords a key that Foundry has too, it can fall back on Foundry's words.
  const isRewording = (key) => key.startsWith("roll20.instead.") && keys.includes(key.replace("roll20.instead.", ""));
  expect(keys.filter((key) => !isNoticed(key) && !isRewording(key))).toEqual([]);
});

test.each(["unit", "neverUsed"])("a dead key named %s is noticed in every group", (name) => {
  const added = [...new Set(keys.map((key) => key.replace(/\w+$/, name)))].filter((key) => !keys.includes(key));
  expect(added.length).toBeGreaterThan(50);
  expect(compare(wanted, [...keys, ...added]).dead).toEqual(added);
});

test("keys are followed through types, variables and calls, and comments do not count", () => {
  const root = mkdtempSync(join(tmpdir(), "battle-zones-language-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ["src", "templates"]) mkdirSync(join(root, folder));
  const script = `
    // t("comment")
    const unused = "string";
    const typed = (side: "left" | "right") => t(\`typed.\${side}\`);
    const passed = (name: string) => t(\`passed.\${name}\`);
    passed(Math.random() ? "yes" : "no");
    const field = (command: { type: "undo" | "redo" }) => t(\`field.\${command.type}\`);
    field({ type: "undo" });
    ["one"].map((name) => view.t(\`listed.\${name}\`));
    const open = (name: string) => \`BATTLEZONES.open.\${name}\`;`;
  writeFileSync(join(root, "src/a.ts"), script);
  writeFileSync(join(root, "templates/a.hbs"), `{{! bzText "comment" }}{{bzText (ifThen a "b" (concat "c." d))}}`);
  const expected = "typed.left typed.right passed.yes passed.no field.undo listed.one open.* b c.*";
  expect(scan(root).asked).toEqual(new Set(expected.split(" ")));
});
