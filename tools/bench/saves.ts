import { idsOf } from "../../src/engine/battle";
import type { Operation } from "../practice-table/shared/protocol";
import { battleOf, play, SCENARIOS, type Scenario } from "./battles";
import { SIZE } from "./engine";
import { atMost, type Cell, type Row } from "./report";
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
/** Longer than any of the module's delays, on the virtual clock. */
const QUIET_TIME = 5000;

const countOf = (saves: readonly Operation[], kind: string): number =>
  saves.filter((save) => save.kind === kind).length;

async function measure(scenario: Scenario): Promise<Record<"saves" | "messages" | "tokens" | "slip", Cell>> {
  const { startHeadless } = await loadDriver<{ startHeadless(options: object): HeadlessTable }>(
    "tests/support/headless.mjs",
  );
  const battle = battleOf(scenario, SIZE);
  const table = startHeadless({ encounter: worldOf(scenario, battle) });
  const [gm, player] = [await table.join("Gamemaster"), await table.join("Alice")];

  async function savesOf(client: Client, command: unknown): Promise<Operation[]> {
    await table.advance(QUIET_TIME);
    table.saves.length = 0;
    await client.evaluate(`() => ${submitScript(command)}`);
    await table.advance(QUIET_TIME);
    return [...table.saves];
  }

  async function slip(): Promise<Cell> {
    // The clicks have taken some of the first units to the front.
    const front = battle.units.filter(
      ({ side, at }, index) => side === "enemies" && (at === "front" || index < CLICKS),
    );
    const saves = await savesOf(gm, { type: "setDown", units: idsOf(front), down: true });
    const moved = saves.flatMap(({ kind, entries }) => (kind === "Token" ? entries : [])).length;
    if (moved === 0) throw new Error("The benchmark's side did not slip.");
    return atMost(1, countOf(saves, "Token"), "", `${moved} tokens`);
  }

  const clicks: Operation[][] = [];
  const commands = play(scenario, battle);
  while (clicks.length < CLICKS) clicks.push(await savesOf(player, commands.next().value));
  const most = (kind: string): Cell => atMost(1, Math.max(...clicks.map((saves) => countOf(saves, kind))));
  const cells = { saves: most("Combat"), messages: most("ChatMessage"), tokens: most("Token") };
  const slipped = scenario.rules === "lines" ? await slip() : { text: "no slips" };
  table.close();
  if (table.errors.length > 0) throw new Error(table.errors.join("\n"));
  return { ...cells, slip: slipped };
}

export async function saveRows(): Promise<Row[]> {
  const measured: Awaited<ReturnType<typeof measure>>[] = [];
  for (const scenario of SCENARIOS) measured.push(await measure(scenario));
  return [
    { figure: "Saves of the battle for a click", target: "1", cells: measured.map(({ saves }) => saves) },
    { figure: "Chat messages for a click", target: "≤ 1", cells: measured.map(({ messages }) => messages) },
    { figure: "Token updates for a click", target: "≤ 1", cells: measured.map(({ tokens }) => tokens) },
    { figure: "Token updates for a slip", target: "1", cells: measured.map(({ slip }) => slip) },
  ];
}
