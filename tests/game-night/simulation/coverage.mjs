import { strikesIn } from "./books.mjs";
import { TURN_ORDERS } from "./plans.mjs";

const has =
  (...types) =>
  ({ events }) =>
    events.some(({ type }) => types.includes(type));
const sends =
  (...types) =>
  ({ command }) =>
    types.includes(command?.type);
const ordersOf = ({ command }) => (command?.type === "giveOrders" ? command.orders : []);
const changedHp = ({ events }) => has("hpLost", "hpGained", "hit")({ events });
const retractsHp = (type) => (entry) => has(type)(entry) && changedHp(entry.quoted ?? { events: [] });

/** Each figure counts the log entries that pass its test. */
const PLAYED = {
  "single orders": (entry) => ordersOf(entry).some(({ standing }) => !standing),
  "standing orders": (entry) => ordersOf(entry).some(({ standing }) => standing),
  "attacks under orders": (entry) =>
    sends("giveOrders", "followOrders")(entry) && has("attacked", "hit", "missed")(entry),
  "changes of terrain": sends("setTerrain", "setCover", "setBlocked"),
  "hazards met": has("hazard"),
  "take-offs and landings": has("tookOff", "landed"),
  conditions: has("incapacitated", "immobilized", "moveChanged", "attackChanged", "defenseChanged"),
  "units hidden": has("concealed"),
  "units revealed": has("revealed"),
  "steps of hidden units": ({ command, hidden }) => hidden.includes(command?.unit),
  "self-seatings": (entry) => !entry.command && has("seated")(entry),
  attacks: has("attacked", "partingAttack", "hit", "missed"),
  "ordered rolls": (entry) => strikesIn(entry).length > 0,
  "waiting hits applied": sends("applyHits"),
  "changes of HP": changedHp,
  "undos of HP": retractsHp("undone"),
  "redos of HP": retractsHp("redone"),
};

/** The Ground Grid has no such rules, no buttons on its cards, no game system's rolls, and no slips to notify players of. */
const NOT_ON_THE_GROUND = [
  "notifications searched",
  "hazards met",
  "take-offs and landings",
  "self-seatings",
  "ordered rolls",
  "waiting hits applied",
  "item rolls",
  "clicks on chat cards",
];

const REQUIRED = [
  ...TURN_ORDERS.map((name) => `rounds by ${name}`),
  ...Object.keys(PLAYED),
  "item rolls",
  "ok by button",
  "clicks in the panel",
  "clicks on chat cards",
  ...["windows", "chat", "notifications", "API answers"].map((where) => `${where} searched`),
  "fights of 200 units and 30 tabs",
];

export function playedFigures(log, rolls) {
  const counts = Object.entries(PLAYED).map(([name, test]) => [name, log.filter(test).length]);
  return { ...Object.fromEntries(counts), "item rolls": rolls.length };
}

/** What a long night has failed to play. */
export const unplayed = (rules, figures) =>
  REQUIRED.filter((name) => !figures[name] && !(rules === "ground" && NOT_ON_THE_GROUND.includes(name)));
