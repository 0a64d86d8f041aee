import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { moduleFiles } from "../release/module-files";

type Files = ReadonlyMap<string, Uint8Array>;

const isFolder = (path: string): boolean => fs.existsSync(path) && fs.statSync(path).isDirectory();
const modulesIn = (folder: string): string => join(folder, "Data", "modules");

function findModules(userData: string): string {
  if (!isFolder(userData)) throw new Error(`There is no folder ${userData}.`);
  if (isFolder(modulesIn(userData))) return modulesIn(userData);
  const meant = [dirname(userData), dirname(dirname(userData))].find((folder) => isFolder(modulesIn(folder)));
  const remedy = meant ? `Did you mean ${meant}?` : `Give the "User Data Path" from Foundry's configuration.`;
  throw new Error(`${userData} does not hold Data/modules. ${remedy}`);
}

function idIn(folder: string): unknown {
  try {
    return JSON.parse(fs.readFileSync(join(folder, "module.json"), "utf8")).id;
  } catch {
    return undefined;
  }
}

/** Why what is at the path may not be replaced. Only an installed copy of this module may. */
function objectionTo(target: string, id: string): string | undefined {
  const found = fs.lstatSync(target, { throwIfNoEntry: false });
  if (!found) return undefined;
  if (!found.isDirectory()) return found.isSymbolicLink() ? "is a link" : "is a file";
  const names = fs.readdirSync(target);
  if (names.includes(".git") || names.includes("package.json")) return "holds source code";
  return names.length > 0 && idIn(target) !== id ? "holds something other than this module" : undefined;
}

function writeFiles(folder: string, files: Files): void {
  for (const [path, bytes] of files) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), bytes);
  }
}

/** The new copy is written in full before it takes the old one's place, so a failure leaves the old one working. */
function replace(target: string, files: Files): void {
  const staging = fs.mkdtempSync(`${target}.installing-`);
  const [fresh, old] = [join(staging, "new"), join(staging, "old")];
  try {
    writeFiles(fresh, files);
    if (fs.existsSync(target)) fs.renameSync(target, old);
    fs.renameSync(fresh, target);
  } finally {
    if (fs.existsSync(old) && !fs.existsSync(target)) fs.renameSync(old, target);
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

/** The module's folder within a Foundry user data folder. It throws if that is no place to write the module. */
export function moduleFolderIn(userData: string, id: string): string {
  const target = join(findModules(resolve(userData)), id);
  const objection = objectionTo(target, id);
  if (objection) throw new Error(`${target} ${objection}, so it was left alone. Move it away and try again.`);
  return target;
}

function copyModule(userData: string, id: string, write: (target: string, files: Files) => void): string {
  const target = moduleFolderIn(userData, id);
  const files = moduleFiles();
  try {
    write(target, files);
  } catch (cause) {
    throw new Error(`Cannot write ${target}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
  return target;
}

/** Copies the module into a Foundry user data folder in place of any earlier copy, and returns its folder there. */
export const install = (userData: string, id: string): string => copyModule(userData, id, replace);

/** Like `install`, but writes only the module's own files, and deletes nothing. */
export const update = (userData: string, id: string): string => copyModule(userData, id, writeFiles);
