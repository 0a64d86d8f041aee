import { accept } from "../authority/orders";
import type { Participant } from "../authority/permission";
import { followHost, type Save } from "../authority/saves";
import type { Command } from "../engine/command";
import type { Problem } from "../engine/result";
import { COLORS, type Point } from "../presentation/shapes";
import { wordProblem } from "../presentation/wording";
import { adaptationOf } from "./adaptations";
import { postNews, warning } from "./cards/notices";
import { tell } from "./chat/send";
import { slip } from "./chat/widgets";
import { currentFight, type Fight } from "./fight";
import { GM, sittingOf } from "./people";
import { write } from "./store";
import { cueEveryone, pick } from "./sync/cues";
import { drawBoard } from "./sync/drawing";
import { placeTokens } from "./sync/tokens";
import { showTurn } from "./sync/tracker";
import {
  admitArrivals,
  dropDeleted,
  followCasualties,
  followHiding,
  followListings,
  followOrderAndNames,
  followTracker,
  mirrorStatus,
  type Step,
} from "./sync/upkeep";
import { t } from "./text";

// The sandbox runs one handler at a time, so there is no queue: catch up, judge, roll, save, and then show.

const D20 = 20;
const TRACKER: Participant = { ...GM, name: t("log.tracker") };

let reported: ReadonlySet<string> = new Set();

function commit(save: Save): void {
  write("battle", save.changes);
  const fight = currentFight();
  if (fight) postNews(fight, save.entry);
}

/** Returns the problem, if the command is refused. */
export function submit(fight: Fight, sender: Participant, command: Command): Problem | undefined {
  const { ledger, setup } = fight;
  const accepted = accept(ledger, { id: String(ledger.head.logged), sender, command }, setup.enforcement);
  if (!accepted.ok) return accepted.error;
  const save = accepted.complete(Array.from({ length: accepted.dice }, () => randomInteger(D20)));
  if (!save.ok) return save.error;
  if (command.unit) pick(sender, command.unit);
  commit(save);
  // These leave no other trace in chat, and a click must not seem to have done nothing.
  const isQuiet = save.entry.events.every(({ type }) => type === "turnEnded" && !sender.isGM);
  if (isQuiet) tell(sender, slip(COLORS.reach, t("roll20.done")));
  return undefined;
}

/** Returns what could not be followed, in words. */
function take(fight: Fight, { commands, undoable = false, notes = {}, troubles = [] }: Step): string[] {
  const word = (problem: Problem): string => wordProblem(sittingOf(fight, GM).view, problem);
  const origin = { id: String(fight.ledger.head.logged), sender: TRACKER };
  const save = commands.length > 0 ? followHost(fight.ledger, origin, commands, undoable) : undefined;
  write("battle", notes);
  if (save?.ok) commit(save);
  return [
    ...troubles.map(([name, problem]) => t("roll20.cannotJoin", { name, reason: word(problem) })),
    ...(save && !save.ok ? [t("notice.cannotFollow", { reason: word(save.error) })] : []),
  ];
}

const followPage = (fight: Fight): Step =>
  adaptationOf(fight.battle).follow?.(sittingOf(fight, GM)) ?? { commands: [] };

/** Brings the battle in step with the tracker and the tokens. */
export function catchUp(withCasualties: boolean): void {
  const looks = [followPage, admitArrivals, dropDeleted, followListings, followOrderAndNames, followHiding];
  const troubles = [...looks, ...(withCasualties ? [followCasualties] : []), followTracker].flatMap((look) => {
    const fight = currentFight();
    return fight ? take(fight, look(fight)) : [];
  });
  const fresh = troubles.filter((text) => !reported.has(text));
  reported = new Set(troubles);
  tell(
    GM,
    fresh.slice(0, 3).map((text) => warning(text)),
  );
}

/** Brings the tokens, the tracker, the map and everyone's cards in step with the battle. */
export function show(origins?: ReadonlyMap<string, Point>): void {
  const mirror = (fight: Fight): void => adaptationOf(fight.battle).mirror?.(sittingOf(fight, GM));
  const fight = currentFight();
  if (!fight) return;
  placeTokens(fight, origins);
  for (const step of [mirrorStatus, mirror, showTurn, drawBoard, cueEveryone]) step(fight);
}
