import { flagSchema } from "../../engine/schemas";
import { ODDS_RUNS, OddsCount } from "../../presentation/ground/odds";
import { squareAt } from "../../presentation/ground/tokens";
import { isGround } from "../../rules/rule-sets";
import { fightLink } from "../cards/controls";
import { whisper } from "../chat/whisper";
import { button, card, element, line, note, section, slip, strong, type Html } from "../chat/widgets";
import { currentFight, type Fight, type FightView } from "../fight";
import { after } from "../guarded";
import { boardFrameOf } from "../pages";
import { fightViewOf, GM } from "../people";
import type { Session } from "../session";
import { spotOf, tokenBoxes, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { order } from "../verbs/play";
import { fightVerb, forGm, unitVerb, type Reply } from "../verbs/verb";
import { rosterVerb } from "./roster";

/** In milliseconds. Every script in the game shares one thread. */
const [SLICE, REST] = [40, 10];
const SLICES_BETWEEN_REPORTS = 200;

const progressOf = (count: OddsCount): string => t("odds.progress", { runs: count.runs, total: ODDS_RUNS });

const progressSlip = (fight: Fight, count: OddsCount): Html =>
  slip(line(progressOf(count)), button(t("odds.cancel"), fightLink(fight, "odds", { stop: true })));

function oddsCard(fight: Fight, count: OddsCount): Html {
  const bars = count
    .bars(fightViewOf(fight, GM).view)
    .map(({ name, text, percent, color }) => [
      line(name, " ", strong(text)),
      element("div", `height:10px;width:${percent}%;background:${color}`, " "),
    ]);
  const now = currentFight();
  const isStale = now?.number !== fight.number || now.ledger.head.logged !== fight.ledger.head.logged;
  const stale = isStale && line(strong(t("odds.stale")));
  return card({ title: t("odds.open"), subtitle: progressOf(count) }, section(stale, bars, note(t("odds.assumes"))));
}

function countOddsFor(session: Session, { fight, view }: FightView): Reply {
  // The button is posted only in a Ground Grid fight, so in any other it is left over.
  if (!isGround(view.battle)) return { code: "earlierFight" };
  const begun = OddsCount.of(view.battle, boardFrameOf(fight), tokenBoxes(fight, view), fight.ledger.head.logged);
  if (!begun.ok) return begun.error;
  const { count } = begun;
  session.odds = count;
  const countOn = (slice: number): void => {
    if (session.odds !== count) return;
    count.countFor(SLICE);
    if (!count.isRunning) return whisper(GM, oddsCard(fight, count));
    if (slice % SLICES_BETWEEN_REPORTS === 0) whisper(GM, progressSlip(fight, count));
    after(REST, () => countOn(slice + 1));
  };
  after(REST, () => countOn(1));
  return progressSlip(fight, count);
}

export const groundVerbs = {
  roster: rosterVerb,

  odds: forGm(
    fightVerb({ stop: flagSchema }, (fightView, { stop }, { session }) =>
      stop ? void session.odds?.stop() : countOddsFor(session, fightView),
    ),
  ),

  /** It looks where the token stands when it is clicked. */
  here: unitVerb({}, (fightView, { id }, _values, { session }) => {
    const token = tokenOn(fightView.fight, id);
    const at = token && squareAt(boardFrameOf(fightView.fight), spotOf(token));
    return order(session, fightView, { type: "seat", unit: id, at });
  }),
};
