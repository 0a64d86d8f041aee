import { replacedBy } from "../../authority/opening";
import { refuse, type Problem } from "../../engine/result";
import { needsInitiative } from "../../presentation/rules-view";
import { optionsInForce } from "../../presentation/scene-setup";
import type { Action } from "../../screens/actions";
import { button, numberField, row, section, textField } from "../../screens/parts";
import { defineScreen, onDemand } from "../../screens/screen";
import { defineStartScreen, startEntries, type Candidate, type Opening } from "../../screens/start";
import { defaultOptions } from "../combat/plugins";
import { isTag } from "../core/dom";
import { asFlags, inBackground, logWarning, recordsOf } from "../core/module";
import { contextOf, saveRecords, sceneAround } from "../scene/setup";
import { isAlly } from "../sync/host-view";
import { giveTokens, waitingRows } from "../sync/made-tokens";
import { openingBattle } from "../sync/pull-from-host";
import type { Client } from "../ui/client";
import { callOff, type Before } from "./call-off";
import { windowFor } from "./screen-window";

// The creatures that the GM adds to Start a fight, from the world's actors and from compendiums.

declare module "../../engine/result" {
  interface Problems {
    creatures: { code: "noCreature" | "oneOfAKind"; name: string } | { code: "notAnActor" };
  }
}

const MAX_COUNT = 50;
const MAX_SUGGESTIONS = 20;

/** A `count` of 0 is a field left empty, which means one. */
type Creature = Opening["creatures"][number];
type Entry = { uuid: string; name: string; label: string };

const actorPacks = (): typeof game.packs.contents =>
  game.packs.filter(({ documentName, visible }) => documentName === "Actor" && visible);

/** The world's actors come first. A compendium's index has little more than the names. */
const catalogue = (): Entry[] => [
  ...game.actors.map(({ uuid, name }) => ({ uuid, name, label: name })),
  ...actorPacks().flatMap(({ index, title }) =>
    index.map(({ uuid, name = "" }) => ({ uuid, name, label: `${name} (${title})` })),
  ),
];

/** The entries whose label holds the text, and the one that it names in full. */
function search(typed: string): { matches: Entry[]; named?: Entry } {
  const text = typed.trim().toLowerCase();
  const matches = catalogue().filter(({ label }) => label.toLowerCase().includes(text));
  return { matches, named: matches.find(({ name, label }) => [name, label].some((is) => is.toLowerCase() === text)) };
}

// There is always an empty row to type in, and no Add button, so that Begin cannot miss what was typed.
defineScreen({ name: "host.start", scope: "scene", draft: startEntries }, ({ t }, { creatures = [] }, { redraft }) => {
  const shown = creatures.at(-1)?.name === "" ? creatures : [...creatures, { uuid: "", name: "", count: 0 }];
  const rows = shown.map((creature, index) => {
    const change = (changes: Partial<Creature>): Action =>
      redraft({ creatures: shown.map((each) => (each === creature ? { ...each, ...changes } : each)) });
    const { name, count, uuid } = creature;
    return row(
      textField({
        key: `creature-${index}`,
        label: t("start.creature"),
        placeholder: t("start.creature"),
        value: name,
        suggestions: search(name)
          .matches.slice(0, MAX_SUGGESTIONS)
          .map(({ label }) => label),
        onChange: (to) => change({ name: to, uuid: to === name ? uuid : (search(to).named?.uuid ?? "") }),
      }),
      numberField({
        key: `count-${index}`,
        label: t("start.count", { max: MAX_COUNT }),
        placeholder: "1",
        value: count || undefined,
        min: 1,
        max: MAX_COUNT,
        onChange: (to = 0) => change({ count: to }),
      }),
      button({
        key: `remove-${index}`,
        label: t("start.remove", { name }),
        icon: "xmark",
        look: "icon",
        disabled: name === "",
        onPress: () => redraft({ creatures: shown.filter((each) => each !== creature) }),
      }),
    );
  });
  return { parts: section({ layout: "column", region: "creatures" }, rows) };
});

function dropping(draft: { creatures?: Creature[] }, dropped: unknown): Action {
  const entry = catalogue().find(({ uuid }) => uuid === foundry.utils.getProperty(Object(dropped), "uuid"));
  if (!entry) return refuse({ code: "notAnActor" });
  const named = (draft.creatures ?? []).filter(({ name }) => name !== "");
  const known = named.find(({ uuid }) => uuid === entry.uuid);
  const creatures = known
    ? named.map((each) => (each === known ? { ...each, count: Math.min((each.count || 1) + 1, MAX_COUNT) } : each))
    : [...named, { uuid: entry.uuid, name: entry.label, count: 1 }];
  return (host) => void host.redraft({ ...draft, creatures });
}

/** The whole window takes a dropped actor. */
function watchCreatures(client: Client, content: HTMLElement): void {
  const list = content.querySelector<HTMLElement>(".bz-creatures");
  if (!list || content.ondrop) return;
  const window = windowFor(client, onDemand("start"), sceneAround(list));
  const indexing = actorPacks().map((pack) => pack.index.size > 0 || pack.getIndex());
  Promise.all(indexing).then(() => client.refresh(), logWarning);
  content.ondragover = (event) => event.preventDefault();
  content.ondrop = (event) => {
    event.preventDefault();
    const dropped = foundry.applications.ux.TextEditor.implementation.getDragEventData(event);
    inBackground(window.act(() => dropping(window.opened.draft, dropped)));
  };
  // Enter after a name, or on one of its suggestions, goes on to the count and must not press Begin.
  content.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key !== "Enter" || !isTag(target, "input") || !target.matches(".bz-creatures [type=text]")) return;
    event.stopPropagation();
    target.closest(".bz-row")?.querySelector<HTMLElement>("[type=number]")?.focus();
  });
}

/** An earlier import is used again, unless the GM has made someone else of it. */
async function worldActorOf(source: Actor): Promise<Actor | undefined> {
  if (!source.pack) return source;
  const imported = game.actors.find(
    ({ _stats, name, hasPlayerOwner }) =>
      _stats.compendiumSource === source.uuid && name === source.name && !hasPlayerOwner,
  );
  // `importFromCompendium` would turn the sidebar from the tracker to the actors.
  return imported ?? Actor.implementation.create(game.actors.fromCompendium(source));
}

/** Adds a row for each, with no token yet. Nothing is imported or added until all have been found. */
async function addCreatures(combat: Combat, creatures: readonly Creature[]): Promise<Problem | undefined> {
  const found: [Actor, number][] = [];
  for (const { uuid, name, count } of creatures) {
    const source: unknown = await fromUuid(uuid || (search(name).named?.uuid ?? ""));
    if (!(source instanceof Actor)) return { code: "noCreature", name };
    if (source.prototypeToken.actorLink && count > 1) return { code: "oneOfAKind", name };
    found.push([source, count || 1]);
  }
  for (const [source, count] of found) {
    const actor = await worldActorOf(source);
    if (actor?.prototypeToken.actorLink && combat.turns.some(({ actorId }) => actorId === actor.id)) continue;
    const rows = Array.from({ length: count }, () => ({ actorId: actor?.id }));
    const added = actor && (await combat.createEmbeddedDocuments("Combatant", rows));
    if (added?.length !== count) return { code: "notBegun" };
  }
  return undefined;
}

// Foundry's part of Start a fight: who can be in it, and Begin.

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
  const [wantedIds, listedIds] = [new Set(wanted), new Set(listed.map(([id]) => id))];
  const dropped = listed.flatMap(([id, row]) => (wantedIds.has(id) ? [] : (row.id ?? [])));
  const added = wanted.filter((id) => !listedIds.has(id)).flatMap((id) => scene.tokens.get(id) ?? []);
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
