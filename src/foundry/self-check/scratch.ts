import type { Point } from "../../presentation/shapes";
import type { Armoury } from "../../systems/adapter";
import { hitPointsUpdate, type HitPoints } from "../../systems/game-system";
import type { MainWindow } from "../apps/main-window";
import { isScratch, scratchMark } from "../core/flags";
import { t } from "../core/module";
import { entryLevelOf } from "../scene/levels";
import type { Client } from "../ui/client";
import { listening, settle } from "./trial";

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
  const scene = await Scene.create({
    name: t("selfCheck.title"),
    active: false,
    navigation: false,
    width: 1000,
    height: 1000,
    padding: 0.2,
    tokenVision: false,
    grid: { type: CONST.GRID_TYPES.SQUARE, size: 100 },
    ...scratchMark(),
  });
  return made(scene);
}

async function addObstacles(scene: Scene.Stored): Promise<void> {
  await scene.createEmbeddedDocuments("Wall", [{ c: [...WALL] }]);
  const system = { events: ["tokenMoveIn"], source: `Hooks.callAll("${REGION_HOOK}", event.data.token);` };
  const script: object = { behaviors: [{ type: "executeScript", system }] };
  await scene.createEmbeddedDocuments("Region", [
    { name: scene.name, shapes: [{ type: "polygon", points: [...REGION] }], ...script },
  ]);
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
  await addObstacles(scene);
  const tokens: TokenDocument[] = [];
  for (const x of [300, 500]) tokens.push(await addToken({ scene, actor }, { x, y: 300 }));
  return { ...parts, scene, actor, tokens, combat: await addCombat(scene, []) };
}

/** Notes what the GM is looking at, has selected and has targeted. Returns what puts it back, and says whether it did. */
export function keepView(): () => Promise<boolean> {
  const { scene, stage } = canvas;
  if (!scene || !stage) return async () => true;
  const camera = { x: stage.pivot.x, y: stage.pivot.y, scale: stage.scale.x };
  const selected = canvas.tokens?.controlled.map(({ id }) => id) ?? [];
  const targeted = [...game.user.targets].map(({ id }) => id);
  return async () => {
    await scene.view();
    // A fight on that scene brings its board into view first.
    await settle();
    canvas.pan(camera);
    for (const id of selected) canvas.tokens?.get(id)?.control({ releaseOthers: false });
    for (const id of targeted) canvas.tokens?.get(id)?.setTarget(true, { releaseOthers: false });
    return canvas.scene === scene;
  };
}

export const isViewed = (scene: Scene): boolean => canvas.ready && canvas.scene === scene;

function stopClock(combat: Combat, _changes: unknown, options: object): void {
  // Foundry copies the options back after the hook, so one that was deleted would stay.
  if (isScratch(combat) && "worldTime" in options) options.worldTime = { delta: 0 };
}

function allowMessage({ speaker }: ChatMessage): boolean {
  const actor = game.actors.get(speaker.actor ?? "");
  return !actor || !isScratch(actor);
}

/** Keeps scratch combats from moving the world's time, and the game system from speaking for scratch units. */
export function quietly<Value>(work: () => Promise<Value>): Promise<Value> {
  return listening("preUpdateCombat", stopClock, () => listening("preCreateChatMessage", allowMessage, work));
}
