import { withSideColor } from "../../presentation/sides";
import { onDemand } from "../../screens/screen";
import { frameBoard } from "../canvas/camera";
import type { Fight } from "../combat/fight";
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
  singlePart,
  type ClosingOptions,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "./battle-window";
import { idleContext, panelContext, type PanelContext } from "./panel-context";
import { openScreen, openSetup } from "./screen-window";
import { openSheet } from "./unit-sheet";

type Handler = (this: BattleWindow, event: PointerEvent, target: HTMLElement) => Promise<void>;

/** A button that acts on something, and does nothing if that has gone since the panel was drawn. */
function actingOn<Subject>(
  find: (client: Client) => Subject | undefined,
  act: (client: Client, subject: Subject) => unknown,
): Handler {
  return async function (_event, button) {
    const subject = find(this.client);
    if (subject) await this.unlessBusy(button, async () => act(this.client, subject));
  };
}

const withButton = (act: (client: Client, data: DOMStringMap) => void): Handler =>
  async function (_event, { dataset }) {
    act(this.client, dataset);
  };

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
      pick: withButton((client, { unit }) => client.select({ picked: unit ?? null, opened: null })),
      plan: withButton((client, { unit = null }) =>
        client.select({ picked: unit, opened: null, isPlanning: !client.selection.isPlanning }),
      ),
      dismissRefusal: withButton((client) => client.select({ refusal: null })),
      overrule: actingOn(fightInView, overrule),
      openSheet: withButton((client, { unit }) => openSheet(client, unit ?? "")),
      openLog: withButton((client) => openScreen(client, onDemand("log"))),
      openRules: withButton((client) => openScreen(client, onDemand("rules"))),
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

  private static onOpenAction(
    this: BattlePanel,
    { detail, pointerType }: PointerEvent,
    { dataset }: HTMLElement,
  ): void {
    const { client } = this;
    const opened = dataset.key === client.selection.opened ? null : (dataset.key ?? null);
    this.isListWanted = opened === "other" || (opened !== null && (detail === 0 || pointerType === "touch"));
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

  protected prepare(): Promise<PanelContext> {
    return panelContext(this.client);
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

  protected override async _onFirstRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onFirstRender(context, options);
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
