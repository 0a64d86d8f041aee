import { readAppeals } from "../../authority/appeals";
import { awaitedIn } from "../../presentation/status-view";
import { extend } from "../extensions";
import { combatInView, fightInView, perspectiveOf } from "../fights";
import { hand } from "../hand";
import { inBackground } from "../module";
import { BoardWindow } from "./board-window";
import { BattlePanel } from "./panel";
import { registerWindowPlaces } from "./window-places";

// Of the panel and the board window, which holds the same buttons, one is open at a time.

let current: BattlePanel | undefined;
let lastSummons = "";
let framedCombat: string | undefined;

export function mainWindow(): BattlePanel {
  return (current ??= canvas.initialized ? new BattlePanel() : new BoardWindow());
}

export function toggleBoard(): void {
  const previous = mainWindow();
  current = previous instanceof BoardWindow ? new BattlePanel() : new BoardWindow();
  inBackground(previous.close());
  current.open();
}

/** Changes whenever there is a new reason to show a window that the user has closed. */
function summons(): string {
  const fight = fightInView();
  if (!fight) return `idle ${combatInView()?.id}`;
  const view = perspectiveOf(fight);
  const awaited = awaitedIn(view).find(({ id }) => view.viewer.owns(id));
  const appeals = view.viewer.isGM ? readAppeals(fight.ledger).map(({ id }) => id) : [];
  return JSON.stringify([fight.combat.id, awaited && [awaited.id, fight.battle.round], appeals, hand.refusal?.problem]);
}

export function showWhenNeeded(): void {
  const window = mainWindow();
  const reason = window.isWanted() ? summons() : "";
  if (reason !== "" && reason !== lastSummons && !window.isOpen) window.open();
  lastSummons = reason;

  const fight = fightInView();
  if (fight && canvas.ready && fight.combat.id !== framedCombat) {
    framedCombat = fight.combat.id;
    window.frameBoard();
  }
}

export function registerMainWindow(): void {
  registerWindowPlaces();
  extend({ handlers: { toggleBoard } });
}
