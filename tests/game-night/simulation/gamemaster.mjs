import { SCENE } from "./crowd.mjs";
import { FULL_HP } from "./stage.mjs";
import { engine } from "./witness.mjs";

// What the GM does between the units' own commands.

const isPresent = ({ status }) => status !== "gone";
const anyUnit = ({ pick, witness }, test = isPresent) =>
  pick(witness.battle.units.filter(test)) ?? pick(witness.battle.units);
const anyPlace = (fight) => anyUnit(fight, ({ at }) => at !== null);
const tokenIn = (fight, { id }) => fight.anyGm().client.game.scenes.get(SCENE).tokens.get(id);
const onGround = ({ witness }) => witness.battle.rules === "ground";

function giveOrders(fight) {
  const { random, pick, witness, owners } = fight;
  const awaited = engine.summarize(witness.battle).awaiting;
  const isOrdered = ({ id }) => random() < (awaited.includes(id) ? 0.5 : owners.get(id) ? 0.03 : 0.2);
  const units = [anyUnit(fight), ...witness.battle.units.filter(isOrdered).slice(0, 8)].map(({ id }) => id);
  const stance = pick(["advance", "advance", "advance", "hold", "fallBack"]);
  const target = random() < 0.2 ? anyUnit(fight).id : undefined;
  return { type: "giveOrders", orders: [{ units: [...new Set(units)], stance, target, standing: random() < 0.35 }] };
}

function changeTerrain(fight) {
  const { at, side } = anyPlace(fight);
  const often = () => fight.random() < 0.5;
  if (at === null) return undefined;
  if (!onGround(fight)) {
    const traits = {
      cover: often(),
      dark: fight.random() < 0.2,
      difficult: often(),
      hazard: often() ? "1d4 fire" : "",
    };
    return { type: "setTerrain", at, ...(fight.witness.battle.rules === "lines" && { side }), ...traits };
  }
  return often()
    ? { type: "setCover", squares: [at], cover: true }
    : { type: "setBlocked", squares: [[at[0], at[1] + 1]], blocked: fight.random() < 0.7 };
}

function changeCondition(fight) {
  const { random, pick } = fight;
  const isHindered = (unit) => unit.incapacitated || unit.immobile;
  const unit = anyUnit(fight, random() < 0.5 ? isHindered : isPresent);
  if (random() < 0.5) return tokenIn(fight, unit).actor.toggleStatusEffect(pick(["stun", "restrain", "poison"]));
  if (!onGround(fight))
    return { type: "setCondition", units: [unit.id], incapacitated: random() < 0.3, immobile: random() < 0.3 };
  const effect = {
    type: "buff",
    targets: [unit.id],
    stat: pick(["move", "attack", "defense"]),
    amount: pick([-1, 1]),
    rounds: 1,
  };
  return { type: "special", unit: anyUnit(fight, ({ acting }) => acting).id, dc: 0, effect, override: true };
}

function changeHiding(fight) {
  const unit = anyUnit(fight, fight.random() < 0.4 ? ({ hidden }) => hidden : isPresent);
  const hidden = !unit.hidden;
  return fight.random() < 0.5
    ? { type: "setHidden", units: [unit.id], hidden }
    : tokenIn(fight, unit).update({ hidden });
}

function changeHeight(fight) {
  const unit = anyUnit(fight, ({ flies }) => flies);
  return fight.random() < 0.5 && !onGround(fight)
    ? { type: "setFlight", units: [unit.id], aloft: !unit.aloft }
    : tokenIn(fight, unit).update({ elevation: unit.aloft ? 0 : 15 });
}

function changeHp(fight) {
  const unit = anyUnit(fight, fight.random() < 0.6 ? ({ status }) => status === "down" : isPresent);
  if (onGround(fight)) return { type: "correct", unit: unit.id, hp: 1 + Math.floor(fight.random() * 2) };
  return tokenIn(fight, unit).actor.update({ "system.attributes.hp.value": Math.ceil(fight.random() * FULL_HP) });
}

/** Seating a crowd one by one would be the whole fight, and units strewn over the Ground Grid would seldom meet. */
function seatTheRest({ witness: { battle }, pick, random }) {
  const isWanted = battle.units.length > 40 || (battle.rules === "ground" && random() < 0.3);
  if (battle.round > 0 || !isWanted) return undefined;
  if (battle.units.some(({ approved }) => approved === false)) return { type: "approve" };
  const side = Math.ceil(Math.sqrt(battle.units.length));
  const squareOf = (index) => [index % side, Math.floor(index / side)];
  const placeOf = (index) => (battle.rules === "ground" ? squareOf(index) : pick(["front", "rear"]));
  const places = battle.units.map(({ id, at }, index) => ({ unit: id, at: at ?? placeOf(index) }));
  return battle.rules === "gridless" ? undefined : { type: "deploy", places };
}

/** Chance alone would seldom undo and redo a change of HP before the next command. */
function retract({ witness: { latest }, random }) {
  const isAfter = (...types) => latest.some(({ type }) => types.includes(type));
  if (isAfter("undone")) return { type: "redo" };
  return isAfter("hpLost", "hpGained", "hit") && random() < 0.3 ? { type: "undo" } : undefined;
}

const when = (test, command) => (fight) => (test(fight.witness.battle) ? command : undefined);

/** Each is `[the feature that it needs, chance per command, deed]`. A deed gives a command, an edit's promise or nothing. */
const DEEDS = [
  [undefined, 0.5, seatTheRest],
  [undefined, 0.6, retract],
  [undefined, 0.03, changeHp],
  [undefined, 0.02, when(({ options, round }) => round > 0 && options.turnOrder === "free", { type: "nextRound" })],
  [undefined, 0.01, when(({ options, round }) => round > 0 && options.turnOrder === "sides", { type: "endPhase" })],
  ["orders", 0.035, giveOrders],
  ["orders", 0.02, when(({ orders }) => orders, { type: "followOrders" })],
  ["orders", 0.02, when(({ orders }) => orders, { type: "cancelOrders" })],
  ["orders", 0.06, when(({ hits }) => hits, { type: "applyHits" })],
  ["terrain", 0.03, changeTerrain],
  ["flyers", 0.02, changeHeight],
  ["conditions", 0.03, changeCondition],
  ["hiding", 0.04, changeHiding],
];

/** Now and then, a command of the GM's. An edit in Foundry itself is made on the way. */
export function gmCommand(fight) {
  for (const [feature, chance, act] of DEEDS) {
    const deed = (!feature || fight.has(feature)) && fight.random() < chance ? act(fight) : undefined;
    if (deed?.type) return deed;
    // The save can be one that fails.
    deed?.catch(() => undefined);
  }
  return undefined;
}
