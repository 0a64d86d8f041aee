import { accept } from "../../src/authority/accept";
import { firstRecords, openLedger } from "../../src/authority/ledger";
import { idsOf } from "../../src/engine/battle";
import { actingUnits } from "../../src/engine/turns";
import { estimateOdds } from "../../src/public-engine";
import { seededDie } from "../../src/rules/odds";
import { battleOf, SCENARIOS, sound } from "./battles";
import { SIZE } from "./engine";
import { mirrorBattle, MIXED, winRate, type Match } from "./mirror-match";
import { atMost, format, type Row } from "./report";
import { savesOfOrder } from "./saves";
import { medians, race } from "./timing";
import { GAMEMASTER } from "./view-model";

const FIGHTS_PER_MATCH = 40;
const LEAST_WINS = 85;
const RUNS = 200;
const MAX_PHASE_TIME = 1000;
const MAX_ODDS_TIME = 5000;

const USUAL_MATCH: Match = { types: MIXED, width: 16, height: 12, turnOrder: "initiative" };
const MATCHES: readonly Match[] = [
  USUAL_MATCH,
  { ...USUAL_MATCH, turnOrder: "sides" },
  { ...USUAL_MATCH, width: 10, height: 10 },
  { ...USUAL_MATCH, width: 24, height: 16 },
  { ...USUAL_MATCH, width: 24, height: 16, turnOrder: "sides" },
];

function winsRow(): Row {
  const rates = MATCHES.map((match) => 100 * winRate(match, FIGHTS_PER_MATCH));
  const mean = rates.reduce((sum, rate) => sum + rate) / rates.length;
  const text = `${format(mean)}% (least ${format(Math.min(...rates))}%)`;
  return { figure: "Mirror matches won", target: `≥ ${LEAST_WINS}%`, cells: [{ text, missed: mean < LEAST_WINS }] };
}

function oddsRow(): Row {
  const start = performance.now();
  sound(estimateOdds(mirrorBattle(USUAL_MATCH), { runs: RUNS, seed: 1 }));
  const cells = [atMost(MAX_ODDS_TIME, performance.now() - start, " ms")];
  return { figure: `${RUNS} simulated fights of 16 units`, target: `≤ ${format(MAX_ODDS_TIME)} ms`, cells };
}

async function phaseRows(): Promise<Row[]> {
  const scenario = SCENARIOS[2];
  const battle = battleOf(scenario, SIZE, { turnOrder: "sides" });
  const command = { type: "giveOrders", orders: [{ units: idsOf(actingUnits(battle)) }] };
  const [time = NaN] = medians(
    race([
      () => {
        const { ledger } = sound(openLedger(firstRecords(battle)));
        const carryOut = (): unknown => {
          const accepted = sound(accept(ledger, { id: "order", sender: GAMEMASTER, command }, "block"));
          const save = sound(accepted.complete(Array.from({ length: accepted.dice }, seededDie(1))));
          if (save.battle.orders) throw new Error("The benchmark's orders were not all carried out.");
          return save;
        };
        return [carryOut];
      },
    ]),
  );
  return [
    {
      figure: "Planning and applying a phase of 100 among 200",
      target: `≤ ${format(MAX_PHASE_TIME)} ms`,
      cells: [atMost(MAX_PHASE_TIME, time / 1000, " ms")],
    },
    {
      figure: "Saves of the battle for that phase",
      target: "1",
      cells: [await savesOfOrder(scenario, battle, command)],
    },
  ];
}

export const orderRows = async (): Promise<Row[]> => [winsRow(), ...(await phaseRows()), oddsRow()];
