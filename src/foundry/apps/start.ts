import { replacedBy } from "../../authority/opening";
import type { Problem } from "../../engine/result";
import { needsInitiative } from "../../presentation/rules-view";
import { optionsInForce } from "../../presentation/scene-setup";
import { defineStartScreen, type Candidate, type Opening } from "../../screens/start";
import { defaultOptions } from "../combat/plugins";
import { asFlags, logWarning, recordsOf } from "../core/module";
import { saveRecords } from "../scene/layouts";
import { contextOf } from "../scene/setup";
import { isAlly } from "../sync/host-view";
import { giveTokens, waitingRows } from "../sync/made-tokens";
import { openingBattle } from "../sync/pull-from-host";
import type { Client } from "../ui/client";
import { callOff, type Before } from "./call-off";
import { addCreatures, watchCreatures } from "./creatures";

// Foundry's part of Start a fight.

const NOT_BEGUN: Problem = { code: "notBegun" };

/** The combat that the GM has prepared for the scene, the tracker's for choice. It need not be linked to the scene. */
function combatFor({ combats }: Client, scene: Scene): Combat.Stored | undefined {
  const isHere = (combat: Combat.Stored): boolean =>
    combat.scene ? combat.scene === scene : combat.turns.every(({ sceneId }) => !sceneId || sceneId === scene.id);
  const free = game.combats.filter((combat) => isHere(combat) && !combats.runnerOf(combat).store.savedSceneId);
  return free.find((combat) => combat === game.combat) ?? free[0];
}

function candidatesOn(client: Client, scene: Scene): Candidate[] {
  const combat = combatFor(client, scene);
  const waiting = combat ? [...waitingRows(combat, scene)] : [];
  const listed = new Set([...(combat?.turns ?? []).map(({ tokenId }) => tokenId), ...waiting.map(([id]) => id)]);
  const tokenless = waiting.flatMap(([id, { name = "", hidden, actor }]) => {
    if (!actor || scene.tokens.has(id)) return [];
    const isAllied = isAlly({ disposition: actor.prototypeToken.disposition, actor });
    return { id, name, isAlly: isAllied, isHidden: hidden, isListed: true, isBystander: false };
  });
  const { rules } = contextOf(scene).setup;
  const placed = scene.tokens.map((token) => {
    const { actor, disposition } = token;
    const takesSides = !!actor?.hasPlayerOwner || disposition === CONST.TOKEN_DISPOSITIONS.HOSTILE;
    const isDead = actor?.statuses.has(CONFIG.specialStatusEffects.DEFEATED);
    const isSlain = !actor?.hasPlayerOwner && client.plugins.first(rules, (plugin) => plugin.isSpent?.(token));
    return {
      id: token.id ?? "",
      name: token.name,
      isAlly: isAlly(token),
      isHidden: token.hidden,
      isListed: listed.has(token.id),
      isBystander: !actor || !takesSides || !!isDead || !!isSlain,
    };
  });
  return [...placed, ...tokenless];
}

async function fillTracker(combat: Combat.Stored, scene: Scene, wanted: readonly string[]): Promise<void> {
  const placed = combat.turns.flatMap((row) => (row.token?.id ? [[row.token.id, row] as const] : []));
  const listed = [...placed, ...waitingRows(combat, scene)];
  const dropped = listed.flatMap(([id, row]) => (wanted.includes(id) ? [] : (row.id ?? [])));
  const added = wanted.filter((id) => !listed.some(([own]) => own === id)).flatMap((id) => scene.tokens.get(id) ?? []);
  const rows = added.map(({ id, actorId, hidden }) => ({ tokenId: id, sceneId: scene.id, actorId, hidden }));
  if (dropped.length > 0) await combat.deleteEmbeddedDocuments("Combatant", dropped);
  if (rows.length > 0) await combat.createEmbeddedDocuments("Combatant", rows);
}

/** Any write can be vetoed without a word, so each is checked by its outcome. */
async function play(
  client: Client,
  scene: Scene,
  combat: Combat.Stored,
  opening: Opening,
): Promise<Problem | undefined> {
  await fillTracker(combat, scene, opening.tokens);
  const problem = await addCreatures(combat, opening.creatures);
  if (problem) return problem;
  const fighters = candidatesOn(client, scene).filter(({ isListed }) => isListed);
  const surprised = fighters.filter((each) => opening.surprised.includes(each.isAlly ? "allies" : "enemies"));
  await combat.update(asFlags({ surprised: surprised.map(({ id }) => id).join() }));
  await saveRecords(scene, opening.changes);
  const field = contextOf(scene);
  await giveTokens(combat, field);
  if (waitingRows(combat, scene).size > 0) return NOT_BEGUN;
  if (!field.setup.enabled || !combat.turns.some(({ token }) => token)) return NOT_BEGUN;
  const trial = openingBattle(client.plugins, combat, field);
  if (!trial.ok) return trial.error;
  // The option is pf2e's. If the game system cannot roll, the fight begins anyway and the panel offers to roll the rest.
  const quietly: object = { skipDialog: true };
  if (needsInitiative(optionsInForce(field.setup, defaultOptions(client.plugins, field.setup))))
    await combat.rollAll(quietly).catch(logWarning);
  if (!combat.active) await combat.activate();
  if (!combat.started) await combat.startCombat();
  return combat.started ? undefined : NOT_BEGUN;
}

async function begin(client: Client, scene: Scene, opening: Opening): Promise<Problem | undefined> {
  if (client.combats.runnersOn(scene).length > 0) return { code: "fightRunning" };
  const prepared = combatFor(client, scene);
  const combat = prepared ?? (await Combat.create({ scene: scene.id, active: true }).catch(logWarning));
  if (!combat) return NOT_BEGUN;
  const rows = combat.combatants.map((row) => row.toObject());
  const tracker = prepared && { round: combat.round, turn: combat.turn ?? null, rows };
  const before: Before = { scene: replacedBy(recordsOf(scene), opening.changes), tracker };
  const problem = await combat
    .update(asFlags({ opening: JSON.stringify(before) }))
    .then(() => play(client, scene, combat, opening))
    .catch((error: unknown) => {
      logWarning(error);
      return NOT_BEGUN;
    });
  if (problem) await callOff(client, scene, combat, before);
  return problem;
}

export function registerStart(client: Client): void {
  defineStartScreen({
    candidates: (id) => [game.scenes.get(id) ?? []].flat().flatMap((scene) => candidatesOn(client, scene)),
    begin({ scene: { id } }, opening) {
      const scene = game.scenes.get(id);
      return scene ? client.saves.add(() => begin(client, scene, opening)) : NOT_BEGUN;
    },
  });
  client.plugins.add({ onRender: (element) => watchCreatures(client, element) });
  // The window follows the tokens and the selection, also on a scene that is not enabled.
  for (const hook of ["controlToken", "createToken", "updateToken", "deleteToken"] as const)
    Hooks.on(hook, () => void (client.combats.runnerInView() ?? client.refresh()));
}
