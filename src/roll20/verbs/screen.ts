import * as v from "valibot";
import type { Problem } from "../../engine/result";
import { flagSchema, type Fields } from "../../engine/schemas";
import { wordBareProblem } from "../../presentation/wording";
import { perform, type Opened, type Table } from "../../screens/actions";
import "../../screens/ground/event";
import { libraryScreen } from "../../screens/library";
import { ownWordsScreen } from "../../screens/own-words";
import { actionOf, flatten, type Part, type Parts } from "../../screens/parts";
import { controlOf, SCREENS, showScreen } from "../../screens/screen";
import "../../screens/terrain";
import { menuButton } from "../cards/controls";
import { noticeCard, refusalSlip } from "../cards/notices";
import { screenContent, screenLink, tableOf, type PageHost } from "../cards/screen-card";
import { announce, whisper } from "../chat/whisper";
import { button, card, element, line, note, section, slip, strong, warning, type Content } from "../chat/widgets";
import { fightOn } from "../fight";
import { pageContextOf, pageInView, reread, writePageRecords, type PageContext } from "../pages";
import { fightViewOf, participantOf } from "../people";
import { pullFromHost, submit } from "../referee";
import { write } from "../store";
import { drawBoard, drawForGm } from "../sync/drawing";
import { tokenBoxes } from "../sync/tokens";
import { t } from "../text";
import { pageNumber, pageVerb, verb, type Click, type Reply } from "./verb";

/** Shorter than the longest text that chat is sent in one piece. */
const PIECES = /.{1,500}/gu;

/** `key` names the control that was pressed, if any, and `sure` answers its question. */
const entries = {
  ...v.entriesFromList(["fight", "stamp", "value"], v.optional(v.unknown())),
  screen: v.string(),
  draft: v.looseObject({}) as v.GenericSchema<object>,
  key: v.optional(v.string()),
  fold: v.optional(v.string()),
  pageNumber,
  sure: flagSchema,
};

const foldsIn = (parts: Parts): Extract<Part, { kind: "section" }>[] =>
  flatten(parts).flatMap((part) => (part.kind !== "section" ? [] : part.fold ? part : foldsIn(part.parts)));

/** Carries out a press, if there is one, and answers with the screen as it then is. */
function runScreen(page: PageContext, values: Fields<typeof entries>, { sender, selected, session }: Click): Reply {
  const { screen, draft, key, stamp, sure } = values;
  const fight = fightOn(page.page.id);
  if (SCREENS.get(screen)?.scope === "fight" && values.fight !== fight?.number) return { code: "earlierFight" };
  const table = (): Table => tableOf(reread(page), sender, selected);
  // The sender is whispered a `reply` in place of the screen, or else the `next` screen under the news.
  const told: { next?: Opened; reply?: Content; news?: string; problem?: Problem } = { next: { screen, draft } };

  const host: PageHost = {
    sender,
    session,
    send(command) {
      const now = fightOn(page.page.id);
      const problem = now && submit(session, now, sender, command);
      if (problem) told.reply = refusalSlip(fightViewOf(now, sender), problem, command);
      return problem;
    },
    save(where, edit) {
      const made = edit(table());
      if (!made.ok) return made.error;
      if (where === "scene") writePageRecords(page, made.changes);
      else write("game", made.changes);
      pullFromHost(session, { countsCasualties: false });
      // The world's records hold the names that label every page's board. A fight's is drawn once its tokens are placed.
      for (const { id } of where === "scene" ? [page.page] : findObjs({ _type: "page" }))
        if (!fightOn(id)) drawBoard(id);
      return void (told.news = made.news);
    },
    ask(question) {
      if (sure) return undefined;
      told.reply = warning(question, button(t("roll20.yes"), screenLink(page, values, { ...values, sure: true })));
      return { code: "cancelled" };
    },
    tell(text, playerId) {
      const player = playerId && getObj("player", playerId);
      if (!player) told.news = text;
      else if (player.get("_online")) whisper(participantOf(player, fight), slip(strong(text)));
    },
    announce: (notice) => void announce(noticeCard(notice)),
    download(name, text) {
      const shown = element("div", "font-family:monospace;font-size:10px", text.match(PIECES) ?? []);
      told.reply = card({ title: name }, section(note(t("roll20.library.howToExport"))), section(shown));
    },
    redraft: (draft) => (told.next = { screen, draft }),
    open: (opened) => (told.next = opened),
    close: () => (told.next = undefined),
    refuse: (problem) => (told.problem = problem),
  };
  if (key !== undefined) {
    const control = controlOf(showScreen(table(), values), key);
    void perform(host, actionOf(control?.stamp === stamp ? control : undefined, values.value));
  }

  const { next, reply, news, problem } = told;
  const hasWindow = next && SCREENS.get(next.screen)?.window;
  // A part of another card gets one of its own only for its further pages.
  const shown = !reply && next && (hasWindow || key === undefined) && showScreen(table(), next);
  if (!shown) return reply ?? problem ?? (key ? slip(line(news)) : { code: "controlGone" });
  if ("error" in shown) return shown.error;
  if (fight && shown.marks) drawForGm(page.page.id, shown.marks(tokenBoxes(fight, fightViewOf(fight, sender).view)));
  const { pageNumber = 0, fold } = next.screen === screen ? values : {};
  const posted = { page, opened: next, pageNumber, fold };
  const unfolded = foldsIn(shown.parts).find(({ title }) => title === fold);
  const body = section(line(strong(news)), screenContent(posted, unfolded ?? shown.parts));
  const back = unfolded && button(t("roll20.back"), screenLink(page, next), "quiet");
  const foot = section(screenContent(posted, shown.foot), back, next.screen !== "start" && menuButton());
  // Only a GM knows the names of pages.
  const title = t(hasWindow ? `screen.${next.screen}` : "title");
  const namesPage = sender.isGM && SCREENS.get(next.screen)?.scope !== "world";
  const heading = { title, subtitle: namesPage ? String(page.page.get("name")) : undefined };
  return [problem && warning(wordBareProblem(t, problem)), card(heading, body, foot)];
}

export const screenReply = (page: PageContext, press: Opened, click: Click): Reply =>
  runScreen(page, v.parse(v.object(entries), press), click);

/** For a command that is typed, and so names no page. */
export function runTyped(click: Click, press: Opened & { key?: string; value?: string }): Reply {
  const found = pageContextOf(pageInView(click.sender.id));
  return found.ok ? screenReply(found.context, press, click) : found.error;
}

export const screenVerbs = {
  screen: pageVerb(entries, runScreen),
  import: verb({ text: v.string() }, (click, { text }) =>
    runTyped(click, { ...libraryScreen(), key: "import", value: text }),
  ),
  words: verb({}, (click) => runTyped(click, ownWordsScreen())),
};
