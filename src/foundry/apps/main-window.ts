import { readAppeals } from "../../authority/appeals";
import { awaitedIn } from "../../presentation/status-view";
import { perspectiveOf } from "../combat/fight";
import { inBackground } from "../core/module";
import type { Client } from "../ui/client";
import { BoardWindow } from "./board-window";
import { BattlePanel } from "./panel";

/** Of the panel and the board window, which holds the same buttons, one is open at a time. */
export class MainWindow {
  private window: BattlePanel | undefined;
  private lastOpenReason = "";
  private framedCombat: string | undefined;

  constructor(private readonly client: Client) {}

  get current(): BattlePanel {
    return (this.window ??= canvas.initialized ? new BattlePanel(this.client) : new BoardWindow(this.client));
  }

  toggleBoard(): void {
    const previous = this.current;
    this.window = previous instanceof BoardWindow ? new BattlePanel(this.client) : new BoardWindow(this.client);
    inBackground(previous.close());
    this.window.open();
  }

  showWhenNeeded(): void {
    const window = this.current;
    const reason = window.isWanted() ? this.openReason() : "";
    if (reason !== "" && reason !== this.lastOpenReason && !window.isOpen) window.open();
    this.lastOpenReason = reason;

    const fight = this.client.combats.fightInView();
    if (fight && canvas.ready && fight.combat.id !== this.framedCombat) {
      this.framedCombat = fight.combat.id;
      window.frameBoard();
    }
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
