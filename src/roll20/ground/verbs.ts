import { tsvFormatRows } from "d3-dsv";
import { findUnit } from "../../engine/battle";
import type { Problem } from "../../engine/result";
import { flagSchema } from "../../engine/schemas";
import { OddsCount } from "../../presentation/ground/odds";
import { squareAt } from "../../presentation/ground/tokens";
import { centreOf } from "../../presentation/shapes";
import { isGround } from "../../rules";
import { plain } from "../../rules/ground/roster";
import type { GroundBattle } from "../../rules/ground/state";
import type { SceneOnTable } from "../../screens/actions";
import { defineRosterScreen, type Recruit } from "../../screens/ground/roster";
import { words } from "../../screens/parts";
import { fightLink, opening, pageLink } from "../cards/controls";
import { chatPart, definePageScreen } from "../cards/screen-card";
import { whisper } from "../chat/whisper";
import { button, card, element, line, note, section, strong, type Html } from "../chat/widgets";
import { currentFight, type Fight, type FightView } from "../fight";
import { after, guarded } from "../guarded";
import { everyCharacter } from "../lookups";
import { boardFrameOf, pageContextOf, type PageContext } from "../pages";
import { controllersOf, fightViewOf, GM } from "../people";
import type { Session } from "../session";
import { MAX_UNITS } from "../sync/host-view";
import { nameOfToken, spotOf, tokenBoxes, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { fieldsOf, readRows, writeRows } from "../tracker/lineup";
import { order } from "../verbs/play";
import { screenReply } from "../verbs/screen";
import { fightVerb, forGm, isProblem, pageVerb, unitVerb, type Click, type Reply } from "../verbs/verb";
import { signUp } from "./memory";

// The roster. Chat takes no file and no second line, so the GM pastes a roster into a handout.

const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };
const UNSEEN = /<!--[^]*?-->|<(style|title)\b[^]*?<\/\1>/gi;
/** Its attributes may hold a `>`, as a spreadsheet's do. */
const TAG = /<(\/?[a-z][\w:-]*)((?:"[^"]*"|'[^']*'|[^"'<>])*)>/gi;

function textOf(html: string): string {
  const decode = (entity: string, digits?: string, name: string = ""): string =>
    digits ? String.fromCodePoint(Math.min(Number(`0${digits}`) || 32, 0x10ffff)) : (ENTITIES[name] ?? entity);
  return html
    .replace(/(?:<br>)?\s*?(?:<\/(?:p|div|li|pre|h\d)>\s*?)+\n?|<br>\n?/g, "\n")
    .replace(/([^\n>])<(?:p|div)>/g, "$1\n")
    .replace(/<[^<>]*>/g, "")
    .replace(/&#(x?[\da-f]+);|&(\w+);/gi, decode);
}

/** A handout's notes as the file that was pasted into them. A table is read alone, as tab-separated values. */
function rosterIn(notes: string): string {
  const bare = (_tag: string, name: string, attributes: string): string =>
    `<${name.toLowerCase()}>${"\0".repeat(Math.min(Number(/colspan=.?(\d+)/i.exec(attributes)?.[1] ?? 1) || 1, 100) - 1)}`;
  const html = notes.replace(UNSEEN, "").replace(TAG, bare);
  // Each NUL stands for a further column that its cell spans.
  const cellsOf = (row: string): string[] =>
    row
      .split(/<t[dh]>/)
      .slice(1)
      .flatMap((cell) => textOf(cell).split("\0").reverse())
      .map((cell) => cell.trim());
  const rows = html.split("<tr>").slice(1);
  return rows.length > 0 ? tsvFormatRows(rows.map((row) => cellsOf(row.split("</tr>")[0] ?? ""))) : textOf(html);
}

const tokensOn = (pageId: string): Roll20.Graphic[] =>
  findObjs({ _type: "graphic" }).filter(
    (token) => token.get("_pageid") === pageId && ["objects", "gmlayer"].includes(token.get("layer")),
  );

/** A script can use only a picture from somebody's library, and only by its thumbnail's address with a query. */
const thumbnailOf = (address: string): string =>
  address.replace(/\/(?:thumb|med|original|max)(\.\w+)(\?.*)?$/, (_, type, query = "?1") => `/thumb${type}${query}`);

/** Each row takes a token of its name. A row with none gets a new one, with the selected token's picture. */
function enlist(scene: SceneOnTable, battle: GroundBattle, units: readonly Recruit[]): Problem | undefined {
  const onPage = tokensOn(scene.id).map((token) => ({ token, name: plain(nameOfToken(token)) }));
  const matches = units.map(({ name }) => {
    const wanted = plain(name);
    const index = onPage.findIndex((each) => each.name === wanted);
    return index < 0 ? undefined : onPage.splice(index, 1)[0]?.token;
  });
  const fighting = units.find((_, index) => findUnit(battle, matches[index]?.id ?? ""));
  if (fighting) return { code: "rosterFighting", value: fighting.name };
  if (battle.units.length + units.length > MAX_UNITS)
    return { code: "invalid", cause: "tooManyUnits", limit: MAX_UNITS };

  const imgsrc = thumbnailOf(getObj("graphic", scene.selected[0] ?? "")?.get("imgsrc") ?? "");
  const signed: Record<string, object> = {};
  for (const [index, { name, userId, box, ...unit }] of units.entries()) {
    const { x: left, y: top } = centreOf(box);
    const look = { imgsrc, name, showname: true, showplayers_name: true, width: box.width, height: box.height };
    const place = { pageid: scene.id, layer: "objects", left, top, controlledby: userId ?? "" };
    const token = matches[index] ?? (imgsrc && createObj("graphic", { ...look, ...place }));
    // All share one picture, so if Roll20 refuses it, it does so for the first.
    if (!token) return { code: "rosterNeedsToken", value: name };
    const { type, masteries, combatMastery, hp, consent, side } = unit;
    const player = userId ?? controllersOf(token)[0] ?? unit.player;
    signed[token.id] = { type, masteries, combatMastery, hp, consent, side, player, approved: true };
  }
  signUp(scene.id, signed);
  const listed = new Set(readRows().map((row) => fieldsOf(row).id));
  const unlisted = Object.keys(signed).filter((id) => !listed.has(id));
  writeRows([...readRows(), ...unlisted.map((id) => ({ id, pr: 0, custom: "", _pageid: scene.id }))]);
  return undefined;
}

const rosterScreen = defineRosterScreen({
  source({ scene }) {
    const found = pageContextOf(scene.id);
    const again = found.ok && button(t("roll20.signUp.read"), pageLink(found.context, "roster"));
    return [words(t("roll20.signUp.how", { name: t("roll20.signUp.handout") }), "note"), chatPart(again)];
  },
  ownersOf: (isWanted) =>
    everyCharacter()
      .filter((character) => character.get("controlledby") && isWanted(character.get("name")))
      .flatMap((character) => character.get("controlledby").split(","))
      .filter((id) => getObj("player", id) && !playerIsGM(id)),
  tokenNames: (pageId) => tokensOn(pageId).map(nameOfToken),
  create: enlist,
});

definePageScreen("host.groundTools", (context) =>
  chatPart(button(opening(t("screen.roster")), pageLink(context, "roster"))),
);

function readHandout(context: PageContext, click: Click): Reply {
  const name = t("roll20.signUp.handout");
  const handout = findObjs({ _type: "handout" }).find((each) => each.get("name") === name);
  const show = (notes: unknown): Reply =>
    screenReply(context, rosterScreen({ roster: typeof notes === "string" ? rosterIn(notes) : "" }), click);
  const answer = (notes: unknown): void => {
    const reply = show(notes);
    if (!isProblem(reply)) whisper(click.sender, reply);
  };
  if (handout) return void handout.get("notes", guarded(answer));
  const made = createObj("handout", { name });
  made?.set({ notes: "<p><br></p>" });
  return made ? show("") : { code: "noHandout" };
}

const rosterVerb = forGm(pageVerb({}, (context, _values, click): Reply => readHandout(context, click)));

// The odds.

/** In milliseconds. Every script in the game shares one thread. */
const [SLICE, REST] = [40, 10];
/** The first estimate comes after half a second, and the others every ten. */
const [FIRST_REPORT, SLICES_BETWEEN_REPORTS] = [10, 200];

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
  const subtitle = t("odds.progress", { runs: count.runs, total: count.total });
  const end = count.isRunning
    ? line(button(t("odds.cancel"), fightLink(fight, "odds", { stop: true })))
    : note(t("odds.assumes"));
  return card({ title: t("odds.open"), subtitle }, section(stale, bars, end));
}

function countOddsFor(session: Session, { fight, view }: FightView): Reply {
  // The button is posted only in a Ground Grid fight, so in any other it is left over.
  if (!isGround(view.battle)) return { code: "earlierFight" };
  const count = new OddsCount(view.battle, boardFrameOf(fight), tokenBoxes(fight, view), fight.ledger.head.logged);
  session.odds = count;
  const countOn = (slice: number): void => {
    if (session.odds !== count) return;
    const hadNone = count.runs === 0;
    count.countFor(SLICE);
    const isLateFirst = hadNone && count.runs > 0 && slice > FIRST_REPORT;
    const isDue = isLateFirst || slice % SLICES_BETWEEN_REPORTS === FIRST_REPORT;
    if (isDue || !count.isRunning) whisper(GM, oddsCard(fight, count));
    if (count.isRunning) after(REST, () => countOn(slice + 1));
  };
  return void after(REST, () => countOn(1));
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
