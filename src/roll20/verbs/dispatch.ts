import { findUnit } from "../../engine/battle";
import type { Problem } from "../../engine/result";
import { wordBareProblem, wordProblem } from "../../presentation/wording";
import { menuButton, opening } from "../cards/controls";
import { link, readLink } from "../chat/links";
import { whisper } from "../chat/whisper";
import { button, warning, type Content } from "../chat/widgets";
import { currentFight } from "../fight";
import { groundVerbs } from "../ground/verbs";
import { fightViewOf, participantOf } from "../people";
import type { Session } from "../session";
import { openStore } from "../store";
import { t } from "../text";
import { playVerbs } from "./play";
import { runningVerbs } from "./running";
import { screenVerbs } from "./screen";
import { isProblem, type Click, type Reply, type Verb } from "./verb";

const VERBS = { ...runningVerbs, ...playVerbs, ...groundVerbs, ...screenVerbs };

declare module "../chat/links" {
  interface Vocabulary {
    values: { [Name in keyof typeof VERBS]: NonNullable<(typeof VERBS)[Name]["values"]> };
  }
}

const VERBS_BY_NAME = new Map<string, Verb>(Object.entries(VERBS));
const UNREADABLE: readonly Problem["code"][] = ["storedDamaged", "storedNewer", "pageGone"];
/** The button is out of date or unknown, so the sender gets the menu with the current ones. */
const STALE: readonly Problem["code"][] = ["notUnderstood", "earlierFight", "earlierTurn", "promptGone", "controlGone"];

function explain(click: Click, problem: Problem): Content {
  const { sender } = click;
  const fight = currentFight();
  const text = fight ? wordProblem(fightViewOf(fight, sender).view, problem) : wordBareProblem(t, problem);
  if (STALE.includes(problem.code)) {
    const menu = replyTo(click, "!bz");
    return [warning(text), isProblem(menu) ? explain(click, menu) : menu];
  }
  const canDiscard = sender.isGM && UNREADABLE.includes(problem.code);
  return warning(text, canDiscard ? button(opening(t("panel.afresh")), link("afresh")) : menuButton());
}

function replyTo(click: Click, content: string): Reply {
  const battle = currentFight()?.battle;
  const selectedUnits = click.selected.filter((id) => battle && findUnit(battle, id));
  const request = readLink(content, selectedUnits);
  if (!request.ok) return request.error;
  const store = openStore();
  if (!store.ok && request.verb !== "afresh" && request.verb !== "help") return store.error;
  const run = VERBS_BY_NAME.get(request.verb);
  return run ? run(click, request.values) : { code: "notUnderstood" };
}

/** Carries out a `!bz` message, and whispers the answer. */
export function dispatch(session: Session, player: Roll20.Player, { content, selected = [] }: Roll20.Message): void {
  const click = { sender: participantOf(player, currentFight()), selected: selected.map(({ _id }) => _id), session };
  const reply = replyTo(click, content);
  whisper(click.sender, isProblem(reply) ? explain(click, reply) : reply);
}
