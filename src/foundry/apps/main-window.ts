import { readAppeals } from "../../authority/appeals";
import type { LogEntry } from "../../authority/log";
import { findUnit, isSeating } from "../../engine/battle";
import { chatItem, logItem } from "../../presentation/log-view";
import { boundsOf } from "../../presentation/polygons";
import { presenterOf } from "../../presentation/presenters";
import { centreOf, contains, cornersOf, type Rect } from "../../presentation/shapes";
import { awaitedIn, statusLine } from "../../presentation/status-view";
import { onDemand } from "../../screens/screen";
import { frameBoard } from "../canvas/camera";
import { perspectiveOf, type Fight } from "../combat/fight";
import { inBackground, MODULE_ID, notify, t } from "../core/module";
import { boardFrameOf, enabledContext, sceneInView } from "../scene/setup";
import { NO_SELECTION, type Client } from "../ui/client";
import { extentOf, placedTokens, selectedView } from "../ui/selected-view";
import { BoardWindow } from "./board-window";
import { BattlePanel, openSheet } from "./panel";
import { openScreen, openSetup } from "./screen-window";

/** On a screen this narrow the panel would cover the canvas. The styles have the same figure. */
const PHONE_WIDTH = 700;

/** Of the panel and the board window, which holds the same buttons, one is open at a time. */
export class MainWindow {
  private window: BattlePanel | undefined;
  private lastOpenReason = "";
  /** What the canvas was last aimed at, and the part of the map that it showed if that was not all of the board. */
  private framed: { readonly key: string; readonly part: Rect | undefined } | undefined;

  constructor(private readonly client: Client) {}

  get current(): BattlePanel {
    return (this.window ??=
      canvas.initialized && innerWidth > PHONE_WIDTH ? new BattlePanel(this.client) : this.newBoardWindow());
  }

  private newBoardWindow(): BoardWindow {
    const window: BoardWindow = new BoardWindow(this.client, () => {
      // It also closes by itself as a fight ends, and may be opening again already.
      const isDismissed = this.window === window && !window.isOpen && window.isWanted();
      // On a phone with no canvas it is closed to reach the sidebar, which the panel would cover.
      if (isDismissed && (canvas.initialized || innerWidth > PHONE_WIDTH)) this.show(new BattlePanel(this.client));
    });
    return window;
  }

  private show(window: BattlePanel): void {
    this.window = window;
    if (window.isWanted()) window.open();
    this.client.refresh();
  }

  toggleBoard(): void {
    const previous = this.current;
    if (previous instanceof BoardWindow && !previous.isOpen) return previous.open();
    this.show(previous instanceof BoardWindow ? new BattlePanel(this.client) : this.newBoardWindow());
    inBackground(previous.close());
  }

  play(fight: Fight, entry: LogEntry): void {
    if (this.window instanceof BoardWindow) this.window.play(fight, entry);
  }

  /** Opens Start a fight, or the fight that is running. */
  start(): void {
    if (this.client.combats.runnerInView()) this.current.open();
    else openScreen(this.client, onDemand("start"));
  }

  /** Without a canvas there are no scene controls, and a phone has no keys, so the button stays during a fight. */
  addToTracker(tracker: HTMLElement): void {
    tracker.querySelector(".battle-zones-open")?.remove();
    const isRunning = !!this.client.combats.runnerInView();
    if (isRunning ? canvas.initialized : !game.user.isGM || !sceneInView()) return;
    const button = tracker.ownerDocument.createElement("button");
    const textContent = t(isRunning ? "title" : "screen.start");
    Object.assign(button, { type: "button", className: "battle-zones-open", textContent });
    button.addEventListener("click", () => this.start());
    (tracker.querySelector("header") ?? tracker).append(button);
  }

  showWhenNeeded(): void {
    const window = this.current;
    const reason = window.isWanted() ? this.openReason() : "";
    if (reason !== "" && reason !== this.lastOpenReason && !window.isOpen) window.open();
    this.lastOpenReason = reason;

    const fight = this.client.combats.fightInView();
    if (fight && canvas.ready && !(window instanceof BoardWindow)) this.frame(fight, window);
  }

  /** Aims the canvas as a fight opens or its board is resized, and again if a token leaves the part that was shown. */
  private frame(fight: Fight, panel: BattlePanel): void {
    const boardFrame = boardFrameOf(fight);
    const { frame, cell } = boardFrame;
    const mayCloseIn = !isSeating(fight.battle) && !!presenterOf(fight.battle).extentOf?.(boardFrame);
    const key = JSON.stringify([fight.combat.id, frame, mayCloseIn]);
    const isSame = key === this.framed?.key;
    const part = this.framed?.part;
    if (isSame && !part) return;
    const tokens = placedTokens(this.client, fight);
    const boxes = [...tokens.values()];
    if (isSame && part && boxes.every((box) => contains(part, centreOf(box)))) return;
    const board = extentOf(fight, tokens);
    const subject = mayCloseIn && boxes.length > 0 ? { box: boundsOf(boxes.flatMap(cornersOf)), cell } : undefined;
    const shown = frameBoard(board, panel.position.left, subject);
    const isPartial = shown && (shown.width + 1 < board.width || shown.height + 1 < board.height);
    this.framed = { key, part: isPartial ? shown : undefined };
  }

  /** Changes whenever there is a new reason to show a window that the user has closed. */
  private openReason(): string {
    const store = this.client.combats.runnerInView()?.store;
    const fight = store?.fight();
    if (!fight) return `idle ${store?.combat.id}`;
    const view = perspectiveOf(fight);
    const awaited = awaitedIn(view).find(({ id }) => view.viewer.owns(id));
    const appeals = view.viewer.isGM ? readAppeals(fight.ledger).map(({ id }) => id) : [];
    const refusal = this.client.selection.refusal?.problem;
    return JSON.stringify([fight.combat.id, awaited && [awaited.id, fight.battle.round], appeals, refusal]);
  }
}

/** Puts a white flag on the tracker's rows of units that have left the fight, which get no skull. */
export function flagTheFled({ combats }: Client, tracker: HTMLElement): void {
  for (const flag of tracker.querySelectorAll(".battle-zones-fled")) flag.remove();
  const fight = combats.fightInView();
  if (!fight) return;
  for (const element of tracker.querySelectorAll<HTMLElement>("[data-combatant-id]")) {
    const row = fight.combat.combatants.get(element.dataset.combatantId ?? "");
    if (!row || findUnit(fight.battle, row.tokenId ?? "")?.status !== "gone" || row.isDefeated) continue;
    const [className, title] = ["battle-zones-fled fa-solid fa-flag", t("unit.gone")];
    const flag = Object.assign(tracker.ownerDocument.createElement("i"), { className, title, role: "img" });
    element.querySelector(".name")?.prepend(flag);
  }
}

/** These change things for someone who did not cause them, and may not be watching the chat. */
const HEADLINES = ["slipped", "appealAllowed", "appealDeclined"];
const TURN_CHANGES = ["turnStarted", "turnEnded", "phaseStarted", "seated", "undone", "redone"];

/** Tells this tab's user, and their screen reader, of a save in the fight that they are looking at. */
export function announceEntry(client: Client, panel: BattlePanel, fight: Fight, entry: LogEntry): void {
  const view = perspectiveOf(fight);
  const concernsViewer = (unit: unknown): boolean =>
    typeof unit !== "string" || (!view.viewer.isGM && view.viewer.owns(unit));
  const events = entry.events.filter(({ type, unit }) => HEADLINES.includes(type) && concernsViewer(unit));
  for (const line of logItem(view, { ...entry, events })?.lines ?? []) notify("info", line);
  panel.announce([...(chatItem(view, entry)?.lines ?? []), statusLine(view)].join(" "));
  const endsSelection = ({ type, unit }: LogEntry["events"][number]): boolean =>
    TURN_CHANGES.includes(type) && (type !== "turnEnded" || entry.by === view.viewer.id || concernsViewer(unit));
  if (entry.events.some(endsSelection)) client.select(NO_SELECTION);
}

export function registerKeybindings(client: Client, mainWindow: MainWindow): void {
  function register(name: string, key: string, restricted: boolean, onDown: () => boolean): void {
    game.keybindings.register(MODULE_ID, name, {
      name: `BATTLEZONES.key.${name}`,
      editable: [{ key, modifiers: [foundry.helpers.interaction.KeyboardManager.MODIFIER_KEYS.ALT] }],
      restricted,
      onDown,
    });
  }
  function bind(name: string, key: string, act: (fight: Fight) => unknown, restricted: boolean = false): void {
    register(name, key, restricted, () => {
      const fight = client.combats.fightInView();
      if (fight) inBackground(Promise.resolve(act(fight)));
      return fight !== undefined;
    });
  }
  register("start", "KeyG", true, () => {
    mainWindow.start();
    return true;
  });
  bind("focus", "KeyA", async () => {
    await mainWindow.current.render({ force: true });
    mainWindow.current.focusOn();
  });
  bind("endTurn", "KeyN", (fight) => {
    const { unit, actions } = selectedView(client, fight);
    // Pressed again, it leaves the choice to the order.
    const asks = actions.some(({ key, question }) => key === "endTurn" && question);
    if (asks && client.selection.opened !== "endTurn") return client.select({ opened: "endTurn" });
    return unit && client.send(fight, { type: "endTurn", unit: unit.id });
  });
  bind("sheet", "KeyU", (fight) => {
    const { unit } = selectedView(client, fight);
    return unit && openSheet(client, unit.id);
  });
  bind("board", "KeyB", () => mainWindow.toggleBoard());
  bind("undo", "KeyZ", (fight) => client.send(fight, { type: "undo" }), true);
  bind("redo", "KeyY", (fight) => client.send(fight, { type: "redo" }), true);
}

/** The module's buttons among Foundry's token controls. */
export class SceneControlButtons {
  private offersPanel = false;

  constructor(
    private readonly client: Client,
    private readonly mainWindow: MainWindow,
  ) {}

  addTo(controls: Record<string, foundry.applications.ui.SceneControls.Control>): void {
    const tools = controls.tokens?.tools;
    if (!tools) return;
    const add = (key: string, icon: string, visible: boolean, onChange: () => void): void => {
      const name = `${MODULE_ID}-${key}`;
      const look = { title: t(`control.${key}`), icon: `fa-solid fa-${icon}`, button: true };
      tools[name] = { ...look, name, order: Object.keys(tools).length, visible, onChange };
    };
    add("start", "person-burst", game.user.isGM, () => this.mainWindow.start());
    add("setup", "chess-board", game.user.isGM, () => {
      const scene = sceneInView();
      if (scene) openSetup(this.client, scene);
    });
    add("panel", "chess-rook", enabledContext(sceneInView()) !== undefined, () => this.openPanel());
  }

  /** Foundry builds the scene controls once, so it must be told when the panel's button comes or goes. */
  update(): void {
    if (!canvas.ready) return;
    const isEnabled = enabledContext(sceneInView()) !== undefined;
    if (isEnabled !== this.offersPanel) inBackground(ui.controls.render({ reset: true }));
    this.offersPanel = isEnabled;
  }

  private openPanel(): void {
    const window = this.mainWindow.current;
    if (window.isWanted()) window.open();
    else openScreen(this.client, onDemand("rules"));
  }
}

/** Partial renders repeat the hook, and the form's markup differs between versions, so this asks little of it. */
export function addToSceneConfig(client: Client, scene: Scene, element: HTMLElement): void {
  element.querySelector(".battle-zones-config")?.remove();
  const create = <Tag extends "div" | "label" | "button">(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]>,
  ): HTMLElement => Object.assign(element.ownerDocument.createElement(tag), properties);
  const group = create("div", { className: "form-group battle-zones-config" });
  const fields = create("div", { className: "form-fields" });
  fields.append(
    create("button", { type: "button", textContent: t("setup.open"), onclick: () => openSetup(client, scene) }),
  );
  group.append(create("label", { textContent: t("title") }), fields);
  (element.querySelector('.tab[data-tab="basics"]') ?? element.querySelector(".window-content"))?.prepend(group);
}
