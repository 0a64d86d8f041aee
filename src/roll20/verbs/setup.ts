import { openLedger } from "../../authority/ledger";
import { keyFor } from "../../authority/records";
import { flagSchema } from "../../engine/schemas";
import { warning } from "../cards/notices";
import { idleMenu } from "../cards/setup-cards";
import { link } from "../chat/links";
import { button } from "../chat/widgets";
import { announceClosing } from "../closing";
import { openFight } from "../fight";
import { pageContextOf, pageInView } from "../pages";
import { discardBattle, discardStore, openStore, recordsOn, write } from "../store";
import { drawBoard } from "../sync/drawing";
import { t } from "../text";
import { allForGm, verb, type Click, type Reply, type Verbs } from "./verb";

/** Discards only what cannot be read, so that a late click costs no sound battle. */
function startAfresh({ sender }: Click): Reply {
  if (!openStore().ok) discardStore();
  if (!openFight().ok) {
    // A battle whose page is gone can still be told.
    const opened = openLedger(recordsOn("battle"));
    if (opened.ok) announceClosing(opened.ledger);
    discardBattle();
  }
  const pageId = pageInView(sender.id);
  if (!pageContextOf(pageId).ok) write("game", { [keyFor("setup", pageId)]: "" });
  const found = pageContextOf(pageId);
  if (!found.ok) return found.error;
  drawBoard(found.context);
  return idleMenu(found.context);
}

export const setupVerbs: Verbs = allForGm({
  afresh: verb({ sure: flagSchema }, (click, { sure }) =>
    sure
      ? startAfresh(click)
      : warning(t("roll20.afreshQuestion"), button(t("roll20.discard"), link("afresh", { sure: true }))),
  ),
});
