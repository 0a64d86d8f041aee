import type { Battle } from "../../src/engine/battle";
import type { Encounter } from "../practice-table/encounters/encounter";
import type { Operation } from "../practice-table/shared/protocol";
import type { Scenario } from "./battles";
import { atMost, type Cell } from "./report";
import { loadDriver, submitScript, worldOf } from "./world";

interface Client {
  evaluate(script: string): Promise<unknown>;
}

interface HeadlessTable {
  readonly saves: Operation[];
  readonly errors: string[];
  join(name: string): Promise<Client>;
  advance(milliseconds: number): Promise<void>;
  close(): void;
}

/** Longer than any of the module's delays, on the virtual clock. */
const QUIET_TIME = 5000;

const countOf = (saves: readonly Operation[], kind: string): number =>
  saves.filter((save) => save.kind === kind).length;

async function openTable(encounter: Encounter): Promise<HeadlessTable> {
  const { startHeadless } = await loadDriver<{ startHeadless(options: object): HeadlessTable }>(
    "tests/support/headless.mjs",
  );
  return startHeadless({ encounter });
}

function closeTable(table: HeadlessTable): void {
  table.close();
  if (table.errors.length > 0) throw new Error(table.errors.join("\n"));
}

async function savesOf(table: HeadlessTable, client: Client, command: unknown): Promise<Operation[]> {
  await table.advance(QUIET_TIME);
  table.saves.length = 0;
  await client.evaluate(`() => ${submitScript(command)}`);
  await table.advance(QUIET_TIME);
  return [...table.saves];
}

export async function savesOfOrder(scenario: Scenario, battle: Battle, command: unknown): Promise<Cell> {
  const world = worldOf(scenario, battle);
  // With no owner, nobody has to be asked whether to counterattack.
  const table = await openTable({ ...world, actors: world.actors?.map((actor) => ({ ...actor, ownership: {} })) });
  const saves = await savesOf(table, await table.join("Gamemaster"), command);
  closeTable(table);
  // The other writes to the combat step its tracker, and note who has been given a skull.
  const ofBattle = saves.filter(
    ({ kind, entries }) => kind === "Combat" && JSON.stringify(entries).includes('"head":'),
  );
  return atMost(1, ofBattle.length, "", `of ${countOf(saves, "Combat")} writes to the combat`);
}
