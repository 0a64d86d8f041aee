import { idsOf, type Battle } from "../../src/engine/battle";
import type { Encounter } from "../practice-table/encounters/encounter";
import type { Operation } from "../practice-table/shared/protocol";
import { battleOf, play, SCENARIOS, type Scenario } from "./battles";
import { SIZE } from "./engine";
import { atMost, format, type Cell, type Row } from "./report";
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

const CLICKS = 12;
const PHASES = 4;
const MAX_PHASE_BYTES = 40_000;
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

async function phaseWrite(scenario: Scenario): Promise<Cell> {
  const table = await openTable(worldOf(scenario, battleOf(scenario, SIZE, { turnOrder: "sides" })));
  const gm = await table.join("Gamemaster");
  const sizes: number[] = [];
  while (sizes.length < PHASES)
    sizes.push(Buffer.byteLength(JSON.stringify(await savesOf(table, gm, { type: "endPhase" }))));
  closeTable(table);
  return atMost(MAX_PHASE_BYTES, Math.max(...sizes), " B");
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

async function measure(scenario: Scenario): Promise<Record<"saves" | "messages" | "tokens" | "slip", Cell>> {
  const battle = battleOf(scenario, SIZE);
  const table = await openTable(worldOf(scenario, battle));
  const [gm, player] = [await table.join("Gamemaster"), await table.join("Alice")];

  async function slip(): Promise<Cell> {
    // The clicks have taken some of the first units to the front.
    const front = battle.units.filter(
      ({ side, at }, index) => side === "enemies" && (at === "front" || index < CLICKS),
    );
    const saves = await savesOf(table, gm, { type: "setDown", units: idsOf(front), down: true });
    const moved = saves.flatMap(({ kind, entries }) => (kind === "Token" ? entries : [])).length;
    if (moved === 0) throw new Error("The benchmark's side did not slip.");
    return atMost(1, countOf(saves, "Token"), "", `${moved} tokens`);
  }

  const clicks: Operation[][] = [];
  const commands = play(scenario, battle);
  while (clicks.length < CLICKS) clicks.push(await savesOf(table, player, commands.next().value));
  const most = (kind: string): Cell => atMost(1, Math.max(...clicks.map((saves) => countOf(saves, kind))));
  const cells = { saves: most("Combat"), messages: most("ChatMessage"), tokens: most("Token") };
  const slipped = scenario.rules === "lines" ? await slip() : { text: "no slips" };
  closeTable(table);
  return { ...cells, slip: slipped };
}

export async function saveRows(): Promise<Row[]> {
  const measured: Awaited<ReturnType<typeof measure>>[] = [];
  for (const scenario of SCENARIOS) measured.push(await measure(scenario));
  const phases: Cell[] = [];
  for (const scenario of SCENARIOS) phases.push(await phaseWrite(scenario));
  return [
    { figure: "Largest write for a change of phase", target: `≤ ${format(MAX_PHASE_BYTES)} B`, cells: phases },
    { figure: "Saves of the battle for a click", target: "1", cells: measured.map(({ saves }) => saves) },
    { figure: "Chat messages for a click", target: "≤ 1", cells: measured.map(({ messages }) => messages) },
    { figure: "Token updates for a click", target: "≤ 1", cells: measured.map(({ tokens }) => tokens) },
    { figure: "Token updates for a slip", target: "1", cells: measured.map(({ slip }) => slip) },
  ];
}
