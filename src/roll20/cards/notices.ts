import { knownRuleCommand } from "../../authority/appeals";
import type { LogEntry } from "../../authority/log";
import { asExtra, canBeAllowed } from "../../authority/permission";
import { findUnit } from "../../engine/battle";
import type { Problem } from "../../engine/result";
import type { BattleEvent } from "../../engine/vocabulary";
import { cardItem, privatePart, type LogItem } from "../../presentation/log-view";
import { ONLOOKER, type Perspective } from "../../presentation/perspective";
import type { Notice } from "../../presentation/presenter";
import { COLORS } from "../../presentation/shapes";
import { sideColor } from "../../presentation/sides";
import { awaitedIn, beatenNotice, statusLine, yetToActLine } from "../../presentation/status-view";
import { wordProblem } from "../../presentation/wording";
import type { AnyCommand } from "../../rules";
import { stepsScreen } from "../../screens/reference";
import { link } from "../chat/links";
import { announce, announceWithNext, whisperGm } from "../chat/whisper";
import {
  banner,
  button,
  caption,
  card,
  line,
  note,
  section,
  strong,
  warning,
  type Content,
  type Html,
} from "../chat/widgets";
import type { Fight, FightView } from "../fight";
import { fightViewOf, GM } from "../people";
import { t } from "../text";
import { commandLink } from "./controls";
import { screenLink } from "./screen-card";

/** The tracker, the map and the prompts show these already. Roll20 counts no rounds, so those are announced. */
const ROUTINE_EVENTS: readonly BattleEvent["type"][] = ["turnStarted", "turnEnded", "seated", "appealed"];
const MAX_LINES = 12;
/** A win and a tally come last, and are never cut. */
const LAST_LINES = 2;
const HELP_TOPICS = ["what", "turn", "drag", "lost"];
const GM_HELP_TOPICS = ["setUp", "start", "tokens", "rulings"];

const asLines = (texts: readonly string[]): Content => texts.map((text) => line(text));

function itemBlock({ lines, waived, rolls = [] }: LogItem, secret?: true): Content {
  const count = lines.length - MAX_LINES;
  return [
    asLines(lines.slice(0, count > 0 ? MAX_LINES - LAST_LINES : undefined)),
    count > 0 && [note(t("roll20.moreInLog", { count })), asLines(lines.slice(-LAST_LINES))],
    line(rolls.map(({ formula }) => button(t("terrain.roll", { formula }), link("hazard", { formula, secret })))),
    note(waived),
  ];
}

const unfoldButton = (fight: Fight, { number }: LogEntry): Html =>
  button(t("tally.unfold"), screenLink(fight, stepsScreen({ entry: number })), "quiet");

export function noticeCard({ title, lists }: Notice): Html {
  const sections = lists.map(({ heading, lines }) => section(caption(heading), asLines(lines)));
  return card({ title }, sections);
}

/** Where the table chooses who is next, the tracker cannot show who is left. */
function announceTurn(fight: Fight, { events }: LogEntry): void {
  const { view } = fightViewOf(fight, ONLOOKER);
  const yetToAct = yetToActLine(view);
  const started = events.filter(({ type }) => type === "turnStarted");
  const holder = started.flatMap(({ unit = "" }) => findUnit(fight.battle, unit) ?? []).find(({ acting }) => acting);
  if (yetToAct && holder && !holder.hidden)
    announce(banner(sideColor(view, holder.side), line(strong(statusLine(view))), note(yetToAct)));
}

/** Under orders or in the attacker's own turn, a loss of HP or an NPC's fall is told with the next step, if one is due. */
function canWait(view: Perspective, { command, credits, events }: LogEntry): boolean {
  const { battle, isNpc } = view;
  const isDue = !!battle.orders || !!credits?.every(({ by }) => findUnit(battle, by)?.acting);
  const isMinor = (event: BattleEvent): boolean =>
    event.type === "hpLost" || (event.type === "fell" && event.units.every(isNpc));
  return isDue && !command && !!credits && events.every(isMinor) && !beatenNotice({ ...view, viewer: GM });
}

/** One card for everybody, and a whisper of whatever more the GM may know. */
export function postResult(fight: Fight, entry: LogEntry): void {
  // A seat that broke the rules is no routine.
  const omitted = ROUTINE_EVENTS.filter((type) => type !== "seated" || !entry.waived);
  const { view } = fightViewOf(fight, ONLOOKER);
  const { resultsOnly } = fight.setup;
  const open = cardItem(view, entry, omitted, resultsOnly);
  // Units in sight go by the players' names for them, or every line would seem to be news.
  const realNameOf = (id: string): string | undefined =>
    findUnit(fight.battle, id)?.hidden ? view.realNameOf?.(id) : undefined;
  const all = cardItem({ ...view, viewer: GM, realNameOf }, entry, omitted, resultsOnly);
  const actor = findUnit(fight.battle, entry.command?.unit ?? "");
  const color = actor && !actor.hidden ? sideColor(view, actor.side) : COLORS.acting;
  const secret = privatePart(open, all);
  // What has waited goes out with any step, unless that has nothing to tell and an NPC is about to act.
  const isNpcNext = !open && awaitedIn(view).some(({ id }) => view.isNpc(id));
  const tell = isNpcNext || canWait(view, entry) ? announceWithNext : announce;
  tell(!!open && banner(color, itemBlock(open), open.folded && unfoldButton(fight, entry)));
  if (secret) whisperGm(banner(color, itemBlock(secret, true), secret.folded && unfoldButton(fight, entry)));
  announceTurn(fight, entry);
}

/** The reason, with a way past it if there is one. An override holds only while nothing else has happened. */
export function refusalSlip(
  { fight, view }: FightView,
  problem: Problem,
  command?: AnyCommand,
  ...more: Content[]
): Html {
  const { viewer, battle } = view;
  const reason = wordProblem(view, problem);
  const known = command && canBeAllowed(battle, command, viewer) && knownRuleCommand(battle, command);
  if (!known || !known.ok) return warning(reason, more);
  const wayPast = viewer.isGM
    ? button(t("panel.override"), commandLink(fight, known.value, { overrule: fight.ledger.head.logged }))
    : button(t("panel.ask"), commandLink(fight, { type: "appeal", command: known.value }));
  const extra = asExtra(battle, known.value, viewer);
  const extraButton = extra && button(t("panel.extra"), commandLink(fight, extra), "primary");
  return warning(reason, extraButton, wayPast, more);
}

export function helpCard(isGM: boolean): Html {
  const topics = [...HELP_TOPICS, ...(isGM ? GM_HELP_TOPICS : [])];
  return card(
    { title: t("title"), subtitle: t("roll20.help.title") },
    topics.map((key) => section(strong(t(`roll20.help.${key}.title`), " "), t(`roll20.help.${key}.text`))),
    section(button(t("roll20.menu"), link("menu"), "primary")),
  );
}
