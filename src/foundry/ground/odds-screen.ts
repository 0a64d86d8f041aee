import { isSeating } from "../../engine/battle";
import { OddsCount } from "../../presentation/ground/odds";
import { isGround } from "../../rules";
import { open, type FightOnTable } from "../../screens/actions";
import { defineGroundScreen } from "../../screens/ground/declarations";
import { button, words, type Part, type Parts } from "../../screens/parts";
import { windowFor } from "../apps/screen-window";
import { inBackground, pause, t } from "../core/module";
import type { Client } from "../ui/client";

/** In milliseconds: less than a frame of counting, and then a rest for whatever else the tab has to do. */
const SLICE = 12;
const SLICES_BETWEEN_REDRAWS = 15;

/** Changes with whatever the odds depend on. Before deployment, that includes where the tokens stand. */
const stampOf = ({ id, ledger, tokens }: FightOnTable): string =>
  JSON.stringify([id, ledger.head.logged, isSeating(ledger.battle) ? [...tokens()] : []]);

/** Gives the button that opens the screen and starts a count, which goes on only while the screen is open. */
export function defineOddsScreen(client: Client): (fight: FightOnTable) => Part {
  let count: OddsCount | undefined;
  let counted = "";

  const oddsScreen = defineGroundScreen(
    { name: "odds", draft: {}, window: { icon: "scale-balanced", width: 380 } },
    ({ fight, view }) => {
      const data = { bars: count?.bars(view), runs: count?.runs ?? 0, total: count?.total ?? 0 };
      const parts: Parts = [
        counted !== stampOf(fight) && words(t("odds.stale"), "warning"),
        { kind: "template", partial: "bz-odds", data },
        words(t("odds.assumes"), "note"),
      ];
      const foot = count?.isRunning
        ? button({ key: "stop", label: t("odds.cancel"), onPress: () => () => void count?.stop() })
        : button({ key: "count", label: t("odds.again"), onPress: () => () => void countAnew(fight) });
      return { parts, foot };
    },
  );

  function countAnew(fight: FightOnTable): void {
    const { battle, head } = fight.ledger;
    count?.stop();
    count = isGround(battle) ? new OddsCount(battle, fight.boardFrame, fight.tokens(), head.logged) : undefined;
    counted = stampOf(fight);
    if (count) inBackground(keepCounting(count));
  }

  async function keepCounting(own: OddsCount): Promise<void> {
    const window = windowFor(client, oddsScreen(), undefined);
    for (let slice = 0; own.isRunning && window.isOpen; slice++) {
      await pause(0);
      const hadNone = own.runs === 0;
      own.countFor(SLICE);
      const isDue = hadNone && slice > 0 ? own.runs > 0 : slice % SLICES_BETWEEN_REDRAWS === 0;
      if (window.isOpen && (isDue || !own.isRunning)) window.refresh();
    }
  }

  return (fight) =>
    button({ key: "odds", label: t("odds.open"), onPress: () => [open(oddsScreen()), () => void countAnew(fight)] });
}
