import * as v from "valibot";
import { firstSnapshot, recruitOf, type HostRow } from "../authority/host-view";
import { firstRecords, hasLedger } from "../authority/ledger";
import { changesBack, hasJustBegun, replacedBy, replacedSchema } from "../authority/opening";
import { hasRecord, readOr, textAt } from "../authority/records";
import type { Problem } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import { objectRecruits } from "../presentation/gridless/tokens";
import { ONLOOKER } from "../presentation/perspective";
import { battleSetup } from "../presentation/scene-setup";
import { seatingRows } from "../presentation/status-view";
import { createBattle } from "../rules";
import { defineStartScreen, type Candidate, type Opening } from "../screens/start";
import { fightLink, pageLink } from "./cards/controls";
import type { PageHost } from "./cards/screen-card";
import { leftOutNotice, rollsInitiative } from "./cards/setup-cards";
import { link } from "./chat/links";
import { announce, whisper, whisperGm } from "./chat/whisper";
import { button, card, line, note, section, slip, strong, warning } from "./chat/widgets";
import { chosenBar, currentFight, openFight, type FightView } from "./fight";
import { attributesNamed } from "./lookups";
import { boardFrameOf, pageContextOf, pageRecords, reread, writePageRecords, type PageContext } from "./pages";
import { controllersOf, fightViewOf, GM, mapTokenOn, realNameOf } from "./people";
import { pluginOf } from "./plugins";
import { D20 } from "./sheets/attacks";
import { defaultOptions } from "./sheets/characters";
import { discardBattle, isFirstRun, recordsOn, write } from "./store";
import { drawBoard, drawForGm } from "./sync/drawing";
import { lastSeen, MAX_UNITS, rowsOn, saveSnapshots } from "./sync/host-view";
import { numberNamesakes } from "./sync/namesakes";
import { amountIn, isHidden, isMarked, nameOfToken, sendToken, spotOf, tokenOn, withTokens } from "./sync/tokens";
import { t } from "./text";
import { openingOrder } from "./tracker/change";
import {
  entriesOn,
  excludeTurnMarkers,
  fightersIn,
  leftOutOn,
  readRows,
  rowsOf,
  saveLineup,
  setLeftOut,
  writeRows,
} from "./tracker/lineup";

/** The greeting is archived, since the GM installs the script from outside the game. */
export function greetOnce(): void {
  if (!isFirstRun()) return;
  write("game", { greeted: "true" });
  const begin = button(t("roll20.menu"), link("menu"), "primary");
  whisperGm(card({ title: t("title") }, section(line(t("roll20.greeting")), line(begin))));
}

/**
 * Macros show for every token, where an ability would need a character. They are made once in a game, so that the GM
 * can edit or delete them, and never over a macro of the same name.
 */
export function makeTokenActions(playerid: string): void {
  if (hasRecord(recordsOn("game"), "tokenActions")) return;
  write("game", { tokenActions: "true" });
  const taken = findObjs({ _type: "macro" }).map((macro) => String(macro.get("name")).toLowerCase());
  for (const verb of ["turn", "endturn"] as const) {
    const name = t(`roll20.tokenAction.${verb}`);
    if (!taken.includes(name.toLowerCase()))
      createObj("macro", { playerid, name, action: link(verb).markup, istokenaction: true, visibleto: "all" });
  }
}

// How a fight starts on Roll20, and how it is called off.

/** `state` is saved whole and often, so the log and the undo steps are kept short. */
const LIMITS = { log: 50, undo: 20 };

/** How things stood before, in the battle's record `opening`. `isOpen` is whether the tracker was shown. */
const beforeSchema = v.object({
  page: replacedSchema,
  leftOut: v.string(),
  rows: v.array(v.unknown()),
  isOpen: v.boolean(),
});
type Before = v.InferOutput<typeof beforeSchema>;

function candidatesOn(context: PageContext): Candidate[] {
  excludeTurnMarkers(context);
  const leftOut = leftOutOn(context);
  const listed = new Set(fightersIn(entriesOn(context)).map(({ id }) => id));
  const tokens = findObjs({ _type: "graphic", _pageid: context.page.id });
  return tokens.flatMap((token) => {
    const { id } = token;
    const [isAlly, hp] = [controllersOf(token).length > 0, amountIn(token, chosenBar())];
    // A torch or a spell's template has neither a character nor HP.
    const isCreature = !!token.get("represents") || Number.isFinite(hp);
    const isBystander = !isCreature || leftOut.has(id) || isMarked(token) || (!isAlly && hp <= 0);
    const isOnStage = listed.has(id) || ["objects", "gmlayer"].includes(token.get("layer"));
    const facts = { isAlly, isHidden: isHidden(token), isListed: listed.has(id), isBystander };
    return isOnStage ? { id, name: nameOfToken(token), ...facts } : [];
  });
}

/** Gives each token that has no row one, on a d20 plus its sheet's bonus, and returns how many there were. */
export function addRows(context: PageContext, ids: readonly string[]): number {
  const [listed, leftOut] = [new Set(entriesOn(context).map(({ id }) => id)), leftOutOn(context)];
  const isRolled = rollsInitiative(context);
  const roll = (id: string): number => {
    const bonus = attributesNamed("initiative_bonus").get(tokenOn(context, id)?.get("represents") ?? "");
    return randomInteger(D20) + (Number(bonus?.get("current")) || 0);
  };
  const added = ids.filter((id) => !listed.has(id));
  const rows = added.map((id) => ({ id, pr: isRolled ? roll(id) : "", custom: "", _pageid: context.page.id }));
  writeRows([...readRows(), ...rows]);
  const returning = added.filter((id) => leftOut.has(id));
  setLeftOut(context, returning, false);
  Campaign().set({ initiativepage: context.page.id });
  return added.length;
}

function announceSeating(): void {
  const fight = currentFight();
  if (!fight) return;
  const names = seatingRows(fightViewOf(fight, ONLOOKER).view).flatMap(({ unit, place }) => (place ? [] : [unit.name]));
  const queue = names.length > 0 && note(strong(t("seating.queue"), ": "), names.join(", "));
  announce(slip(line(strong(t("roll20.begun", { rules: t(`ruleSet.${fight.battle.rules}`) }))), queue));
}

/** A new battle sorts its units downwards. In any other order they enter by rank, and their numbers follow. */
function recruitsInOrder(rows: readonly HostRow[]): object[] {
  const ranks = rows.map(({ initiative }) => initiative ?? -Infinity);
  const runsDown = ranks.every((rank, place) => rank <= (ranks[place - 1] ?? Infinity));
  return rows.map((row, place) => recruitOf(runsDown ? row : { ...row, initiative: rows.length - place }));
}

function start(
  context: PageContext,
  { tokens, surprised }: Opening,
  { sender, session }: PageHost,
): Problem | undefined {
  const wanted = new Set(tokens);
  const dropped = fightersIn(entriesOn(context)).flatMap(({ id }) => (wanted.has(id) ? [] : id));
  const returning = [...leftOutOn(context)].filter((id) => wanted.has(id));
  setLeftOut(context, dropped, true);
  setLeftOut(context, returning, false);
  const added = addRows(context, tokens);
  numberNamesakes(context);
  const entries = openingOrder(context, added > 0, session.arrangement);
  const rows = rowsOn(context, fightersIn(entries)).map((row) => ({
    ...row,
    recruit: { ...row.recruit, surprised: surprised.includes(row.isAlly ? "allies" : "enemies") },
  }));
  const boardFrame = boardFrameOf(context);
  const prepared = context.setup.rules === "gridless" ? (context.setup.objects ?? []) : [];
  const objects = prepared
    .filter((id) => !rows.some((row) => row.id === id))
    .flatMap((id) => mapTokenOn(context, id) ?? []);
  const recruits = [...recruitsInOrder(rows), ...objectRecruits(boardFrame, objects)];
  const created = createBattle(battleSetup(context.setup, boardFrame, recruits, defaultOptions()));
  if (!created.ok) return created.error;

  const number = readOr(wholeNumber(0), recordsOn("game"), "fights", 0) + 1;
  write("game", { fights: String(number) });
  discardBattle();
  write("battle", {
    ...firstRecords(created.battle, LIMITS),
    fight: JSON.stringify({ number, page: context.page.id, bar: chosenBar() }),
  });
  saveSnapshots(new Map(rows.map((row) => [row.id, firstSnapshot(row)])));
  writeRows(rowsOf(entries));
  saveLineup({ entries, head: entries[0], shown: undefined, round: 0, isRedealt: false });
  session.prompted.clear();
  makeTokenActions(sender.id);
  announceSeating();
  const offer = button(t("roll20.showNames"), pageLink(context, "names"));
  const unknown = rows.some(({ id }) => realNameOf(id)) && warning(t("roll20.namesUnknown"), offer);
  const fight = currentFight();
  const regret = fight && slip(line(button(t("start.callOff"), fightLink(fight, "calloff"), "quiet")));
  whisper(GM, [leftOutNotice(context), unknown, regret]);
  return undefined;
}

function restore(context: PageContext, { page, leftOut, rows, isOpen }: Before): void {
  discardBattle();
  writePageRecords(context, { ...changesBack(pageRecords(context), page), leftOut });
  writeRows(rows);
  if (!isOpen) Campaign().set({ initiativepage: false });
  drawForGm(context.page.id, []);
  drawBoard(context.page.id);
}

function begin(context: PageContext, opening: Opening, host: PageHost): Problem | undefined {
  const running = openFight();
  if (hasLedger(recordsOn("battle"))) return running.ok ? { code: "fightRunning" } : running.error;
  if (opening.tokens.length > MAX_UNITS) return { code: "invalid", cause: "tooManyUnits", limit: MAX_UNITS };
  const records = pageRecords(context);
  const [page, leftOut] = [replacedBy(records, opening.changes), textAt(records, "leftOut")];
  const before = { page, leftOut, rows: [...readRows()], isOpen: !!Campaign().get("initiativepage") };
  writePageRecords(context, opening.changes);
  const problem = start(reread(context), opening, host);
  if (problem) restore(context, before);
  else write("battle", { opening: JSON.stringify(before) });
  return problem;
}

defineStartScreen({
  candidates(pageId) {
    const found = pageContextOf(pageId);
    return found.ok ? candidatesOn(found.context) : [];
  },
  begin({ scene }, opening, host) {
    const found = pageContextOf(scene.id);
    return found.ok ? begin(found.context, opening, host as PageHost) : found.error;
  },
});

export function callOff(fightView: FightView): Problem | undefined {
  const { fight } = fightView;
  const before = readOr(beforeSchema, fight.ledger.records, "opening", undefined);
  if (!before || !hasJustBegun(fight.ledger)) return { code: "underWay" };
  pluginOf(fight.battle).release?.(fightView);
  for (const { token } of withTokens(fight, fight.battle.units))
    sendToken(token, lastSeen(fight, token.id)?.home ?? spotOf(token));
  restore(fight, before);
  announce(slip(t("start.calledOff")));
  return undefined;
}
