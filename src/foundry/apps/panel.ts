import { dismissAftermath, keepLog, putTokensBack } from "../aftermath";
import { saveToFile, startAfresh } from "../battle-files";
import { frameBoard } from "../canvas/camera";
import { isTag } from "../dom";
import { combatInView, fightInView, type Fight } from "../fights";
import { changeHand, hand, send } from "../hand";
import { t } from "../module";
import { boardFrameOf, sceneInView } from "../scenes";
import {
  askToConfirm,
  BattleWindow,
  singlePart,
  type ClosingOptions,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "./battle-window";
import { idleContext, panelContext } from "./panel-context";
import { openLog, openRules } from "./reference-windows";
import { openSetup } from "./scene-setup";
import { openSheet } from "./unit-sheet";
import { keepPlace, PANEL_WIDTH, savedPlace, usualPanelPlace, type WindowPlace } from "./window-places";

const PANEL_ID = "battle-zones-panel";

type Handler = (event: PointerEvent, target: HTMLElement) => Promise<void>;

const withFight =
  (act: (fight: Fight, target: HTMLElement) => unknown): Handler =>
  async (_event, target) => {
    const fight = fightInView();
    if (fight) await act(fight, target);
  };

const withCombat =
  (act: (combat: Combat.Stored) => unknown): Handler =>
  async () => {
    const combat = combatInView();
    if (combat) await act(combat);
  };

const withScene =
  (act: (scene: Scene) => unknown): Handler =>
  async () => {
    const scene = sceneInView();
    if (scene) await act(scene);
  };

/** The GM overrides the refusal on show; a player asks the GM to. */
function overrule(fight: Fight): unknown {
  const { command, override } = hand.refusal ?? {};
  if (!command) return undefined;
  if (!game.user.isGM) return send(fight, { type: "appeal", command });
  return override ? override() : send(fight, { ...command, override: true });
}

/** The window with the turn, the prompts and the action buttons. */
export class BattlePanel extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: PANEL_ID,
    window: { title: "BATTLEZONES.title", icon: "fa-solid fa-chess-rook" },
    position: { width: PANEL_WIDTH, height: "auto" },
    actions: {
      openAction: (_event: PointerEvent, { dataset: { key } }: HTMLElement) =>
        changeHand({ opened: key === hand.opened ? null : (key ?? null), refusal: null }),
      pick: (_event: PointerEvent, { dataset }: HTMLElement) =>
        changeHand({ picked: dataset.unit ?? null, opened: null }),
      dismissRefusal: () => changeHand({ refusal: null }),
      overrule: withFight(overrule),
      openSheet: withFight((_fight, { dataset }) => openSheet(dataset.unit ?? "")),
      openLog,
      openRules,
      openSetup: withScene(openSetup),
      frameBoard: BattlePanel.prototype.frameBoard,
      rollTheRest: withCombat((combat) => combat.rollAll()),
      endCombat: withCombat((combat) => combat.endCombat()),
      exportBattle: withCombat(saveToFile),
      startAfresh: withCombat(async (combat) => (await askToConfirm(t("panel.afreshQuestion"))) && startAfresh(combat)),
      putTokensBack: withScene(putTokensBack),
      keepLog: withScene(keepLog),
      dismissAftermath: withScene(dismissAftermath),
    },
  };

  static override PARTS: WindowParts = singlePart("panel");

  private announcer: HTMLElement | undefined;

  constructor(position: Partial<WindowPlace> = savedPlace(PANEL_ID) ?? usualPanelPlace()) {
    super({ position });
  }

  /** Escape closes every window, and is pressed for many other reasons in a turn. Here it only shuts an open list. */
  override async close(options?: ClosingOptions): Promise<this> {
    if (!options?.closeKey || !fightInView()) return super.close(options);
    changeHand({ opened: null });
    return this;
  }

  frameBoard(): void {
    const fight = fightInView();
    if (fight) frameBoard(boardFrameOf(fight).frame, this.id === PANEL_ID ? this.position.left : undefined);
  }

  override isWanted(): boolean {
    return fightInView() !== undefined || idleContext() !== undefined;
  }

  protected prepare(): Promise<object> {
    return panelContext();
  }

  protected override async onChange(name: string, target: HTMLElement): Promise<void> {
    if (name === "pick" && isTag(target, "select")) changeHand({ picked: target.value, opened: null });
    else await super.onChange(name, target);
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
