import { fromJson } from "../../authority/records";
import { receivedSchema } from "../../engine/command";
import { parse } from "../../engine/result";
import { skipQuestion } from "../../presentation/status-view";
import type { AnyCommand } from "../../rules";
import { perspectiveOf } from "../combat/fight";
import type { RuleSetPlugin, Section } from "../combat/plugins";
import { isElement, isTag } from "../core/dom";
import { askToConfirm, inBackground, MODULE_ID, templatePath } from "../core/module";
import { renderSection } from "../core/templates";
import type { Client } from "../ui/client";
import { Edits, pressOnce, watchMenus } from "./gestures";
import { Morpher } from "./morph";

const { ApplicationV2, HandlebarsApplicationMixin } = foundry.applications.api;

export type RenderContext = foundry.applications.api.ApplicationV2.RenderContext;
export type RenderOptions = foundry.applications.api.HandlebarsApplicationMixin.RenderOptions &
  foundry.applications.api.ApplicationV2.RenderOptions;
export type ClosingOptions = Partial<foundry.applications.api.ApplicationV2.ClosingOptions>;
export type WindowOptions = foundry.applications.api.ApplicationV2.DefaultOptions;
export type WindowParts = Record<string, foundry.applications.api.HandlebarsApplicationMixin.HandlebarsTemplatePart>;

/** The command that a control holds as JSON. */
export function commandIn(json: string | undefined): AnyCommand | undefined {
  const command = parse(receivedSchema, fromJson(json), "command");
  return command.ok ? command.value : undefined;
}

/** A text field whose value is sent as the `note` of the following button's command. */
const isNote = (target: EventTarget | null): target is HTMLInputElement & { dataset: { note: string } } =>
  isTag(target, "input") && "note" in target.dataset;

const foldsIn = (root: Element): Iterable<HTMLDetailsElement> =>
  root.querySelectorAll<HTMLDetailsElement>("details[data-fold]");

export function singlePart(template: string): WindowParts {
  return { body: { template: templatePath(template) } };
}

export async function renderSections(
  plugins: readonly RuleSetPlugin[],
  ask: (plugin: RuleSetPlugin) => Section | undefined,
): Promise<string> {
  const sections = plugins.flatMap((plugin) => ask(plugin) ?? []);
  return (await Promise.all(sections.map(renderSection))).join("");
}

/**
 * What all of the module's windows share. Each is updated in place when anything changes, and sends the command in a
 * button's `data-command` or a `data-menu` select's value. `data-focus` names a control from one render to the next, and
 * `data-fold` a `details` element.
 */
export abstract class BattleWindow extends HandlebarsApplicationMixin(ApplicationV2) {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: [MODULE_ID],
    actions: { command: BattleWindow.onCommand, plugin: BattleWindow.onPlugin },
  };

  private closing: Promise<unknown> = Promise.resolve();
  protected readonly edits = new Edits();
  private readonly morphers = new Map<string, Morpher>();
  /** The buttons whose work is under way. */
  private readonly busy = new Set<string>();
  private readonly unfolded = new Map<string, boolean>();

  constructor(
    readonly client: Client,
    options: ConstructorParameters<typeof ApplicationV2>[0] = {},
  ) {
    super(options);
  }

  private static async onCommand(this: BattleWindow, _event: PointerEvent, button: HTMLElement): Promise<void> {
    const field = button.previousElementSibling;
    await this.send(button.dataset.command, isNote(field) ? field.value.trim() : undefined);
  }

  private static onPlugin(this: BattleWindow, _event: PointerEvent, target: HTMLElement): Promise<void> {
    return this.unlessBusy(target, () => this.runHandler(target.dataset.do ?? "", target));
  }

  /** A button that is pressed again before its work is done does nothing. */
  async unlessBusy({ id }: HTMLElement, work: () => Promise<unknown>): Promise<void> {
    if (this.busy.has(id)) return;
    this.busy.add(id);
    try {
      await work();
    } finally {
      this.busy.delete(id);
    }
  }

  private async send(json: string | undefined, note?: string): Promise<void> {
    const fight = this.client.combats.fightInView();
    const command = commandIn(json);
    if (!fight || !command) return;
    const question = skipQuestion(perspectiveOf(fight), command);
    if (question && !(await askToConfirm(question))) return;
    await this.client.send(fight, Object.assign(command, note && { note }));
  }

  protected async runHandler(name: string, target: HTMLElement): Promise<void> {
    const handlers = this.client.plugins.all.flatMap(({ handlers = {} }) => Object.entries(handlers));
    await new Map(handlers).get(name)?.(target);
  }

  get isOpen(): boolean {
    return this.client.windows.opened.has(this);
  }

  /** The data for the templates. */
  protected abstract prepare(): object | Promise<object | undefined>;

  /** Whether there is still anything for the window to show. */
  protected isWanted(): boolean {
    return true;
  }

  open(): void {
    this.client.windows.opened.add(this);
    inBackground(this.closing.then(() => (this.isOpen ? this.render({ force: true }) : this)));
  }

  /** Closing is animated. The window counts as closed from the start, so that it can be opened again meanwhile. */
  override async close(options?: ClosingOptions): Promise<this> {
    this.client.windows.opened.delete(this);
    this.closing = super.close(options);
    await this.closing;
    return this;
  }

  refresh(): void {
    inBackground(this.isWanted() ? this.render() : this.close());
  }

  protected override async _prepareContext(options: RenderOptions): Promise<RenderContext> {
    return { ...(await super._prepareContext(options)), ...(await this.prepare()) };
  }

  protected override _replaceHTML(parts: Record<string, HTMLElement>, content: HTMLElement, options: object): void {
    const focused = content.querySelector<HTMLElement>(":focus");
    for (const fold of foldsIn(content)) this.unfolded.set(fold.dataset.fold ?? "", fold.open);
    const newParts = Object.entries(parts).filter(([name, fresh]) => !this.updatePart(name, fresh, content));
    if (newParts.length > 0) super._replaceHTML(Object.fromEntries(newParts), content, options);
    for (const plugin of this.client.plugins.all) plugin.onRender?.(content);
    if (focused && !content.querySelector(":focus:not(:disabled)")) this.focusOn(focused.dataset.focus);
  }

  /** False if the part is not shown yet, and is Foundry's to insert. */
  private updatePart(name: string, fresh: HTMLElement, content: HTMLElement): boolean {
    for (const fold of foldsIn(fresh)) fold.open = this.unfolded.get(fold.dataset.fold ?? "") ?? fold.open;
    const morpher = this.morphers.get(name) ?? new Morpher();
    this.morphers.set(name, morpher);
    const shown = this.parts[name];
    if (!shown || !content.contains(shown)) {
      morpher.identify(fresh);
      return false;
    }

    morpher.morph(shown, fresh, (field) => this.edits.has(field));
    return true;
  }

  protected override async _onFirstRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onFirstRender(context, options);
    const { element, edits } = this;
    this.client.windows.opened.add(this);
    edits.watch(element);
    pressOnce(element);
    watchMenus(element, edits, (menu) => this.saveField(menu, () => this.send(menu.value)));
    element.addEventListener("change", ({ target }) => {
      const name = isElement(target) && target.dataset.change;
      if (!name || (isTag(target, "input") && !target.reportValidity())) return;
      this.saveField(target, () => this.onChange(name, target));
    });
    element.addEventListener("input", ({ target }) => {
      if (isElement(target) && target.matches("[type=text], [type=number], textarea")) this.onTyping(target);
    });
    // Foundry would take these keys to cycle tokens and pause the game.
    element.addEventListener("keydown", (event) => {
      if (["Tab", " ", "Enter"].includes(event.key)) event.stopPropagation();
      // Enter in a field presses the button that it goes with.
      const { key, repeat, target } = event;
      if (key !== "Enter" || repeat || !isTag(target, "input")) return;
      const button =
        target.closest(".bz-row")?.querySelector(".bz-primary") ?? element.querySelector(".bz-foot > .bz-primary");
      if (isTag(button, "button")) button.click();
    });
    this.onOpened();
  }

  /** Runs once for each time that the window's element is made. */
  protected onOpened(): void {}

  /** Redraws afterwards, since the value may have been refused or capped. */
  private saveField(field: HTMLElement, save: () => Promise<unknown>): void {
    inBackground(this.edits.whileSaving(field, save).finally(() => this.isOpen && this.refresh()));
  }

  protected onTyping(_field: HTMLElement): void {}

  protected onChange(name: string, target: HTMLElement): Promise<void> {
    return this.runHandler(name, target);
  }

  /** Focuses the control with that `data-focus`, or else the one most likely to be wanted. */
  focusOn(key: string = ""): void {
    const controls = [
      ...this.element.querySelectorAll<HTMLElement>(".window-content :is(button, select, input):enabled"),
    ];
    const same = controls.find(({ dataset }) => key !== "" && dataset.focus === key);
    // Foundry's keys do not work from within a text field.
    const usable = controls.filter((control) => !control.matches("[aria-disabled=true], [data-note]"));
    const main = usable.find((control) => control.closest("[data-main]"));
    (same ?? main ?? usable.find((control) => control.matches(".bz-end-turn")) ?? usable[0])?.focus();
  }
}
