import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const SERVER = new URL("../../dist/practice-table/index.js", import.meta.url);
if (!existsSync(SERVER)) throw new Error("The practice table is not built. Run `npm run build` first.");

// Through `require`, so that the test runner does not transform the bundle.
export const { ENCOUNTERS, PROJECT_ROOT, WITHOUT_GAME, World, gamePath, idOf, readManifest, startTable } =
  createRequire(import.meta.url)(fileURLToPath(SERVER));

export const DEFAULT_GENERATION = Number(process.env.FOUNDRY_GENERATION || 13);

/** A copy of a ready encounter, for a test to change. It has the generic buttons unless it is asked for `withGame`. */
export function readyEncounter(id, { withGame = false } = {}) {
  const encounter = [...(withGame ? [] : WITHOUT_GAME), ...ENCOUNTERS].find((candidate) => candidate.id === id);
  if (!encounter) throw new Error(`There is no ready encounter "${id}".`);
  return structuredClone(encounter);
}

export const toEncounter = (encounter) => (typeof encounter === "string" ? readyEncounter(encounter) : encounter);

/** The blank world with a tracker that the GM has filled by hand, in which three have yet to roll. */
export function blankWithTracker() {
  const { combats } = readyEncounter("lines");
  const ids = readyEncounter("blank").scenes[0].tokens.map(({ _id }) => _id);
  const unrolled = ["Oswin", "Goblin 7", "Goblin 8"].map((name) => idOf(`t${name}`));
  combats[0].combatants = combats[0].combatants
    .filter(({ tokenId }) => ids.includes(tokenId))
    .map((row) => (unrolled.includes(row.tokenId) ? { ...row, initiative: null } : row));
  return { ...readyEncounter("blank"), combats };
}
