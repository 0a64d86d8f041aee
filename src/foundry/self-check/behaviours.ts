import { inertHtml } from "../core/html";
import { asFlags, MODULE_ID, recordsOf, templatePath } from "../core/module";
import { scratchMark } from "../core/scratch-mark";
import { heard, heardMove } from "./observe";
import type { Trials } from "./trial";

/** The plain behaviour of documents, dice and templates, in the order in which it is tried. */
export const BEHAVIOURS: Trials = {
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
    const rows = tokens.map(({ id, actorId }) => ({ tokenId: id, sceneId: scene.id, actorId }));
    await combat.createEmbeddedDocuments("Combatant", rows);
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
    const move = await heardMove(token, () => client.mover.move(scene, spots, true));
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
    const content = inertHtml(`${scene.name} [[1]]`);
    const card = await ChatMessage.create({ content, whisper: [game.user.id], ...scratchMark() });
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
};
