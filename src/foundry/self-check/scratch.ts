import type { Point } from "../../presentation/shapes";
import type { Armoury } from "../../systems/adapter";
import { hitPointsUpdate, type HitPoints } from "../../systems/game-system";
import type { MainWindow } from "../apps/main-window";
import { scratchMark } from "../core/flags";
import { pause, t } from "../core/module";
import type { Movement } from "../core/type-config";
import { entryLevelOf } from "../scene/levels";
import type { Client } from "../ui/client";

// What the trials work with: ways to wait and to listen, and scratch documents.

export type Facts = readonly unknown[];

/**
 * Facts that must all be true, or nothing where the behaviour cannot be tried. `believed` ones are what we take Foundry
 * to do, though the module works either way.
 */
export type Findings = Facts | { readonly needed: Facts; readonly believed: Facts } | undefined;

/** Each has a sentence under `selfCheck.behaviour` in the language file. */
export type Trials<Subject> = Readonly<Record<string, (subject: Subject) => Findings | Promise<Findings>>>;

const POLL_INTERVAL = 50;

/** Gives Foundry's background work time to finish, for a trial that expects nothing to happen. */
export const settle = (): Promise<void> => pause(500);

/** Polls until `look` finds something or the time is up, and gives what it last found. */
export async function until<Value>(look: () => Value, timeout: number = 5000): Promise<Value> {
  for (let waited = 0; waited < timeout && !look(); waited += POLL_INTERVAL) await pause(POLL_INTERVAL);
  return look();
}

/** Listens to a hook for as long as the work takes. */
export async function listening<Hook extends Hooks.HookName, Value>(
  hook: Hook,
  listener: Hooks.Function<Hook>,
  work: () => Value,
): Promise<Awaited<Value>> {
  const id = Hooks.on(hook, listener);
  try {
    return await work();
  } finally {
    Hooks.off(hook, id);
  }
}

type DocumentHook =
  | "preUpdateCombat"
  | "updateCombat"
  | "deleteCombat"
  | "preMoveToken"
  | "combatTurnChange"
  | "deleteRegion"
  | "updateCombatantGroup";

type Told<Hook> = (Hook extends "preMoveToken" ? Movement : unknown) | undefined;

/** The hook's second argument, if it fired for `subject` during the work. With `allow` false the hook vetoes. */
export async function heard<Hook extends DocumentHook>(
  hook: Hook,
  subject: unknown,
  work: (hasFired: () => boolean) => unknown,
  allow: boolean = true,
): Promise<Told<Hook>> {
  let told: unknown;
  const listener = (document: unknown, details: unknown): boolean => {
    if (document === subject) told = details;
    return allow || document !== subject;
  };
  await listening<DocumentHook, unknown>(hook, listener, () => work(() => told !== undefined));
  return told as Told<Hook>;
}

/** The parts of the running module that the self-check works with. */
export interface ModuleParts {
  readonly client: Client;
  readonly mainWindow: MainWindow;
  readonly armoury: Armoury;
  hitPointsOf(actor: Actor): HitPoints | undefined;
}

/** Documents to try things on. No player is shown them. */
export interface Scratch extends ModuleParts {
  readonly scene: Scene.Stored;
  readonly actor: Actor.Stored;
  readonly tokens: TokenDocument[];
  readonly combat: Combat.Stored;
}

/** The map runs from 200 to 1200 both ways. A wall parts it down the middle, and a Region lies to the right of that. */
const WALL = [700, 200, 700, 1200] as const;
const REGION = [800, 200, 900, 200, 900, 1200, 800, 1200];

/** A token that enters the Region fires this hook, and is passed to it. */
export const REGION_HOOK = "battleZones.selfCheckRegion";

function made<Made>(document: Made | undefined): Made {
  if (!document) throw new Error(t("selfCheck.vetoed"));
  return document;
}

/** Some systems admit no token without an actor to a combat, and would act on the turns of one of the world's. */
async function createActor({ hitPointsOf }: ModuleParts): Promise<Actor.Stored> {
  const types = game.documentTypes.Actor.filter((type) => type !== "base");
  const type = types.find((each) => /^npc$/i.test(each)) ?? made(types[0]);
  const actor = made(await Actor.create({ name: t("selfCheck.title"), type, ...scratchMark() }));
  const hp = hitPointsOf(actor);
  if (hp && !hp.countsUp && hp.value <= 0) await actor.update(hitPointsUpdate(hp, 1));
  return actor;
}

async function createScene(): Promise<Scene.Stored> {
  const name = t("selfCheck.title");
  const map = { width: 1000, height: 1000, padding: 0.2, grid: { type: CONST.GRID_TYPES.SQUARE, size: 100 } };
  const scene = made(
    await Scene.create({ name, active: false, navigation: false, tokenVision: false, ...map, ...scratchMark() }),
  );
  await scene.createEmbeddedDocuments("Wall", [{ c: [...WALL] }]);
  const system = { events: ["tokenMoveIn"], source: `Hooks.callAll("${REGION_HOOK}", event.data.token);` };
  const script: object = { behaviors: [{ type: "executeScript", system }] };
  await scene.createEmbeddedDocuments("Region", [
    { name, shapes: [{ type: "polygon", points: [...REGION] }], ...script },
  ]);
  return scene;
}

export async function addToken(
  { scene, actor }: Pick<Scratch, "scene" | "actor">,
  data: Point & TokenDocument.CreateData,
): Promise<TokenDocument.Stored> {
  const common: object = { name: scene.name, actorId: actor.id, actorLink: false, ...entryLevelOf(scene) };
  return made((await scene.createEmbeddedDocuments("Token", [{ ...common, ...data }]))?.[0]);
}

export async function addCombatants(combat: Combat, scene: Scene, tokens: readonly TokenDocument[]): Promise<void> {
  const rows = tokens.map(({ id, actorId }) => ({ tokenId: id, sceneId: scene.id, actorId }));
  await combat.createEmbeddedDocuments("Combatant", rows);
}

export async function whisperToSelf(content: string): Promise<ChatMessage | undefined> {
  const card = await ChatMessage.create({ content, whisper: [game.user.id], ...scratchMark() });
  await settle();
  return card;
}

/** A combat that has not started, in which the tokens act in the given order. */
export async function addCombat(scene: Scene.Stored, tokens: readonly TokenDocument[]): Promise<Combat.Stored> {
  const combat = made(await Combat.create({ scene: scene.id, ...scratchMark() }));
  if (tokens.length === 0) return combat;
  await addCombatants(combat, scene, tokens);
  // Set afterwards, since a system or module may give new combatants an initiative of its own.
  const order = combat.turns.map(({ id, tokenId }) => ({
    _id: id,
    initiative: tokens.length - tokens.findIndex((token) => token.id === tokenId),
  }));
  await combat.updateEmbeddedDocuments("Combatant", order);
  return combat;
}

export async function createScratch(parts: ModuleParts): Promise<Scratch> {
  const scene = await createScene();
  const actor = await createActor(parts);
  const tokens: TokenDocument[] = [];
  for (const x of [300, 500]) tokens.push(await addToken({ scene, actor }, { x, y: 300 }));
  return { ...parts, scene, actor, tokens, combat: await addCombat(scene, []) };
}

export const isViewed = (scene: Scene): boolean => canvas.ready && canvas.scene === scene;
