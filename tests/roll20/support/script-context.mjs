import { readFileSync } from "node:fs";
import vm from "node:vm";

export const SOURCE = readFileSync(new URL("../../../dist/roll20/BattleZones.js", import.meta.url), "utf8");

/** A new context has these, and Roll20's sandbox is not known to. */
const STRIP = `
  for (const name of ["console", "WebAssembly", "Intl", "WeakRef", "FinalizationRegistry", "AggregateError"]) delete globalThis[name];
  for (const name of ["at", "findLast", "findLastIndex", "toSorted", "toReversed", "toSpliced", "with"]) delete Array.prototype[name];
  for (const name of ["at", "replaceAll"]) delete String.prototype[name];
  delete Object.hasOwn;`;

function createContext() {
  // A contextified object would be asked for every global that the script reads, `Object` and `Array` too.
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false } });
  vm.runInContext(STRIP, context);
  return context;
}

const shared = createContext();
const parseInside = vm.runInContext("JSON.parse", shared);
let script;

/**
 * Runs the script from its start, and returns its own copy of `state`. All sandboxes share one context, in which V8
 * has learnt the code, and the script gets Roll20's globals as parameters.
 */
export function startScript(globals, state) {
  const names = [...Object.keys(globals), "state"];
  script ??= vm.runInContext(`(${names}) => {${SOURCE}\n}`, shared, { filename: "BattleZones.js" });
  const copy = parseInside(JSON.stringify(state));
  script(...Object.values(globals), copy);
  return copy;
}

/** Runs the script as Roll20 does, at the top of a context, and names the globals that are there afterwards. */
export function globalsAfterScript(globals) {
  const context = Object.assign(createContext(), globals, { state: {} });
  vm.runInContext(SOURCE, context, { filename: "BattleZones.js" });
  return Object.keys(context);
}
