import { readLog } from "../../authority/log";
import { logRounds } from "../../presentation/log-view";
import { presenterOf } from "../../presentation/presenters";
import { rulesInForce } from "../../presentation/rules-view";
import { fightInView, perspectiveOf } from "../fights";
import { t } from "../module";
import { enabledContext, optionsOf, sceneInView } from "../scenes";
import { BattleWindow, singlePart, type WindowOptions, type WindowParts } from "./battle-window";

/** More than this is shown only on request, since the window is redrawn after every command. */
const RECENT_ENTRIES = 300;

class LogWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: "battle-zones-log",
    window: { title: "BATTLEZONES.log.title", icon: "fa-solid fa-scroll", resizable: true },
    position: { width: 420, height: 520 },
    actions: { showAll: LogWindow.showAll },
  };

  static override PARTS: WindowParts = singlePart("log-window");

  private showsAll = false;

  private static showAll(this: LogWindow): void {
    this.showsAll = true;
    this.refresh();
  }

  protected override isWanted(): boolean {
    return fightInView() !== undefined;
  }

  protected prepare(): object {
    const fight = fightInView();
    if (!fight) return {};
    const from = this.showsAll ? 0 : fight.ledger.head.logged - RECENT_ENTRIES;
    const rounds = logRounds(perspectiveOf(fight), readLog(fight.ledger, from));
    return { rounds: rounds.map(({ title, items }) => ({ title, items: items.reverse() })).reverse(), more: from > 0 };
  }
}

class RulesWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: "battle-zones-rules",
    window: { title: "BATTLEZONES.rules.title", icon: "fa-solid fa-book-open", resizable: true },
    position: { width: 520, height: 600 },
  };

  static override PARTS: WindowParts = singlePart("rules-window");

  protected prepare(): object {
    const fight = fightInView();
    const setup = (fight ?? enabledContext(sceneInView()))?.setup;
    if (!setup) return {};
    const options = fight ? { ...fight.battle.options } : optionsOf(setup);
    return {
      name: t(`ruleSet.${setup.rules}`),
      rules: rulesInForce(t, presenterOf(setup), options, setup.enforcement),
    };
  }
}

let log: LogWindow | undefined;
let rules: RulesWindow | undefined;

export const openLog = (): void => (log ??= new LogWindow()).open();
export const openRules = (): void => (rules ??= new RulesWindow()).open();
