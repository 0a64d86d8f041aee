import { pathToFileURL } from "node:url";
import { firstRecords } from "../../src/authority/ledger";
import type { Changes } from "../../src/authority/records";
import type { Battle } from "../../src/engine/battle";
import { idOf, type Encounter } from "../practice-table/encounters/encounter";
import { USERS } from "../practice-table/encounters/goblin-ambush";
import { CELL, edgeFor, type Scenario } from "./battles";

export const MODULE_ID = "battle-zones";

/** The tests' drivers are plain JavaScript, so each caller says what it needs of one. */
export const loadDriver = <Driver>(path: string): Promise<Driver> => import(pathToFileURL(path).href);

/** A practice-table world in which the battle is under way, with a second scene that does not use the module. Alice owns every unit. */
export function worldOf(
  { rules, layout }: Scenario,
  battle: Battle,
  stored: Changes = firstRecords(battle),
): Encounter {
  const [sceneId, actorId, edge] = [idOf("Field"), idOf("Soldier"), edgeFor(battle.units.length) * CELL];
  const setup = JSON.stringify({ format: 1, enabled: true, rules, layouts: { [rules]: layout } });
  const size = { width: edge, height: edge, padding: 0 };
  const tokens = battle.units.map(({ id, name }) => ({ _id: id, name, actorId }));
  const combatants = battle.units.map(({ id, initiative }) => ({ tokenId: id, sceneId, actorId, initiative }));
  const records = { ...stored, scene: JSON.stringify(sceneId) };
  const system = { attributes: { hp: { value: 9, max: 9 } } };
  return {
    id: "bench",
    title: "Benchmark",
    description: "",
    system: { id: "practice", version: "1.0.0" },
    users: USERS,
    actors: [{ _id: actorId, name: "Soldier", system, ownership: { [idOf("Alice")]: 3 } }],
    scenes: [
      { _id: sceneId, name: "Field", active: true, ...size, tokens, flags: { [MODULE_ID]: { setup } } },
      { _id: idOf("Elsewhere"), name: "Elsewhere", ...size },
    ],
    combats: [{ active: true, round: 1, turn: 0, combatants, flags: { [MODULE_ID]: records } }],
  };
}

/** The battle's world, in which each token stands on its unit's square, and no player owns the enemies. */
export function fielded(scenario: Scenario, battle: Battle, stored?: Changes): Encounter {
  const world = worldOf(scenario, battle, stored);
  const [[ally], [field, ...others]] = [world.actors ?? [], world.scenes ?? []];
  const enemy = { ...ally, _id: idOf("Enemy"), ownership: {} };
  const tokens = battle.units.map(({ id, name, side, at }) => {
    const [x = 0, y = 0] = Array.isArray(at) ? at : [];
    const allegiance = side === "allies" ? { actorId: ally?._id, disposition: 1 } : { actorId: enemy._id };
    return { _id: id, name, x: x * CELL, y: y * CELL, ...allegiance };
  });
  return { ...world, actors: [{ ...ally }, enemy], scenes: [{ ...field, tokens }, ...others] };
}

/** A script for a tab: sends a command as a button would, and fails if it is refused. */
export const submitScript = (command: unknown): string =>
  `game.modules.get("${MODULE_ID}").api.submit(${JSON.stringify(command)}).then((answer) => {
    if (!answer.ok) throw new Error(JSON.stringify(answer.error));
  })`;
