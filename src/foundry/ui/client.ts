import { ruleOn, type Participant } from "../../authority/permission";
import type { Battle } from "../../engine/battle";
import type { Problem } from "../../engine/result";
import type { Ticks } from "../../presentation/areas";
import type { Point } from "../../presentation/shapes";
import type { AnyCommand, Command } from "../../rules";
import type { Fight } from "../combat/fight";
import { Plugins, type Services } from "../combat/plugins";
import { Sequence } from "../core/async";
import { Warnings } from "../core/module";
import { Combats } from "../runner/combats";
import type { Answer, MadeCharge } from "../runner/outbox";
import { TokenMover } from "../scene/tokens";
import { PostCombat } from "./post-combat";

export interface ShownRefusal {
  readonly problem: Problem;
  readonly command?: AnyCommand | undefined;
  /** Called instead of resending the command, when the GM overrides the refusal in this tab. */
  readonly override?: () => unknown;
  /** For a refusal with no command: whether its cause is still there. */
  readonly lasts?: (battle: Battle) => boolean;
}

/** What this tab's user has selected. It is never stored, and the rules do not depend on it. */
interface Selection {
  /** The unit that the user picked. Null means the awaited one. */
  readonly picked: string | null;
  /** The key of the action button whose targets or places are listed. */
  readonly opened: string | null;
  /** Whom the opened area catches, where the user has changed that. */
  readonly ticks: Ticks;
  readonly refusal: ShownRefusal | null;
  /** Whether the panel shows what the unit could do if it had the turn. */
  readonly isPlanning: boolean;
  /** The move that arrow keys are plotting, from the token's centre on. */
  readonly trail: { readonly points: readonly Point[]; readonly command: Command } | null;
}

export const NO_SELECTION: Selection = {
  picked: null,
  opened: null,
  ticks: {},
  refusal: null,
  isPlanning: false,
  trail: null,
};

/** An answer that takes longer than this is shown as awaited. */
const SLOW_MS = 600;

/** Batches redraws of the overlay and the open windows: many requests in one tick cause one redraw. */
export class Redraws {
  private readonly listeners: (() => void)[] = [];
  private readonly shared = new Map<string, unknown>();
  private isDue = false;

  add(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Caches a value for the overlay and the windows, until the next redraw is requested. */
  share<Value>(name: string, workOut: () => Value): Value {
    if (!this.shared.has(name)) this.shared.set(name, workOut());
    // Each name is always used with the same type.
    return this.shared.get(name) as Value;
  }

  request(): void {
    this.shared.clear();
    if (this.isDue) return;
    this.isDue = true;
    setTimeout(() => {
      this.isDue = false;
      for (const listener of this.listeners) listener();
    }, 0);
  }
}

type ModuleWindow = { refresh(): void };

export class Windows {
  /** A window adds itself as it opens, and removes itself as it starts to close. */
  readonly opened = new Set<ModuleWindow>();
  private readonly byKey = new Map<string, ModuleWindow>();

  /** The window with that key, created on first use. */
  get<Made extends ModuleWindow>(key: string, create: () => Made): Made {
    if (!this.byKey.has(key)) this.byKey.set(key, create());
    return this.byKey.get(key) as Made;
  }

  refresh(): void {
    for (const window of this.opened) window.refresh();
  }
}

/** This browser tab's state. `main.ts` makes one and passes it to each part of the module. */
export class Client implements Services {
  readonly plugins = new Plugins();
  readonly warnings = new Warnings();
  readonly mover = new TokenMover();
  readonly combats: Combats = new Combats(this);
  readonly postCombat: PostCombat = new PostCombat(this);
  readonly windows = new Windows();
  readonly redraws = new Redraws();
  /** Runs edits of scenes and world records one at a time, since each reads what the previous one saved. */
  readonly saves = new Sequence();
  private selected = NO_SELECTION;
  private readonly sending = new Set<string>();
  /** The commands whose answers are overdue, as while another GM tab takes over. */
  readonly overdue = new Set<AnyCommand>();
  /** The refusals that this tab's own copy of the battle has borne out. */
  private readonly borneOut = new WeakSet<ShownRefusal>();

  /** `fetchScreens` defines the screens that are not loaded at start-up. */
  constructor(readonly fetchScreens: () => Promise<void>) {}

  get selection(): Selection {
    return this.selected;
  }

  select(changes: Partial<Selection>): void {
    this.selected = { ...this.selected, ...("opened" in changes && { ticks: {} }), ...changes };
    this.refresh();
  }

  /** The refusal to show: none once its cause has gone. */
  refusalIn({ battle, setup }: Fight, viewer: Participant): ShownRefusal | null {
    const { refusal } = this.selected;
    // It is dropped for good, or it would show again with the next such cause.
    if (refusal?.lasts?.(battle) === false) this.selected = { ...this.selected, refusal: null };
    if (!refusal?.command) return this.selected.refusal;
    const ruling = ruleOn(battle, refusal.command, viewer, setup.enforcement);
    if (ruling.ok || ruling.error.code !== refusal.problem.code) return this.borneOut.has(refusal) ? null : refusal;
    this.borneOut.add(refusal);
    return refusal;
  }

  refresh(): void {
    this.redraws.request();
  }

  /** Sends what the user clicked or dragged, and shows them any refusal. A double click sends it once. */
  async send(fight: Fight, command: AnyCommand): Promise<Answer | undefined> {
    const key = JSON.stringify(command);
    if (this.sending.has(key)) return undefined;
    this.sending.add(key);
    try {
      for (const plugin of this.plugins.serving(fight.battle.rules)) {
        if (plugin.confirm && !(await plugin.confirm(fight, command))) return undefined;
      }
      return await this.submit(fight, command);
    } finally {
      this.sending.delete(key);
    }
  }

  /** As `send`, for a roll that was already made: no confirmation, and identical commands are both sent. */
  async submit(fight: Fight, command: AnyCommand, charge?: MadeCharge): Promise<Answer> {
    const earlier = this.selected.refusal;
    const timer = setTimeout(() => {
      this.overdue.add(command);
      this.refresh();
    }, SLOW_MS);
    const answer = await this.combats
      .runnerOf(fight.combat)
      .outbox.submit(command, charge)
      .finally(() => {
        clearTimeout(timer);
        this.overdue.delete(command);
      });
    // Keep a newer refusal, which is about another command.
    const later = this.selected.refusal === earlier ? null : this.selected.refusal;
    this.select(answer.ok ? { opened: null, refusal: later } : { refusal: { problem: answer.error, command } });
    return answer;
  }
}
