// libWrapper 1.13, with the rules that it holds a module to. `wrappers` lists what is registered.

function libWrapper() {
  const wrappers = (globalThis.wrappers = []);
  let ready = false;
  // The real one gets ready just before `init`.
  Hooks.once("init", () => {
    ready = true;
    Hooks.callAll("libWrapper.Ready", globalThis.libWrapper);
  });

  function invoke(entry, next, self, args) {
    let [valid, chained] = [true, false];
    const wrapped = (...nextArgs) => {
      if (!valid) throw new Error(`The wrapper of ${entry.target} is no longer valid`);
      chained = true;
      return next.apply(self, nextArgs);
    };
    const finish = () => {
      valid = false;
      if (entry.type === "WRAPPER" && !chained) console.error(`A WRAPPER of ${entry.target} did not chain`);
    };
    const result = entry.fn.call(self, ...(entry.type === "OVERRIDE" ? [] : [wrapped]), ...args);
    if (typeof result?.then === "function") return result.finally(finish);
    finish();
    return result;
  }

  function register(id, target, fn, type = "MIXED") {
    if (!ready) throw new Error("Not allowed to register before libWrapper.Ready");
    if (!game.modules.has(id)) throw new Error(`${id} is no package`);
    if (!["WRAPPER", "MIXED", "OVERRIDE"].includes(type)) throw new Error(`${type} is no type`);
    if (wrappers.some((other) => other.id === id && other.target === target)) {
      throw new Error(`${id} has already wrapped ${target}`);
    }
    const path = target.match(/(?<=\[")[^"]+(?="\])|[^.["\]]+/g);
    const name = path.pop();
    const owner = path.reduce((scope, key) => scope[key], globalThis);
    const next = owner[name];
    if (typeof next !== "function") throw new Error(`Could not find ${target}`);
    const entry = { id, target, fn, type };
    wrappers.push(entry);
    owner[name] = function (...args) {
      return invoke(entry, next, this, args);
    };
  }

  globalThis.libWrapper = Object.freeze({ register });
}

export const LIB_WRAPPER = { id: "lib-wrapper", title: "libWrapper", version: "1.13.5", script: `(${libWrapper})()` };
