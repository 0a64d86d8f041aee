import { findUnit } from "../../engine/battle";
import type { Problem } from "../../engine/problems";
import { wordBareProblem, wordProblem } from "../../presentation/wording";
import { menuButton } from "../cards/buttons";
import { opening } from "../cards/controls";
import { warning } from "../cards/notices";
import type { Html } from "../chat/html";
import { link, readLink } from "../chat/links";
import { whisper } from "../chat/whisper";
import { button } from "../chat/widgets";
import { currentFight } from "../fight";
import { chaseVerbs } from "../gridless/chases";
import { layoutVerbs } from "../gridless/layout-verbs";
import { standingVerbs } from "../gridless/standing-verbs";
import { groundVerbs } from "../ground/verbs";
import { fightViewOf, participantOf } from "../people";
import type { Session } from "../session";
import { openStore } from "../store";
import { terrainVerbs } from "../terrain/verbs";
import { t } from "../text";
import { ownWordsVerbs } from "./own-words";
import { playVerbs } from "./play";
import { rosterVerbs } from "./roster";
import { runningVerbs } from "./running";
import { screenVerbs } from "./screen";
import { setupVerbs } from "./setup";
import { isProblem, type Click, type Reply, type Verb } from "./verb";

const VERBS: ReadonlyMap<string, Verb> = new Map(
  Object.entries({
    ...runningVerbs,
    ...setupVerbs,
    ...rosterVerbs,
    ...ownWordsVerbs,
    ...playVerbs,
    ...layoutVerbs,
    ...chaseVerbs,
    ...standingVerbs,
    ...groundVerbs,
    ...terrainVerbs,
    ...screenVerbs,
  }),
);
const UNREADABLE: readonly Problem["code"][] = ["storedDamaged", "storedNewer", "pageGone"];

function explain({ sender }: Click, problem: Problem): Html {
  const fight = currentFight();
  const text = fight ? wordProblem(fightViewOf(fight, sender).view, problem) : wordBareProblem(t, problem);
  const canDiscard = sender.isGM && UNREADABLE.includes(problem.code);
  return warning(text, canDiscard ? button(opening(t("panel.afresh")), link("afresh")) : menuButton());
}

function replyTo(click: Click, content: string): Reply {
  const battle = currentFight()?.battle;
  const selectedUnits = click.selected.map(({ _id }) => _id).filter((id) => battle && findUnit(battle, id));
  const request = readLink(content, selectedUnits);
  if (!request.ok) return request.error;
  const store = openStore();
  if (!store.ok && request.verb !== "afresh" && request.verb !== "help") return store.error;
  const run = VERBS.get(request.verb);
  return run ? run(click, request.values) : { code: "notUnderstood" };
}

/** Carries out a `!bz` message, and whispers the answer. */
export function dispatch(session: Session, player: Roll20.Player, { content, selected = [] }: Roll20.Message): void {
  const click = { sender: participantOf(player, currentFight()), selected, session };
  const reply = replyTo(click, content);
  whisper(click.sender, isProblem(reply) ? explain(click, reply) : reply);
}
