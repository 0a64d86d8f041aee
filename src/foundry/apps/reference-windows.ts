import { readLog } from "../../authority/log";
import { logRounds } from "../../presentation/log-view";
import { presenterOf } from "../../presentation/presenters";
import { rulesInForce } from "../../presentation/rules-view";
import { perspectiveOf } from "../combat/fight";
import { sceneOptions } from "../combat/new-battle";
import { t } from "../core/module";
import { enabledContext, sceneInView } from "../scene/setup";
import type { Client } from "../ui/client";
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
    return this.client.combats.fightInView() !== undefined;
  }

  protected prepare(): object {
    const fight = this.client.combats.fightInView();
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
    const fight = this.client.combats.fightInView();
    const setup = (fight ?? enabledContext(sceneInView()))?.setup;
    if (!setup) return {};
    const options = fight ? { ...fight.battle.options } : sceneOptions(this.client.plugins, setup);
    return {
      name: t(`ruleSet.${setup.rules}`),
      rules: rulesInForce(t, presenterOf(setup), options, setup.enforcement),
    };
  }
}

export const openLog = (client: Client): void => client.windows.open("log", () => new LogWindow(client));
export const openRules = (client: Client): void => client.windows.open("rules", () => new RulesWindow(client));
