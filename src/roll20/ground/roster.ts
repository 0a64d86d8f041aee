import { tsvFormatRows } from "d3-dsv";
import { findUnit, sidesOf } from "../../engine/battle";
import type { Problem } from "../../engine/result";
import { musterSquares, rectOf } from "../../presentation/ground/tokens";
import { centreOf } from "../../presentation/shapes";
import { sideNamed } from "../../presentation/sides";
import { plain } from "../../rules/ground/roster-row";
import type { GroundBattle } from "../../rules/ground/state";
import type { SceneOnTable } from "../../screens/actions";
import { defineRosterScreen, type Recruit } from "../../screens/ground/roster";
import { words } from "../../screens/parts";
import { opening, pageLink } from "../cards/controls";
import { chatPart, definePageScreen } from "../cards/screen-card";
import { whisper } from "../chat/whisper";
import { button } from "../chat/widgets";
import { guarded } from "../guarded";
import { pageContextOf, type PageContext } from "../pages";
import { controllersOf } from "../people";
import { MAX_UNITS } from "../sync/host-view";
import { nameOfToken } from "../sync/tokens";
import { t } from "../text";
import { fieldsOf, readRows, writeRows } from "../tracker/entries";
import { screenReply } from "../verbs/screen";
import { forGm, isProblem, pageVerb, type Click, type Reply } from "../verbs/verb";
import { signUp } from "./memory";

// Chat takes no file and no second line, so the GM pastes a roster into a handout.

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

  const sides = units.map(({ side }) => sideNamed(t, sidesOf(battle), side));
  const squares = musterSquares(battle, sides);
  const imgsrc = thumbnailOf(getObj("graphic", scene.selected[0] ?? "")?.get("imgsrc") ?? "");
  const tokens: Roll20.Graphic[] = [];
  for (const [index, { name, userId = "" }] of units.entries()) {
    const box = rectOf(scene.boardFrame, squares[index] ?? [0, 0]);
    const { x: left, y: top } = centreOf(box);
    const look = { imgsrc, name, showname: true, showplayers_name: true, width: box.width, height: box.height };
    const place = { pageid: scene.id, layer: "objects", left, top };
    const token = matches[index] ?? (imgsrc && createObj("graphic", { ...look, ...place, controlledby: userId }));
    // All share one picture, so if Roll20 refuses it, it does so for the first.
    if (!token) return { code: "rosterNeedsToken", value: name };
    tokens.push(token);
  }
  const signed = units.map(({ type, masteries, combatMastery, hp, consent, userId, player }, index) => {
    const token = tokens[index];
    const [side, owner] = [sides[index], userId ?? controllersOf(token)[0] ?? player];
    return [token?.id, { type, masteries, combatMastery, hp, consent, side, player: owner, approved: true }];
  });
  signUp(scene.id, Object.fromEntries(signed));
  const listed = new Set(readRows().map((row) => fieldsOf(row).id));
  const rows = tokens.flatMap(({ id }) => (listed.has(id) ? [] : { id, pr: 0, custom: "", _pageid: scene.id }));
  writeRows([...readRows(), ...rows]);
  return undefined;
}

const rosterScreen = defineRosterScreen({
  source({ scene }) {
    const found = pageContextOf(scene.id);
    const again = found.ok && button(t("roll20.signUp.read"), pageLink(found.context, "roster"));
    return [words(t("roll20.signUp.how", { name: t("roll20.signUp.handout") }), "note"), chatPart(again)];
  },
  ownersOf: (isWanted) =>
    findObjs({ _type: "character" })
      .filter((character) => isWanted(character.get("name")))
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

export const rosterVerb = forGm(pageVerb({}, (context, _values, click): Reply => readHandout(context, click)));
