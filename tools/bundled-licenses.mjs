import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

function licenseIn(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!file) throw new Error(`${name} is bundled, but has no licence file.`);
  return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

/** Writes the licences of the libraries in a bundle beside it, since minifying strips them. */
export const bundledLicenses = {
  name: "bundled-licenses",
  generateBundle() {
    const folders = [...this.getModuleIds()].flatMap(
      (id) => /^[^\0]*node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/.exec(id)?.[0] ?? [],
    );
    const source = [...new Set(folders)].sort().map(licenseIn).join("\n\n");
    this.emitFile({ type: "asset", fileName: "bundled-licenses.txt", source });
  },
};
