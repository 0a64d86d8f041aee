import { readLog } from "../../authority/log";
import { DEFAULT_SETUP } from "../../authority/scene-setup";
import { findUnit, isSeating, type Unit } from "../../engine/battle";
import { boundsOf } from "../../presentation/polygons";
import { centreOf, type Point } from "../../presentation/shapes";
import { awaitedIn } from "../../presentation/status-view";
import type { Command } from "../../rules";
import type { Armoury, Strike, Use } from "../../systems/adapter";
import { hitPointsLeft, hitPointsUpdate } from "../../systems/game-system";
import { read } from "../../systems/read";
import { perspectiveOf, type Fight } from "../combat/fight";
import { asFlags, t } from "../core/module";
import { boxOf, isSameSpot } from "../scene/tokens";
import { wantedBoxes } from "../sync/push-to-host";
import { NO_SELECTION } from "../ui/client";
import { boardPicture, selectedView } from "../ui/selected-view";
import { usualPanelPlace } from "../ui/window-places";
import { addCombat, addToken, isViewed, settle, until, type Findings, type Scratch, type Trials } from "./scratch";

/** A fight of three on the scratch scene, played as a GM would play it. */
export type Rehearsal = Scratch & Readonly<Record<"guard" | "foe" | "archer", TokenDocument.Stored>>;

/** The setup is never saved, so to every other tab, and to this one after a reload, the combat is no battle. */
export function enableInThisTab(scene: Scene, enabled: boolean): void {
  const setup = { ...DEFAULT_SETUP, enabled, rules: "lines", selfSeating: false };
  scene.updateSource(asFlags({ setup: JSON.stringify(setup) }), {});
}

const fightOf = ({ client, combat }: Rehearsal): Fight | undefined => client.combats.fightOf(combat);

/** Each token starts on the far side of the wall from its own lines. The guard acts first. */
export async function beginRehearsal(scratch: Scratch): Promise<Rehearsal | undefined> {
  const { scene } = scratch;
  const { FRIENDLY, HOSTILE } = CONST.TOKEN_DISPOSITIONS;
  await scene.deleteEmbeddedDocuments("Token", [...scene.tokens.keys()]);
  const guard = await addToken(scratch, { x: 1100, y: 200, disposition: FRIENDLY });
  const foe = await addToken(scratch, { x: 200, y: 200, disposition: HOSTILE });
  const archer = await addToken(scratch, { x: 1100, y: 1100, disposition: FRIENDLY });
  const rehearsal = { ...scratch, guard, foe, archer, combat: await addCombat(scene, [guard, foe, archer]) };
  enableInThisTab(scene, true);
  await rehearsal.combat.startCombat();
  return (await until(() => fightOf(rehearsal))) && rehearsal;
}

function awaitedOf(rehearsal: Rehearsal): Unit | undefined {
  const fight = fightOf(rehearsal);
  return fight && awaitedIn(perspectiveOf(fight))[0];
}

function unitOf(rehearsal: Rehearsal, { id }: TokenDocument.Stored): Unit | undefined {
  const fight = fightOf(rehearsal);
  return fight && findUnit(fight.battle, id);
}

/** Waits for it to appear in the main window. With no canvas that follows the GM's own fight, and is not ours to press. */
const shown = ({ mainWindow: { current } }: Rehearsal, selector: string): Promise<HTMLElement | undefined> =>
  until(() => (current.rendered && current.element.querySelector<HTMLElement>(selector)) || undefined);

/** Says whether the command was saved. */
const submit = async ({ client, combat }: Rehearsal, command: Command): Promise<boolean> =>
  (await client.combats.runnerOf(combat).outbox.submit(command)).ok;

/** Says whether the awaited unit's turn ended, by its button if there is one to press. */
async function endTurn(rehearsal: Rehearsal): Promise<boolean> {
  const unit = awaitedOf(rehearsal)?.id;
  if (!unit) return false;
  rehearsal.client.select({ picked: null });
  if (isViewed(rehearsal.scene)) (await shown(rehearsal, `.bz-end-turn[data-command*="${unit}"]`))?.click();
  else await submit(rehearsal, { type: "endTurn", unit });
  return until(() => awaitedOf(rehearsal)?.id !== unit);
}

/** Whether every token stands where the battle wants it. */
function haveArrived(rehearsal: Rehearsal): boolean {
  const { client, guard, foe, archer } = rehearsal;
  const fight = fightOf(rehearsal);
  return [guard, foe, archer].every((token) => {
    const wanted = fight && wantedBoxes(client.mover, fight).get(token.id);
    return wanted && isSameSpot(wanted, boxOf(token));
  });
}

/** More than one blow can take, and enough tries for even a poor attack to hit. */
const AMPLE_HP = 500;
const MAX_TRIES = 40;

/** A melee weapon of one of the world's actors of this type, with how it is used. */
function weaponToCopy(armoury: Armoury, type: string): { actor: Actor; source: unknown; use: Use } | undefined {
  for (const actor of game.actors.filter((each) => each.type === type && !each.hasPlayerOwner)) {
    const weapon = armoury.meleeWeaponOf(actor);
    if (weapon) return { actor, source: read(weapon.item, "_source"), use: weapon.use };
  }
  return undefined;
}

/** The self-check's guard hits its foe through the game system's own rolls, and the GM undoes that. */
async function tryAttack(rehearsal: Rehearsal): Promise<Findings> {
  const { guard, foe, armoury, hitPointsOf } = rehearsal;
  const { strike, applyDamage } = armoury.striker();
  const [scratch, targetActor] = [game.actors.get(guard.actorId ?? ""), foe.actor];
  const weapon = strike && scratch && weaponToCopy(armoury, scratch.type);
  const pool = weapon && hitPointsOf(weapon.actor);
  if (!strike || !applyDamage || !scratch || !targetActor || !weapon || !pool) return undefined;

  const ample = { ...pool, max: AMPLE_HP };
  await scratch.update({
    [pool.path.replace(/\.value$/, ".max")]: AMPLE_HP,
    ...hitPointsUpdate(ample, pool.countsUp ? 0 : AMPLE_HP),
  });
  // That gain must be logged by itself, or it would hide the loss.
  await settle();
  await settle();
  const [copy] = (await scratch.createEmbeddedDocuments("Item", [weapon.source as Item.CreateData])) ?? [];
  const item = guard.actor?.items.get(copy?.id ?? "");
  const hpLeft = (): number => hitPointsLeft(hitPointsOf(targetActor) ?? pool);
  const aim = { attacker: guard.id, target: foe.id, targetActor, cover: false, extreme: false, hidden: true, nth: 0 };
  const before = hpLeft();
  let result: Strike | undefined;
  for (let tries = 0; tries < MAX_TRIES && !result?.amount; tries++) result = await strike(item, weapon.use, aim);
  if (!result?.amount) return [false];

  const isCharged = await submit(rehearsal, { type: "attack", unit: guard.id, targets: [foe.id], kind: "melee" });
  // Damage may wait over a reload, so it must survive being stored.
  await applyDamage(targetActor, JSON.parse(JSON.stringify(result.damage)));
  const isHurt = hpLeft() < before;
  const isLogged = await until(() => {
    const fight = fightOf(rehearsal);
    return fight && readLog(fight.ledger).some(({ credits }) => credits?.some(({ by }) => by === guard.id));
  });
  const isUndone = await submit(rehearsal, { type: "undo" });
  return [true, isCharged, isHurt, isLogged, isUndone, await until(() => hpLeft() === before)];
}

function clickOnCanvas(point: Point): void {
  const { x: clientX, y: clientY } = canvas.clientCoordinatesFromCanvas(point);
  const mouse = { clientX, clientY, pointerId: 1, pointerType: "mouse", isPrimary: true, button: 0, bubbles: true };
  canvas.app?.view.dispatchEvent(new PointerEvent("pointerdown", { ...mouse, buttons: 1 }));
  canvas.app?.view.dispatchEvent(new PointerEvent("pointerup", mouse));
}

const placeOf = ({ archer }: Rehearsal, id: string): string => (id === archer.id ? "rear" : "front");

/** One fight from seating to the after-fight panel, with the behaviour that shows only in a fight. Each goes on from the last. */
export const FIGHT_TRIALS: Trials<Rehearsal> = {
  panel: async (rehearsal) => (isViewed(rehearsal.scene) ? [await shown(rehearsal, "[data-key=seat]")] : undefined),

  async sceneListAndEscape({ scene, mainWindow: { current: window } }) {
    if (!isViewed(scene) || !window.isOpen) return undefined;
    const list = document.getElementById("scene-navigation")?.getBoundingClientRect();
    // A real Escape would close the GM's other windows.
    await window.close({ closeKey: true });
    const stayed = window.isOpen;
    if (!stayed) window.open();
    return { needed: [stayed], believed: [list, list && list.right <= usualPanelPlace().left] };
  },

  async alias(rehearsal) {
    const { foe } = rehearsal;
    const name = t("selfCheck.alias");
    const row = rehearsal.combat.turns.find(({ tokenId }) => tokenId === foe.id);
    const plainName = row?.name;
    await row?.update({ name });
    return [plainName === foe.name, row?.name === name, await until(() => unitOf(rehearsal, foe)?.name === name)];
  },

  async leftClickRelease(rehearsal) {
    const { client, scene } = rehearsal;
    const [fight, awaited] = [fightOf(rehearsal), awaitedOf(rehearsal)];
    if (!isViewed(scene) || !fight || !awaited) return undefined;
    const token = canvas.tokens?.get(awaited.id);
    token?.control();
    client.select({ opened: "seat" });
    await settle();
    const { clickable } = boardPicture(client, fight, selectedView(client, fight));
    const lit = clickable.find(({ command }) => command.at === placeOf(rehearsal, awaited.id));
    if (lit) clickOnCanvas(centreOf(boundsOf(lit.points)));
    const facts = [lit, token?.controlled, await until(() => awaitedOf(rehearsal)?.id !== awaited.id)];
    token?.release();
    return facts;
  },

  async seating(rehearsal) {
    const isOver = (): boolean => {
      const fight = fightOf(rehearsal);
      return !!fight && !isSeating(fight.battle);
    };
    for (let unit = awaitedOf(rehearsal); unit && !isOver(); unit = awaitedOf(rehearsal)) {
      if (!(await submit(rehearsal, { type: "seat", unit: unit.id, at: placeOf(rehearsal, unit.id) }))) break;
    }
    return [isOver(), await until(() => haveArrived(rehearsal)), rehearsal.guard._source.x < rehearsal.foe._source.x];
  },

  async walls(rehearsal) {
    // Walls stop a token only on a scene that is drawn.
    if (!isViewed(rehearsal.scene)) return undefined;
    const { client, archer } = rehearsal;
    await settle();
    const from = boxOf(archer);
    // The module gives this refusal only when Foundry says that the move was constrained.
    await archer.move({ x: 1000, y: from.y }, { method: "dragging" });
    const problem = await until(() => client.selection.refusal?.problem);
    client.select(NO_SELECTION);
    return [problem?.code === "dragCutShort", isSameSpot(from, boxOf(archer))];
  },

  async raising(rehearsal) {
    const { archer } = rehearsal;
    const { elevation } = archer._source;
    await archer.update({ elevation: elevation + 3 * rehearsal.scene.grid.distance });
    const rose = await until(() => unitOf(rehearsal, archer)?.aloft);
    const undone = rose && (await submit(rehearsal, { type: "undo" }));
    return [rose, undone, await until(() => archer._source.elevation === elevation)];
  },

  systemAttack: tryAttack,

  async turn(rehearsal) {
    const { guard, foe } = rehearsal;
    return [
      !(await submit(rehearsal, { type: "attack", unit: foe.id, targets: [guard.id], kind: "melee" })),
      await submit(rehearsal, { type: "attack", unit: guard.id, targets: [foe.id], kind: "melee" }),
      await endTurn(rehearsal),
      await until(() => rehearsal.combat.combatant?.tokenId === foe.id),
    ];
  },

  async afterFight({ client: { postCombat }, scene, combat, foe }) {
    await combat.delete();
    const remains = await until(() => postCombat.remainsOn(scene));
    await postCombat.putTokensBack(scene);
    return [remains?.homes.length === 3, remains?.ending, foe._source.x === 200];
  },

  async afterFightPanel(rehearsal) {
    if (!isViewed(rehearsal.scene)) return undefined;
    const done = await shown(rehearsal, "[data-action=dismissPostCombat]");
    // The button itself would put a question to the GM.
    await rehearsal.client.postCombat.dismiss(rehearsal.scene);
    return [done, await until(() => !rehearsal.mainWindow.current.isOpen)];
  },
};
