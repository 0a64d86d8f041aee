import { DEFAULT_SETUP } from "../../authority/scene-setup";
import type { Point } from "../../presentation/shapes";
import { read } from "../../systems/read";
import { createReadyScene } from "../apps/scene-setup";
import { scratchMark } from "../core/flags";
import { asFlags, MODULE_ID, recordsOf, templatePath } from "../core/module";
import { inertHtml } from "../core/templates";
import { displaceTogether, restraintOf } from "../scene/tokens";
import {
  addCombat,
  addCombatants,
  addToken,
  heard,
  isViewed,
  listening,
  REGION_HOOK,
  settle,
  until,
  whisperToSelf,
  type Findings,
  type Scratch,
  type Trials,
} from "./scratch";

/** Runs a trial on a started combat that is no battle, with a token at each height just right of the wall. */
async function withCombat(
  scratch: Scratch,
  heights: readonly number[],
  trial: (combat: Combat.Stored, tokens: TokenDocument.Stored[]) => Promise<Findings>,
): Promise<Findings> {
  const tokens: TokenDocument.Stored[] = [];
  for (const y of heights) tokens.push(await addToken(scratch, { x: 700, y }));
  const combat = await addCombat(scratch.scene, tokens);
  try {
    await combat.update({ round: 1, turn: 0 });
    await settle();
    return await trial(combat, tokens);
  } finally {
    await combat.delete();
  }
}

async function passTurns(combat: Combat.Stored): Promise<Findings> {
  const started: Combatant[] = [];
  Object.assign(combat, { _onStartTurn: async (combatant: Combatant) => void started.push(combatant) });
  const startedBy = async (move: () => unknown): Promise<string> => {
    await move();
    await settle();
    return started
      .splice(0)
      .map((combatant) => combat.turns.indexOf(combatant))
      .join();
  };
  const addFlags = (document: Combat, changes: object): void => {
    if (document === combat) foundry.utils.mergeObject(changes, asFlags({ added: "1" }));
  };
  const noEvents: object = { direction: 1, turnEvents: false };

  const stepped = await startedBy(() => listening("preUpdateCombat", addFlags, () => combat.nextTurn()));
  const jumped = await startedBy(() => combat.update({ round: 2, turn: 0 }, { direction: 1 }));
  let silenced = "";
  const silence = async (): Promise<unknown> =>
    (silenced = await startedBy(() => combat.update({ turn: 2 }, noEvents)));
  const wasAnnounced = await heard("combatTurnChange", combat, silence);
  // With these the module does what Foundry then leaves out.
  const means = [
    "_clearMovementHistoryOnStartTurn" in combat,
    "_triggerEvent" in RegionDocument.prototype,
    game.release.generation < 14 || read(ActiveEffect, "registry.refresh"),
  ];
  const needed = [stepped === "1", recordsOf(combat).added, silenced === "", ...means];
  return { needed, believed: [jumped === "2,0", !wasAnnounced] };
}

async function shareInitiative(combat: Combat.Stored): Promise<Findings> {
  const row = combat.turns[1];
  const [group] = (await combat.createEmbeddedDocuments("CombatantGroup", [{ name: row?.name }])) ?? [];
  if (!row || !group) return [false];
  await row.update({ group: group.id });
  const wasHeard = await heard("updateCombatantGroup", group, () => group.update({ initiative: 50 }));
  const isShared = row.initiative === 50;
  return { needed: [wasHeard, (combat.turns[0] === row) === isShared], believed: [isShared] };
}

const isDrawn = (action: string): boolean =>
  foundry.utils.getProperty(CONFIG.Token.movement.actions, `${action}.visualize`) !== false;

async function crossRegion({ client, scene }: Scratch, [sent, walker]: TokenDocument.Stored[]): Promise<Findings> {
  if (!sent || !walker) return undefined;
  const entered = new Set<TokenDocument>();
  const cross = async (): Promise<void> => {
    await client.mover.move(scene, new Map([[sent.id, { x: 1000, y: sent._source.y }]]), true);
    // A plain walk shows that the Region can be set off at all.
    await walker.move({ x: 1000, y: walker._source.y }, { animate: false });
    await until(() => entered.has(walker));
  };
  await listening(REGION_HOOK, (token) => void entered.add(token), cross);
  return {
    needed: [
      CONFIG.Token.movement.actions.displace?.teleport,
      !isDrawn("displace"),
      sent._source.x === 1000,
      !entered.has(sent),
      // The first waypoint may be only where the token stood.
      !sent.movementHistory.slice(1).some(({ action }) => isDrawn(action)),
    ],
    believed: [entered.has(walker)],
  };
}

function press(code: string, type: "keydown" | "keyup"): void {
  document.body.dispatchEvent(new KeyboardEvent(type, { key: code, code, bubbles: true, cancelable: true }));
}

/** The plain behaviour of documents, dice, templates and the canvas, in the order in which it is tried. */
export const DOCUMENT_TRIALS: Trials<Scratch> = {
  async view({ scene }) {
    if (!canvas.initialized) return undefined;
    await scene.view();
    return [await until(() => isViewed(scene))];
  },

  socket: () => [game.modules.get(MODULE_ID)?.socket, game.user.active, game.users.activeGM],

  async flags({ combat }) {
    const json = '{"a.b":null}';
    await combat.update(asFlags({ kept: json, emptied: json }));
    const changes = await heard("updateCombat", combat, () => combat.update(asFlags({ emptied: "" })));
    return [changes, recordsOf(combat).kept === json, recordsOf(combat).emptied === ""];
  },

  async vetoedSave({ combat }) {
    const changes = await heard("preUpdateCombat", combat, () => combat.update(asFlags({ vetoed: "1" })), false);
    return [changes, !recordsOf(combat).vetoed];
  },

  async tracker({ scene, tokens, combat }) {
    await addCombatants(combat, scene, tokens);
    const last = combat.turns[1];
    const unrolled = last?.initiative === null;
    await last?.update({ initiative: 10, defeated: true });
    const facts = [unrolled, last?.sceneId === scene.id, combat.turns[0] === last, last?.isDefeated];
    // Once the combat starts, a game system would act on its combatants' turns.
    for (const combatant of [...combat.turns]) await combatant.delete();
    return facts;
  },

  async round({ combat }) {
    const { started } = combat;
    await combat.update({ round: 1, ...asFlags({ round: "1" }) });
    return [!started, combat.started, recordsOf(combat).round, typeof combat.settings.skipDefeated === "boolean"];
  },

  ending: async ({ combat }) => [
    await heard("deleteCombat", combat, () => combat.delete()),
    combat.started,
    recordsOf(combat).scratch,
  ],

  geometry: ({ scene: { dimensions }, tokens: [token] }) => [
    dimensions.sceneX === 200,
    dimensions.sceneWidth === 1000,
    token?.getSize({ width: 2, height: 1 }).width === 200,
  ],

  async movement({ client, scene, tokens: [token] }) {
    const spots = new Map([[token?.id ?? "", { x: 330, y: 550 }]]);
    const move = await heard("preMoveToken", token, () => client.mover.move(scene, spots, true));
    return [
      move?.method === "api",
      move?.origin.y === 300,
      move?.passed.waypoints.at(-1)?.y === 550,
      move?.pending.waypoints.length === 0,
      token?._source.x === 330,
    ];
  },

  async jump({ tokens: [token] }) {
    await token?.move({ x: 710, y: 710, action: "displace" }, { animate: false });
    return [token?._source.x === 710];
  },

  vetoedMove: async ({ tokens: [, token] }) => [
    await heard("preMoveToken", token, () => token?.move({ x: 900, y: 300 }), false),
    token?._source.x === 500,
  ],

  regions: ({ scene }) => [scene.regions.contents[0]?.polygons[0]?.points.length === 8],

  async dice() {
    const { dice } = await new Roll("2d20").evaluate({ allowInteractive: false });
    return [dice[0]?.results.filter(({ result }) => result >= 1 && result <= 20).length === 2];
  },

  async chat({ scene }) {
    const card = await whisperToSelf(inertHtml(`${scene.name} [[1]]`));
    return [card?.whisper.length === 1, card?.content.includes("</span><span>")];
  },

  templates: async () => [
    (await foundry.applications.handlebars.renderTemplate(templatePath("self-check/helpers"), {})).trim() ===
      "true false false true true b checked",
  ],

  async sceneConfig({ scene: { sheet } }) {
    if (!(sheet instanceof foundry.applications.api.ApplicationV2)) return undefined;
    await sheet.render({ force: true });
    const button = sheet.element.querySelector(".tab > .battle-zones-config");
    await sheet.close();
    return [button];
  },

  canvas: () =>
    canvas.ready
      ? [
          PIXI.VERSION.startsWith("7."),
          canvas.interface?.sortableChildren,
          canvas.tokens?.zIndex === 200,
          ui.controls.controls.tokens?.tools[`${MODULE_ID}-setup`],
        ]
      : undefined,

  // Foundry runs turn events on one GM's tab only.
  turnEvents: (scratch) =>
    game.users.activeGM === game.user ? withCombat(scratch, [400, 500, 600], passTurns) : undefined,

  groupInitiative: (scratch) => withCombat(scratch, [400, 500], shareInitiative),

  ownMoves: (scratch) => withCombat(scratch, [800, 900], (_combat, tokens) => crossRegion(scratch, tokens)),

  async glide(scratch) {
    if (!isViewed(scratch.scene)) return undefined;
    const token = await addToken(scratch, { x: 200, y: 400 });
    await until(() => token.object);
    const slowly = { animate: true, animation: { duration: 2000 } };
    const moving = token.move({ x: 600, y: 400, action: "displace" }, slowly);
    await until(() => token._source.x === 600);
    await settle();
    const isOnItsWay = token.x !== 600;
    await moving;
    return { needed: [await until(() => token.x === 600)], believed: [isOnItsWay] };
  },

  async batchMove(scratch) {
    const tokens = [await addToken(scratch, { x: 200, y: 600 }), await addToken(scratch, { x: 200, y: 700 })];
    const spotsAt = (x: number): Map<string, Point> => new Map(tokens.map(({ id, _source: { y } }) => [id, { x, y }]));
    const areAt = (x: number): boolean => tokens.every(({ _source }) => _source.x === x);
    await displaceTogether(scratch.scene, spotsAt(300), { animate: false }).catch(() => undefined);
    const movedTogether = areAt(300);
    await scratch.client.mover.move(scratch.scene, spotsAt(400), false);
    return { needed: [areAt(400)], believed: [movedTogether] };
  },

  async restoredRegion({ scene }) {
    const [region] = scene.regions;
    if (!region?.id) return undefined;
    const data = region.toObject();
    const wasHeard = await heard("deleteRegion", region, () => region.delete());
    const facts = [wasHeard, !scene.regions.has(region.id), region.polygons[0]?.points.length === 8];
    await scene.createEmbeddedDocuments("Region", [data], { keepId: true });
    return [...facts, scene.regions.get(region.id)?.polygons[0]?.points.length === 8];
  },

  async pauseAndLock(scratch) {
    const token = await addToken(scratch, { x: 200, y: 1100 });
    const wasLocked = token.locked;
    await token.update({ locked: true });
    return [
      typeof game.paused === "boolean",
      !wasLocked,
      token.locked,
      restraintOf(token)?.code === (game.paused ? "gamePaused" : "tokenLocked"),
    ];
  },

  async vision(scratch) {
    const { scene } = scratch;
    if (!isViewed(scene)) return undefined;
    const token = await addToken(scratch, { x: 300, y: 1100 });
    const fired = { sight: false, token: false };
    const change = async (): Promise<void> => {
      await scene.createEmbeddedDocuments("Wall", [{ c: [400, 1100, 400, 1200] }]);
      await token.update({ hidden: true });
      await until(() => fired.sight && fired.token);
    };
    const noteToken = (refreshed: Token): void => void (fired.token ||= refreshed.document === token);
    const noteSight = (): void => void (fired.sight = true);
    await listening("sightRefresh", noteSight, () => listening("refreshToken", noteToken, change));
    return [typeof token.object?.isVisible === "boolean", fired.sight, fired.token];
  },

  async keyMoves(scratch) {
    if (!isViewed(scratch.scene)) return undefined;
    const token = await addToken(scratch, { x: 330, y: 930 });
    (await until(() => token.object))?.control();
    // Foundry leaves keys alone while a field or button has the focus.
    document.querySelector<HTMLElement>(":focus")?.blur();
    const step = async (hasMoved: () => boolean): Promise<void> => {
      press("ArrowRight", "keydown");
      press("ArrowRight", "keyup");
      await until(hasMoved);
    };
    const move = await heard("preMoveToken", token, step, false);
    token.object?.release();
    const { x, y } = move?.destination ?? token._source;
    return { needed: [move?.method === "keyboard", x > 330], believed: [x % 100 === 0, y % 100 === 0] };
  },
};

const colorIn = (data: object): unknown => foundry.utils.getProperty(data, "levels.0.background.color");

/** Leaves the ready-made scene in view. */
export async function levelColor({ client }: Scratch): Promise<Findings> {
  if (game.release.generation < 14) return undefined;
  let asked: unknown;
  // Once only, so that a scene which anything else makes while this one is drawn is not marked for deletion.
  const id = Hooks.once("preCreateScene", (scene, data) => {
    asked = colorIn(data);
    scene.updateSource({ active: false, navigation: false, ...scratchMark() }, {});
  });
  const scene = await createReadyScene(client.plugins, DEFAULT_SETUP).finally(() => Hooks.off("preCreateScene", id));
  return [asked, scene && colorIn(scene._source) === asked];
}
