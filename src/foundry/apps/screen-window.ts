import { fromJson } from "../../authority/records";
import type { Problem } from "../../engine/result";
import { centreOf } from "../../presentation/shapes";
import { wordBareProblem, wordProblem } from "../../presentation/wording";
import {
  perform,
  type Action,
  type Effect,
  type Host,
  type Opened,
  type Player,
  type Table,
} from "../../screens/actions";
import { actionOf, flatten, words, type Part } from "../../screens/parts";
import { controlOf, controlsIn, onDemand, SCREENS, showScreen, viewIn, type Shown } from "../../screens/screen";
import { participantOf, perspectiveOf, playersOf, type Fight } from "../combat/fight";
import { defaultOptions, type RuleSetPlugin, type Section } from "../combat/plugins";
import { Sequence } from "../core/async";
import { isTag } from "../core/dom";
import { textOfFile } from "../core/files";
import {
  askToConfirm,
  inBackground,
  MODULE_ID,
  notify,
  recordsOf,
  saveWorld,
  t,
  whenFetched,
  worldRecords,
} from "../core/module";
import { boardFrameOf, contextOf, saveRecords, sceneAround, sceneInView, withRegions } from "../scene/setup";
import { selectedTokensOn } from "../scene/tokens";
import { postNotice, whisperLine } from "../sync/chat";
import { wantedBoxes } from "../sync/push-to-host";
import { objectTokenOf } from "../sync/tracker";
import type { Client } from "../ui/client";
import { PANEL_WIDTH, usualPanelPlace } from "../ui/window-places";
import { BattleWindow, singlePart, type ClosingOptions, type WindowParts } from "./battle-window";

function valueOf(control: HTMLElement): unknown {
  if (!isTag(control, "input", "select", "textarea")) return undefined;
  if (["number", "range"].includes(control.type)) return control.value === "" ? undefined : Number(control.value);
  return control.matches("[type=checkbox]:not([value])") ? control.matches(":checked") : control.value;
}

const fightOn = ({ combats }: Client, scene: Scene | undefined): Fight | undefined =>
  combats.fightInView()?.scene === scene ? combats.fightInView() : combats.fightsOn(scene)[0];

export const allPlayers = (): Player[] =>
  game.users.filter(({ isGM }) => !isGM).map(({ id, name, character }) => ({ id, name, character: character?.name }));

function tableOf(client: Client, given: Scene | undefined): Table {
  const [scene, fight] = [game.scenes.get(given?.id ?? ""), fightOn(client, given)];
  const context = scene && contextOf(scene);
  return {
    t,
    viewer: participantOf(game.user, scene),
    world: worldRecords(),
    players: allPlayers,
    scene: context && {
      id: scene.id,
      name: scene.name,
      records: recordsOf(scene),
      setup: context.setup,
      boardFrame: boardFrameOf(context),
      selected: selectedTokensOn(scene).map(({ id }) => id ?? ""),
      defaultOptions: defaultOptions(client.plugins, context.setup),
      battles: client.combats.fightsOn(scene).map(({ battle }) => battle),
      isOnHold: client.combats.hasFightOnHold(scene),
      canHoldFights: true,
      targeted: [...game.user.targets].map(({ id }) => id),
      tokenOf(id) {
        const token = scene.tokens.get(id);
        return token && { ...objectTokenOf(token), centre: centreOf(client.mover.finalBoxOf(token)) };
      },
      withShapes: (layout) => withRegions(scene, layout),
    },
    fight: fight && {
      id: fight.combat.id,
      ledger: fight.ledger,
      view: perspectiveOf(fight),
      boardFrame: boardFrameOf(fight),
      playersOf: (id) => playersOf(fight, id).map(({ id, name, active }) => ({ id, name, isOnline: active })),
      tokens: () => wantedBoxes(client.mover, fight),
    },
  };
}

type Report = { news?: string; problem?: string };
type ScreenContext = Report & { sceneId?: string | null; parts: Part[]; foot?: Part[]; textLabel?: string };

/** Shows any screen, and carries out its actions. One that is a part of another window has this too, unopened. */
class ScreenWindow extends BattleWindow {
  static override PARTS: WindowParts = singlePart("screen");

  /** Each press is worked out from what the one before it left. */
  private readonly presses = new Sequence();
  private hasTyped = false;
  /** What came of the last press. */
  private report: Report = {};
  /** As it was built for the latest redraw, which reaches windows before the board. A press builds it afresh. */
  shown: Shown;

  constructor(
    client: Client,
    public opened: Opened,
    private readonly openedOn: Scene | undefined,
    id: string,
  ) {
    const { icon, width, height } = SCREENS.get(opened.screen)?.window ?? {};
    const place = width ? { width, top: 40, left: 96 } : { width: PANEL_WIDTH, ...usualPanelPlace() };
    const window = { title: `BATTLEZONES.screen.${opened.screen}`, icon: `fa-solid fa-${icon}`, resizable: !!height };
    super(client, {
      id,
      classes: [`battle-zones-${opened.screen}`, ...(height ? ["bz-fixed-height"] : [])],
      window,
      position: { ...place, height: height ?? "auto" },
    });
  }

  /** A screen of a scene stays with it. Any other follows what is in view. */
  private get scene(): Scene | undefined {
    const scope = SCREENS.get(this.opened.screen)?.scope;
    if (scope === "scene") return this.openedOn;
    return this.client.combats.fightInView()?.scene ?? (scope === "world" ? sceneInView() : undefined);
  }

  private readonly host: Host = {
    send: async (command) => {
      const fight = fightOn(this.client, this.scene);
      const answer = fight && (await this.client.send(fight, command));
      return answer?.ok ? undefined : (answer?.error ?? { code: "cancelled" });
    },
    save: (where, edit) =>
      this.client.saves.add(async () => {
        const made = edit(tableOf(this.client, this.scene));
        if (!made.ok) return made.error;
        await (where === "scene" && this.scene ? saveRecords(this.scene, made.changes) : saveWorld(made.changes));
        return void (made.news && this.host.tell(made.news));
      }),
    ask: async (question) => ((await askToConfirm(question)) ? undefined : { code: "cancelled" }),
    tell: (news, playerId) => {
      if (playerId) inBackground(whisperLine(news, playerId));
      else if (this.isOpen) this.report = { news };
      else notify("info", news);
    },
    announce: async (notice) => void (await postNotice(notice)),
    download(name, text) {
      const stem = name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
      foundry.utils.saveDataToFile(text, "application/json", `${MODULE_ID}-${stem}.json`);
    },
    redraft: (draft) => {
      this.opened = { ...this.opened, draft };
      this.client.refresh();
    },
    open: (opened) => openScreen(this.client, opened, this.scene),
    close: () => inBackground(this.close()),
    refuse: (problem) =>
      this.isOpen ? (this.report = { problem: this.word(problem) }) : notify("warn", this.word(problem)),
  };

  private show(): Shown {
    return showScreen(tableOf(this.client, this.scene), this.opened);
  }

  private word(problem: Problem): string {
    const fight = fightOn(this.client, this.scene);
    return fight ? wordProblem(perspectiveOf(fight), problem) : wordBareProblem(t, problem);
  }

  /** A window that is open already keeps its draft, unless it is now for something else. */
  openWith({ screen, draft }: Opened): void {
    const kept = Object.entries(this.opened.draft).filter(([name]) => SCREENS.get(screen)?.remembers?.includes(name));
    if (!this.isOpen || Object.keys(draft).length > 0)
      [this.opened, this.report] = [{ screen, draft: { ...Object.fromEntries(kept), ...draft } }, {}];
    this.shown = this.show();
    this.open();
    this.client.refresh();
  }

  /** Escape closes every window, and so spares one with something half typed. */
  override async close(options?: ClosingOptions): Promise<this> {
    if (options?.closeKey && this.hasTyped) return this;
    this.hasTyped = false;
    this.client.refresh();
    return super.close(options);
  }

  protected override isWanted(): boolean {
    this.shown = this.show();
    return this.shown !== undefined;
  }

  protected prepare(): ScreenContext {
    const { shown } = this;
    if (shown && "error" in shown) return { parts: [words(this.word(shown.error), "warning")] };
    // With no control to tab to, the keyboard can scroll only what can take the focus itself.
    const textLabel = controlsIn(shown?.parts).length === 0 ? t(`screen.${this.opened.screen}`) : undefined;
    const [parts, foot] = [flatten(shown?.parts), flatten(shown?.foot)];
    return { sceneId: this.scene?.id, parts, foot, textLabel, ...this.report };
  }

  press(element: HTMLElement): Promise<void> {
    const [value, file] = [valueOf(element), isTag(element, "input") ? element.files?.[0] : undefined];
    // Enter presses a button and then reports the text as changed, which would put back what that button has cleared.
    const field = this.hasTyped && element.matches("[type=text]") && controlOf(this.show(), element.dataset.key);
    if (field && field.kind === "text" && field.value === value) return Promise.resolve();
    // If the button goes, a second press of the key must not reach whatever takes its place.
    if (isTag(element, "button")) element.closest<HTMLElement>("section[tabindex]")?.focus();
    return this.inTurn(async () => {
      const control = controlOf(this.show(), element.dataset.key);
      if (file && control?.kind === "file") {
        // Choosing the same file again must count as a change.
        Object.assign(element, { value: "" });
        if (file.size > control.maxBytes) this.host.refuse(control.tooLarge);
        else await perform(this.host, actionOf(control, await textOfFile(file)));
      } else await perform(this.host, actionOf(control, value));
      if (control?.kind === "picks") this.hasTyped = true;
      if ((control?.kind === "button" || file) && !this.report.problem) {
        this.edits.forgetAll();
        this.hasTyped = false;
      }
    });
  }

  /** For a host's own part of a screen, such as a map, that has no control to press. */
  act(actionFor: (table: Table) => Action): Promise<void> {
    return this.inTurn(() => perform(this.host, actionFor(tableOf(this.client, this.scene))));
  }

  private inTurn(work: () => Promise<void> | undefined): Promise<void> {
    return this.presses.add(async () => {
      this.report = {};
      await work();
      this.client.refresh();
    });
  }

  protected override onOpened(): void {
    this.element.querySelector<HTMLElement>("[data-first]")?.focus();
  }

  /** Closing is animated, and a button can be pressed again meanwhile. */
  protected override async runHandler(name: string, control: HTMLElement): Promise<void> {
    // A number that is out of bounds has not reached the draft, so saving would send the one typed before it.
    const isSaving = control.matches(".bz-foot > .bz-primary");
    if (isSaving && ![...this.element.querySelectorAll("input")].every((field) => field.reportValidity())) return;
    if (this.isOpen) await (name === "press" ? this.press(control) : super.runHandler(name, control));
  }

  /** A field that only changes the draft follows each key, so that a preview keeps up. */
  protected override onTyping(field: HTMLElement): void {
    const action = actionOf(controlOf(this.show(), field.dataset.key), valueOf(field));
    if (typeof action !== "function" || !action.draft) return;
    this.hasTyped = true;
    this.host.redraft(action.draft);
  }
}

const windowId = ({ screen }: Opened, scene: Scene | undefined): string =>
  `battle-zones-${screen}${SCREENS.get(screen)?.scope === "scene" ? `-${scene?.id}` : ""}`;

/** The screen must be defined already. */
export function windowFor(client: Client, opened: Opened, scene: Scene | undefined): ScreenWindow {
  const id = windowId(opened, scene);
  return client.windows.get(id, () => new ScreenWindow(client, opened, scene, id));
}

const openWindows = (client: Client): ScreenWindow[] =>
  [...client.windows.opened].filter((each) => each instanceof ScreenWindow);

export const isScreenOpen = (client: Client, opened: Opened, scene: Scene): boolean =>
  openWindows(client).some(({ id }) => id === windowId(opened, scene));

export function openScreen(client: Client, opened: Opened, scene?: Scene): void {
  const openedOn = scene ?? client.combats.fightInView()?.scene ?? sceneInView();
  const show = (): void => windowFor(client, opened, openedOn).openWith(opened);
  if (SCREENS.has(opened.screen)) show();
  else inBackground(whenFetched(client.fetchScreens(), show));
}

export const openSetup = (client: Client, scene: Scene): void => openScreen(client, onDemand("setup"), scene);

export const copyText =
  (text: string): Effect =>
  async () =>
    void (await game.clipboard.copyPlainText(text));

/** Adds a GM's button to Foundry's settings, worded by that group of the language file. */
export function addSettingsMenu(
  client: Client,
  key: string,
  group: "anySystem" | "selfCheck",
  icon: string,
  opened: Opened,
): void {
  // Foundry makes and renders a new window at each click. This one hands over to the tab's only one.
  class Menu extends foundry.applications.api.ApplicationV2 {
    override render(): Promise<this> {
      openScreen(client, opened);
      return Promise.resolve(this);
    }
  }
  game.settings.registerMenu(MODULE_ID, key, {
    name: `BATTLEZONES.${group}.name`,
    label: `BATTLEZONES.${group}.open`,
    hint: `BATTLEZONES.${group}.hint`,
    icon: `fa-solid fa-${icon}`,
    type: Menu,
    restricted: true,
  });
}

/** A screen as a part of the panel, or of another window. */
export function screenSection(client: Client, opened: Opened, scene: Scene): Section | undefined {
  const view = viewIn(showScreen(tableOf(client, scene), opened));
  return view && { template: "partials/screen", data: { opened, sceneId: scene.id, parts: flatten(view.parts) } };
}

export function screensPlugin(client: Client): RuleSetPlugin {
  const openedAround = (control: HTMLElement): Opened =>
    Object(fromJson(control.closest<HTMLElement>("[data-screen]")?.dataset.screen));
  return {
    marks: (_fight, tokens) => openWindows(client).flatMap((window) => viewIn(window.shown)?.marks?.(tokens) ?? []),
    handlers: {
      openScreen: (button) => openScreen(client, openedAround(button), sceneAround(button)),
      press(control) {
        const opened = openedAround(control);
        return Object.assign(windowFor(client, opened, sceneAround(control)), { opened }).press(control);
      },
    },
  };
}
