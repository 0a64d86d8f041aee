import { isDeepStrictEqual } from "node:util";
import { AREAS, SCENE } from "./crowd.mjs";
import { battleIn, engine } from "./witness.mjs";

export function storedLog({ documents }) {
  const records = documents.combats[0].flags["battle-zones"];
  const { logged } = JSON.parse(records.head);
  return Array.from({ length: logged }, (_, number) => JSON.parse(records[`log_${number}`] || "{}"));
}

/** Each click has a tag, and its orders have ids. It must be in the server's log once for each "ok", and at most once more for each silence. */
export function miscounted(log, tagsById, answersByTag) {
  const counts = new Map();
  for (const tag of log.map(({ id }) => tagsById.get(id))) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return [...answersByTag].flatMap(([tag, answers]) => {
    const count = counts.get(tag) ?? 0;
    const least = answers.filter((answer) => answer === "ok").length;
    const most = least + answers.filter((answer) => answer === "unconfirmed" || answer === "tab closed").length;
    return count < least || count > most
      ? [`Command ${tag} was answered "${answers}" and applied ${count} times.`]
      : [];
  });
}

/** A button's order has no answer to compare with, but it too counts once. */
export function repeated(log) {
  const first = new Map(log.map(({ id, number }) => [id, number]).reverse());
  return log.flatMap(({ id, number }) =>
    first.get(id) === number ? [] : `Entry ${number} repeats entry ${first.get(id)}.`,
  );
}

function unveiled({ game }, { units }) {
  const { tokens } = game.scenes.get(SCENE);
  const isShown = (id) => !tokens.get(id).hidden || game.combat.turns.some((row) => row.tokenId === id && !row.hidden);
  return units.filter(({ id, hidden }) => hidden && isShown(id));
}

function misplaced(client, { rules, units }) {
  return units.filter((unit) => {
    if (unit.at === null) return false;
    const { x, y } = client.game.scenes.get(SCENE).tokens.get(unit.id)._source;
    const area = AREAS[rules](unit);
    return (
      area && !(x + 50 >= area.x && x + 50 <= area.x + area.width && y + 50 >= area.y && y + 50 <= area.y + area.height)
    );
  });
}

/** A player's macro gets a battle without the GM's part and others' hidden units, so theirs is compared through the engine. */
function hasBattle(client, battle) {
  if (client.game.user.isGM) return isDeepStrictEqual(battleIn(client), battle);
  const { tokens } = client.game.scenes.get(SCENE);
  const secrets = battle.units.filter(({ id, hidden }) => hidden && !tokens.get(id).isOwner).map(({ id }) => id);
  const { units, awaiting, ...rest } = JSON.parse(JSON.stringify(engine.summarize(battle)));
  const known = Object.fromEntries(Object.entries(units).filter(([id]) => !secrets.includes(id)));
  const wanted = { ...rest, units: known, awaiting: awaiting.filter((id) => !secrets.includes(id)) };
  return isDeepStrictEqual(JSON.parse(JSON.stringify(engine.summarize(battleIn(client)))), wanted);
}

export function disagreements(clients, battle) {
  const acting = battle.units.filter((unit) => unit.acting).map(({ id }) => id);
  return clients.flatMap((client) => {
    const { round, combatant } = client.game.combat;
    const isOnTurn = acting.length === 0 || (round === battle.round && acting.includes(combatant.tokenId));
    return [
      ...(hasBattle(client, battle) ? [] : [`${client.name} has another battle.`]),
      ...(isOnTurn ? [] : [`${client.name}'s tracker is on another turn.`]),
      ...misplaced(client, battle).map(({ name }) => `${client.name} sees ${name} in the wrong place.`),
      ...unveiled(client, battle).map(
        ({ name }) => `${client.name} has the hidden ${name} on the map or in the tracker.`,
      ),
    ];
  });
}

/** How often the lease changed hands, and how many saves landed from a tab that had lost it. */
export function leaseFigures(saves) {
  const figures = { "lease claims": 0, "void saves": 0 };
  let term;
  for (const { entries } of saves) {
    const { lease, stamp } = entries[0].flags?.["battle-zones"] ?? {};
    if (lease) ({ term } = JSON.parse(lease));
    if (lease) figures["lease claims"]++;
    if (stamp && JSON.parse(stamp).term !== term) figures["void saves"]++;
  }
  return figures;
}
