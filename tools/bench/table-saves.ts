import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Encounter } from "../practice-table/encounters/encounter";
import { USERS } from "../practice-table/encounters/goblin-ambush";
import type { Table } from "../practice-table/server/table";
import type { World } from "../practice-table/server/world";
import type { ServerMessage } from "../practice-table/shared/protocol";
import { sourcesIn } from "../practice-table/shared/schema";
import { SCENARIOS } from "./battles";
import { irregularBattle } from "./irregular-battles";
import { longFight, savesOf } from "./long-fight";
import { atMost, format, type Row } from "./report";
import { medians, race, type Trial } from "./timing";
import { loadDriver, MODULE_ID, worldOf } from "./world";

const LOG_LENGTHS = [1000, 10_000];
/** In a larger battle the units' share of a save would hide the log's. */
const UNITS = 15;
const SAVES_A_ROUND = 20;
const MAX_RATIO = 3;

/** The world has a chat card for every third entry, as after a real evening. */
function worldWithLog(entries: number): Encounter {
  const battle = irregularBattle(SCENARIOS[0], UNITS);
  const card = { author: USERS[0]?._id, content: "<p>A card.</p>".repeat(30) };
  const messages = Array.from({ length: entries / 3 }, () => card);
  return { ...worldOf(SCENARIOS[0], battle, longFight(battle, entries)), ...{ messages }, id: `log-${entries}` };
}

/** Sends the server the updates that the GM's tab would, as the fight goes on. */
function savesIn(world: World): Trial {
  const [combat] = sourcesIn(world.documents, "Combat");
  const saves = savesOf(Object(combat?.flags)[MODULE_ID]);
  const connection = world.connect("Gamemaster", (text) => {
    const message: ServerMessage = JSON.parse(text);
    if (message.type === "failure") throw new Error(message.reason);
  });
  return () =>
    Array.from({ length: SAVES_A_ROUND }, (_, request) => {
      const entries = [{ _id: combat?._id, flags: { [MODULE_ID]: saves.next().value } }];
      const operation = { action: "update", kind: "Combat", parentUuid: null, entries, options: {} };
      const text = JSON.stringify({ type: "operation", request, operation });
      return () => connection.receive(text);
    });
}

export async function tableSaveRows(): Promise<Row[]> {
  const { startTable } = await loadDriver<{ startTable(options: object): Promise<Table> }>("tests/support/table.mjs");
  const data = mkdtempSync(join(tmpdir(), "battle-zones-bench-"));
  const table = await startTable({ data, encounters: LOG_LENGTHS.map(worldWithLog) });
  try {
    const rounds = race([...table.worlds.values()].map(savesIn), 0);
    const [short = NaN, long = NaN] = medians(rounds).map((microseconds) => microseconds / 1000);
    const figure = "A save of the practice table, with 10,000 log entries against 1,000";
    const cells = [atMost(MAX_RATIO, long / short, "×", `${format(long)} against ${format(short)} ms`)];
    return [{ table: "long", figure, target: `≤ ${MAX_RATIO}×`, cells }];
  } finally {
    await table.close();
    rmSync(data, { recursive: true });
  }
}
