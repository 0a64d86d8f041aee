import { readFileSync } from "node:fs";
import Handlebars from "handlebars";
import { expect, test } from "vitest";
import { filesIn } from "./commands.mjs";

/** Each `{{name}}`. Handlebars would call a helper of that name first, and any system or module can register one. */
function bareNames(source) {
  const found = [];
  const blockParams = new Set();
  const visitor = new Handlebars.Visitor();
  visitor.Program = (program) => {
    program.blockParams?.forEach((name) => blockParams.add(name));
    visitor.acceptArray(program.body);
  };
  visitor.MustacheStatement = ({ path, params, hash }) => {
    const isBare = params.length === 0 && !hash && !path.data && Handlebars.AST.helpers.simpleId(path);
    if (isBare && !blockParams.has(path.original) && !/^bz[A-Z]/.test(path.original)) found.push(path.original);
  };
  visitor.accept(Handlebars.parse(source));
  return found;
}

test("a bare name is told from a path", () => {
  expect(bareNames("{{#if a}}{{json}} {{this.min}} {{unit.max}} {{@index}}{{else}}{{{b}}}{{/if}}")).toEqual([
    "json",
    "b",
  ]);
});

test("templates write {{this.name}}, which no helper can shadow", () => {
  const faults = filesIn("templates")
    .filter((file) => file.endsWith(".hbs"))
    .flatMap((file) => bareNames(readFileSync(`templates/${file}`, "utf8")).map((name) => `${file}: {{${name}}}`));
  expect(faults).toEqual([]);
});
