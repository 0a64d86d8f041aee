import type { AnyCommand } from "../../rules/commands";
import type { Fight } from "../combat/fight";
import { Plugins } from "../combat/plugins";
import type { Services } from "../combat/services";
import { Sequence } from "../core/sequence";
import { Warnings } from "../core/warnings";
import { Combats } from "../runner/combats";
import type { Answer, MadeCharge } from "../runner/outbox";
import { TokenMover } from "../scene/token-mover";
import { PostCombat } from "./post-combat";
import { Redraws } from "./redraws";
import { NO_SELECTION, type Selection } from "./selection";
import { Windows } from "./windows";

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

  get selection(): Selection {
    return this.selected;
  }

  select(changes: Partial<Selection>): void {
    this.selected = { ...this.selected, ...changes };
    this.refresh();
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
    const answer = await this.combats.runnerOf(fight.combat).outbox.submit(command, charge);
    // Keep a newer refusal, which is about another command.
    const later = this.selected.refusal === earlier ? null : this.selected.refusal;
    this.select(answer.ok ? { opened: null, refusal: later } : { refusal: { problem: answer.error, command } });
    return answer;
  }
}
