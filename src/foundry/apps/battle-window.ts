import { receivedSchema } from "../../engine/command";
import { fromJson } from "../../authority/records";
import type { AnyCommand } from "../../rules/commands";
import { parse } from "../../engine/result";
import type { RuleSetPlugin, Section } from "../combat/plugins";
import { isElement, isTag } from "../core/dom";
import { inBackground, MODULE_ID, templatePath } from "../core/module";
import type { Client } from "../ui/client";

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

/** The second click of a double click lands on whatever the first one brought up. */
export const isRepeatedClick = (event: MouseEvent): boolean => event.detail > 1;

export function singlePart(template: string): WindowParts {
  return { body: { template: templatePath(template), scrollable: ["", ".bz-scroll"] } };
}

export async function renderSections(
  plugins: readonly RuleSetPlugin[],
  ask: (plugin: RuleSetPlugin) => Section | undefined,
): Promise<string> {
  const { renderTemplate } = foundry.applications.handlebars;
  const sections = plugins.flatMap((plugin) => ask(plugin) ?? []);
  const parts = await Promise.all(
    sections.map(({ template, data }) => renderTemplate(templatePath(template), { ...data })),
  );
  return parts.join("");
}

/**
 * What all of the module's windows share. Each is redrawn when anything changes, sends the command in a button's
 * `data-command` or a `data-menu` select's value, and keeps the keyboard's place by `data-focus` and open details by
 * `data-fold`.
 */
export abstract class BattleWindow extends HandlebarsApplicationMixin(ApplicationV2) {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: [MODULE_ID],
    actions: { command: BattleWindow.onCommand, plugin: BattleWindow.onPlugin },
  };

  private closing: Promise<unknown> = Promise.resolve();
  private focused: string | undefined;
  private readonly unfolded = new Map<string, boolean>();

  constructor(
    readonly client: Client,
    options: ConstructorParameters<typeof ApplicationV2>[0] = {},
  ) {
    super(options);
  }

  private static async onCommand(this: BattleWindow, event: PointerEvent, target: HTMLElement): Promise<void> {
    if (!isRepeatedClick(event)) await this.send(target.dataset.command);
  }

  private static onPlugin(this: BattleWindow, _event: PointerEvent, target: HTMLElement): Promise<void> {
    return this.runHandler(target.dataset.do ?? "", target);
  }

  private async send(json: string | undefined): Promise<void> {
    const fight = this.client.combats.fightInView();
    const command = commandIn(json);
    if (fight && command) await this.client.send(fight, command);
  }

  private async runHandler(name: string, target: HTMLElement): Promise<void> {
    for (const { handlers } of this.client.plugins.all) await handlers?.[name]?.(target);
  }

  get isOpen(): boolean {
    return this.client.windows.opened.has(this);
  }

  /** The data for the templates. */
  protected abstract prepare(): object | Promise<object>;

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
    const context = { ...(await super._prepareContext(options)), ...(await this.prepare()) };
    const active = options.isFirstRender ? null : this.element.querySelector<HTMLElement>(".window-content :focus");
    this.focused = active ? (active.dataset.focus ?? "") : undefined;
    if (!options.isFirstRender) for (const fold of this.folds()) this.unfolded.set(fold.dataset.fold ?? "", fold.open);
    return context;
  }

  protected override async _onFirstRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onFirstRender(context, options);
    this.client.windows.opened.add(this);
    this.element.addEventListener("change", ({ target }) => {
      if (isTag(target, "select") && "menu" in target.dataset) inBackground(this.send(target.value));
      else if (isElement(target) && target.dataset.change) inBackground(this.onChange(target.dataset.change, target));
    });
    // Foundry would take these keys to cycle tokens and pause the game.
    this.element.addEventListener("keydown", (event) => {
      if (["Tab", " ", "Enter"].includes(event.key)) event.stopPropagation();
    });
  }

  protected onChange(name: string, target: HTMLElement): Promise<void> {
    return this.runHandler(name, target);
  }

  protected override async _onRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onRender(context, options);
    for (const fold of this.folds()) fold.open = this.unfolded.get(fold.dataset.fold ?? "") ?? fold.open;
    for (const plugin of this.client.plugins.all) plugin.onRender?.(this.element);
    if (this.focused !== undefined && !this.element.querySelector(".window-content :focus")) this.focusOn(this.focused);
  }

  private folds(): Iterable<HTMLDetailsElement> {
    return this.element.querySelectorAll<HTMLDetailsElement>("details[data-fold]");
  }

  /** Focuses the control with that `data-focus`, or else the one most likely to be wanted. */
  focusOn(key: string = ""): void {
    const controls = [
      ...this.element.querySelectorAll<HTMLElement>(".window-content :is(button, select, input):enabled"),
    ];
    const same = controls.find(({ dataset }) => key !== "" && dataset.focus === key);
    (same ?? controls.find((control) => control.closest("[data-main]")) ?? controls[0])?.focus();
  }
}
