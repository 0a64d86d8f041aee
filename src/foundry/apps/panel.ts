import { canSee } from "../../authority/permission";
import { findUnit } from "../../engine/battle";
import { withSideColor } from "../../presentation/sides";
import { sheetView, type SheetView } from "../../presentation/unit-view";
import { onDemand } from "../../screens/screen";
import { frameBoard } from "../canvas/camera";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { FightContext } from "../combat/plugins";
import type { CombatStore } from "../combat/store";
import { isTag } from "../core/dom";
import { askToConfirm, t } from "../core/module";
import { saveToFile, startAfresh } from "../runner/battle-files";
import { saveSetup, sceneInView } from "../scene/setup";
import { keepSpareTokens, removeSpareTokens } from "../sync/made-tokens";
import type { Client } from "../ui/client";
import { extentOf, placedTokens } from "../ui/selected-view";
import { keepPlace, PANEL_ID, PANEL_WIDTH, savedPlace, usualPanelPlace, type WindowPlace } from "../ui/window-places";
import {
  BattleWindow,
  renderSections,
  singlePart,
  type ClosingOptions,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "./battle-window";
import { faceOf, fightContext, idleContext, type Face, type PanelContext } from "./panel-context";
import { openScreen, openSetup } from "./screen-window";

const SHEET_WIDTH = 400;

class UnitSheet extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: ["battle-zones-sheet"],
    window: { title: "BATTLEZONES.sheet.title", icon: "fa-solid fa-id-card" },
    position: { width: SHEET_WIDTH, height: "auto", top: 64 },
  };

  static override PARTS: WindowParts = singlePart("unit-sheet");

  constructor(
    client: Client,
    private readonly unitId: string,
  ) {
    const left = Math.max(0, usualPanelPlace().left - SHEET_WIDTH);
    super(client, { id: `battle-zones-sheet-${unitId}`, position: { left } });
  }

  /** For a sheet that is opened by the keyboard. */
  protected override onOpened(): void {
    this.element.querySelector<HTMLElement>(".bz-sheet")?.focus();
  }

  private subject(): FightContext | undefined {
    const fight = this.client.combats.fightInView();
    if (!fight) return undefined;
    const view = perspectiveOf(fight);
    const unit = findUnit(fight.battle, this.unitId);
    return unit && canSee(view.viewer, unit) ? { fight, view, unit } : undefined;
  }

  protected override isWanted(): boolean {
    return this.subject() !== undefined;
  }

  protected async prepare(): Promise<(SheetView & Face & { sections: string }) | undefined> {
    const subject = this.subject();
    if (!subject?.unit) return undefined;
    const { fight, view, unit } = subject;
    const plugins = this.client.plugins.serving(fight.battle.rules);
    const sections = await renderSections(plugins, (plugin) => plugin.sheetSection?.(subject));
    return { ...sheetView(view, unit), ...faceOf(fight, view, unit), sections };
  }
}

export function openSheet(client: Client, unitId: string): void {
  client.windows.get(`sheet ${unitId}`, () => new UnitSheet(client, unitId)).open();
}

type Handler = (this: BattleWindow, event: PointerEvent, target: HTMLElement) => Promise<void>;

/** A button that acts on something, and does nothing if that has gone since the panel was drawn. */
function actingOn<Subject>(
  find: (client: Client, button: HTMLElement) => Subject | undefined,
  act: (client: Client, subject: Subject) => unknown,
): Handler {
  return async function (_event, button) {
    const subject = find(this.client, button);
    if (subject) await this.unlessBusy(button, async () => act(this.client, subject));
  };
}

const itsData = (_client: Client, { dataset }: HTMLElement): DOMStringMap => dataset;
const storeInView = ({ combats }: Client): CombatStore | undefined => combats.runnerInView()?.store;
const fightInView = ({ combats }: Client): Fight | undefined => combats.fightInView();

/** The GM overrides the refusal on show; a player asks the GM to. */
function overrule(client: Client, fight: Fight): unknown {
  const { command, override } = client.selection.refusal ?? {};
  if (!command) return undefined;
  if (!game.user.isGM) return client.send(fight, { type: "appeal", command });
  return override ? override() : client.send(fight, { ...command, override: true });
}

async function saveSideColor(client: Client, { dataset, value }: HTMLInputElement): Promise<void> {
  const fight = fightInView(client);
  if (fight) await saveSetup(fight.scene, withSideColor(fight.setup, dataset.side ?? "", value));
}

function saveTicks(client: Client, box: HTMLElement): void {
  const group = box.closest<HTMLElement>("[data-crowd]");
  const ticked = [...(group?.querySelectorAll("input") ?? [])].flatMap(({ checked, value }) => (checked ? value : []));
  client.select({ ticks: { ...client.selection.ticks, [group?.dataset.crowd ?? ""]: ticked } });
}

async function confirmDismissing({ postCombat }: Client, scene: Scene): Promise<void> {
  const { homes = [], ending } = postCombat.remainsOn(scene) ?? {};
  const isKept = ending?.isKept ?? true;
  const lost = isKept ? "homes" : homes.length === 0 ? "log" : "both";
  if (!(isKept && homes.length === 0) && !(await askToConfirm(t(`panel.doneQuestion.${lost}`)))) return;
  await keepSpareTokens(scene);
  await postCombat.dismiss(scene);
}

/** The window with the turn, the prompts and the action buttons. */
export class BattlePanel extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: PANEL_ID,
    window: { title: "BATTLEZONES.title", icon: "fa-solid fa-chess-rook" },
    position: { width: PANEL_WIDTH, height: "auto" },
    actions: {
      openAction: BattlePanel.onOpenAction,
      pick: actingOn(itsData, (client, { unit }) => client.select({ picked: unit ?? null, opened: null })),
      plan: actingOn(itsData, (client, { unit = null }) =>
        client.select({ picked: unit, opened: null, isPlanning: !client.selection.isPlanning }),
      ),
      dismissRefusal: actingOn(itsData, (client) => client.select({ refusal: null })),
      overrule: actingOn(fightInView, overrule),
      openSheet: actingOn(itsData, (client, { unit }) => openSheet(client, unit ?? "")),
      openLog: actingOn(itsData, (client) => openScreen(client, onDemand("log"))),
      openRules: actingOn(itsData, (client) => openScreen(client, onDemand("rules"))),
      openSetup: actingOn(sceneInView, openSetup),
      frameBoard: BattlePanel.prototype.frameBoard,
      rollTheRest: actingOn(storeInView, (_client, { combat }) => combat.rollAll()),
      endCombat: actingOn(storeInView, (_client, { combat }) => combat.endCombat()),
      exportBattle: actingOn(storeInView, (_client, { combat }) => saveToFile(combat)),
      startAfresh: actingOn(storeInView, (_client, store) => startAfresh(store)),
      putTokensBack: actingOn(sceneInView, ({ postCombat }, scene) => postCombat.putTokensBack(scene)),
      removeTokens: actingOn(sceneInView, (_client, scene) => removeSpareTokens(scene)),
      success: actingOn(sceneInView, ({ postCombat }, scene) => postCombat.setOutcome(scene, "success")),
      failure: actingOn(sceneInView, ({ postCombat }, scene) => postCombat.setOutcome(scene, "failure")),
      openReport: actingOn(sceneInView, (client, scene) => openScreen(client, onDemand("report"), scene)),
      dismissPostCombat: actingOn(sceneInView, confirmDismissing),
    },
  };

  static override PARTS: WindowParts = singlePart("panel");

  private announcer: HTMLElement | undefined;
  /** A list that is opened by a key or a tap gets the focus, since it comes after all of the buttons, maybe out of view. */
  private isListWanted = false;

  constructor(client: Client, position: Partial<WindowPlace> = savedPlace(PANEL_ID) ?? usualPanelPlace()) {
    super(client, { position });
  }

  private static onOpenAction(this: BattlePanel, event: PointerEvent, { dataset }: HTMLElement): void {
    const { client } = this;
    const opened = dataset.key === client.selection.opened ? null : (dataset.key ?? null);
    this.isListWanted =
      opened === "other" || (opened !== null && (event.detail === 0 || event.pointerType === "touch"));
    client.select({ opened, refusal: null, ...(dataset.unit && { picked: dataset.unit }) });
  }

  /** Escape closes every window, and is pressed for many other reasons in a turn. Here it only shuts an open list. */
  override async close(options?: ClosingOptions): Promise<this> {
    if (!options?.closeKey || !fightInView(this.client)) return super.close(options);
    this.client.select({ opened: null });
    return this;
  }

  frameBoard(): void {
    const fight = fightInView(this.client);
    if (fight) frameBoard(extentOf(fight, placedTokens(this.client, fight)), this.position.left);
  }

  override isWanted(): boolean {
    return fightInView(this.client) !== undefined || idleContext(this.client) !== undefined;
  }

  protected async prepare(): Promise<PanelContext> {
    const fight = fightInView(this.client);
    return fight ? fightContext(this.client, fight) : { idle: idleContext(this.client) };
  }

  protected override async onChange(name: string, target: HTMLElement): Promise<void> {
    if (name === "pick" && isTag(target, "select")) this.client.select({ picked: target.value, opened: null });
    else if (name === "sideColor" && isTag(target, "input")) await saveSideColor(this.client, target);
    else if (name === "tick") saveTicks(this.client, target);
    else await super.onChange(name, target);
  }

  protected override async _onRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onRender(context, options);
    const first = this.isListWanted ? this.element.querySelector<HTMLElement>(".bz-choices :is(input, button)") : null;
    if (first) this.isListWanted = false;
    first?.focus();
  }

  protected override onOpened(): void {
    keepPlace(this);
    // Outside the parts, since a live region that is itself replaced announces nothing.
    this.announcer = Object.assign(this.element.ownerDocument.createElement("div"), { className: "bz-announcer" });
    this.announcer.setAttribute("role", "status");
    this.element.append(this.announcer);
  }

  /** Tells screen readers. */
  announce(text: string): void {
    if (this.announcer) this.announcer.textContent = text;
  }
}
