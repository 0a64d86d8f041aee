import * as v from "valibot";
import { BEFORE_SEATING, isPresent } from "../../engine/battle";
import { memoizeBy } from "../../engine/memoize";
import { invalid } from "../../engine/result";
import { entrySquare, musterer, rectOf, type Edge, type Post } from "../../presentation/ground/tokens";
import { listMasteries, masteryName, typeName } from "../../presentation/ground/words";
import type { Translate } from "../../presentation/perspective";
import { centreOf, type Rect } from "../../presentation/shapes";
import { sideNamed } from "../../presentation/sides";
import { wordBareProblem } from "../../presentation/wording";
import { enlist } from "../../rules/ground/enlist";
import { readRoster, type Roster, type RosterUnit } from "../../rules/ground/roster";
import { fold } from "../../rules/ground/roster-cells";
import { FIELDS, masteryOf, READINGS, type Column, type Reading } from "../../rules/ground/roster-columns";
import { MAX_ROSTER_BYTES } from "../../rules/ground/roster-table";
import { STATS, type GroundBattle, type GroundUnit } from "../../rules/ground/state";
import { MASTERIES, masteryBonus, typesOf } from "../../rules/ground/stats";
import type { UnitType } from "../../rules/ground/unit-types";
import { close, tell, type Opened, type Outcome, type Player, type SceneOnTable } from "../actions";
import {
  button,
  choice,
  column,
  fileField,
  rows,
  section,
  textField,
  words,
  type Option,
  type Part,
  type Parts,
} from "../parts";
import { defineScreen, type SceneTable } from "../screen";
import { GUEST, NPC, playerOptions } from "./declarations";
import { eventOn } from "./event";

const MAX_ROWS_SHOWN = 300;
const MAX_COLUMNS_SHOWN = 100;
const LEFT_OUT = "leftOut";
/** The readings of a column that are not one mastery's ranks. */
const FACTS = [...FIELDS, "masteries", "combatMastery", "ignored"] as const;

/** `userId` is its player's, unless that is a guest, whose unit the GM runs. */
type Signed = RosterUnit & { readonly userId?: string };
/** With where its token goes, and the edge that its side has. */
export type Recruit = Signed & { readonly box: Rect; readonly edge: Edge };

/** What an import needs of its host. */
export interface RosterHost {
  /** Takes the place of the fields for pasting and uploading. */
  source?(table: SceneTable): Parts;
  /** The ids of the players who own a character of such a name. */
  ownersOf(isWanted: (name: string) => boolean): string[];
  tokenNames(sceneId: string): string[];
  /** Who is there already, on a host that knows of more than the units of a running event. */
  postsOn?(sceneId: string, battle: GroundBattle): Post[];
  /** Makes the tokens and adds them to the fight: all of them, or none. */
  create(scene: SceneOnTable, battle: GroundBattle, units: readonly Recruit[]): Outcome;
}

/** The GM's choice for a column outlasts edits to the rows, but does not pass to another sheet's column. */
const keyOf = ({ index, heading }: Omit<Column, "reading">): string => `column ${index} ${heading}`;

/** The window asks at every redraw, and a sheet can have thousands of rows. */
const rosterIn = memoizeBy(
  (given: [string, readonly UnitType[], [string, Reading][]]) => JSON.stringify(given),
  ([text, types, readings]) => readRoster(text, types, (each) => new Map(readings).get(keyOf(each))),
);

function readingName(t: Translate, each: Column): string {
  const fact = FACTS.find((known) => known === each.reading);
  if (fact) return t(`ground.reading.${fact}`);
  return t("ground.reading.ranks", { mastery: masteryName(t, masteryOf(each) ?? "") });
}

/** The ways in which the GM may have a column read. */
function readingOptions(t: Translate, each: Column): Option<Reading>[] {
  const own = masteryOf({ ...each, reading: "ownMastery" });
  const isRepeat = (reading: Reading): boolean =>
    reading === "ownMastery" && reading !== each.reading && MASTERIES.some((known) => known === own);
  return READINGS.filter((reading) => !isRepeat(reading)).map((reading) => ({
    value: reading,
    label: readingName(t, { ...each, reading }),
  }));
}

/** A mastery that counts towards none of the unit's figures is marked, though a special action may call for it. */
function masteriesOf(t: Translate, battle: GroundBattle, recruit: RosterUnit): string {
  const enlisted = enlist({ ...battle, ...BEFORE_SEATING }, [recruit]);
  const [unit] = enlisted.ok ? enlisted.units : [];
  const texts = unit?.masteries.map((each) => {
    const counts = STATS.some((stat) => masteryBonus(battle, { ...unit, masteries: [each] }, stat).bonus > 0);
    const mastery = listMasteries(t, [each]);
    return counts ? mastery : t("ground.form.noBonus", { mastery });
  });
  return texts?.join(", ") || t("ground.noMasteries");
}

/** The one player with the signer's name, or else the one whose character the unit is. */
function signerOf(host: RosterHost, players: readonly Player[], { name, player = "" }: RosterUnit): string | undefined {
  const isLike = (wanted: string): ((other?: string) => boolean) => {
    const folded = fold(wanted);
    return (other = "") => folded !== "" && folded === fold(other);
  };
  const [isSigner, isUnit] = [isLike(player), isLike(name)];
  const idsWhere = (test: (each: Player) => boolean): string[] => players.filter(test).map(({ id }) => id);
  const ways = [
    () => idsWhere((each) => each.name === player),
    () => idsWhere((each) => isSigner(each.name)),
    () => idsWhere((each) => isUnit(each.character)),
    () => host.ownersOf(isUnit),
  ];
  for (const way of ways) {
    const [id, another] = way();
    if (id) return another ? undefined : id;
  }
  return undefined;
}

/** Settles each unit's side, and its square on that side's edge. */
function muster(host: RosterHost, { t, scene, fight }: SceneTable, battle: GroundBattle, units: Signed[]): Recruit[] {
  const tokens = fight?.tokens();
  const postOf = ({ id, side, hidden, at: seat }: GroundUnit): Post[] => {
    const box = tokens?.get(id);
    const at = seat ?? (box && entrySquare(battle, scene.boardFrame, centreOf(box)));
    return at ? [{ side, hidden, at }] : [];
  };
  const posts = host.postsOn?.(scene.id, battle) ?? battle.units.filter(isPresent).flatMap(postOf);
  const [sides, placeFor] = [
    [...new Set([...posts, ...battle.units].map(({ side }) => side))],
    musterer(battle, posts),
  ];
  return units.map((unit) => {
    const side = sideNamed(t, sides, unit.side);
    const { at, edge } = placeFor(side);
    return { ...unit, side, edge, box: rectOf(scene.boardFrame, at) };
  });
}

const draft = {
  roster: v.optional(v.string(), ""),
  /** The GM's choices: how a column is read, and who plays a unit. */
  readings: v.optional(v.array(v.tuple([v.string(), v.picklist(READINGS)])), []),
  picks: v.optional(v.array(v.tuple([v.string(), v.string()])), []),
};

const more = (t: Translate, count: number): Parts => count > 0 && words(t("ground.form.more", { count }), "note");

function problemList(t: Translate, { problems }: Roster): Parts {
  const lines = problems.slice(0, MAX_ROWS_SHOWN).map((problem) => wordBareProblem(t, problem));
  return [words(lines.join("\n"), "warning"), more(t, problems.length - MAX_ROWS_SHOWN)];
}

/** A sign-up sheet, with a preview of the units that it would make. A host that can make tokens defines it. */
export const defineRosterScreen = (host: RosterHost): ((draft?: { roster: string }) => Opened) =>
  defineScreen(
    { name: "roster", scope: "scene", draft, window: { icon: "file-import", width: 720 } },
    (table, { roster: text, readings, picks }, { redraft, bind }) => {
      const { t, scene } = table;
      const battle = eventOn(table);
      if (!battle) return undefined;
      const source = host.source?.(table) ?? [
        textField({
          ...bind("roster"),
          label: t("ground.form.paste"),
          hint: t("ground.form.rosterHint"),
          placeholder: t("ground.form.sample"),
          isLong: true,
          hasFocus: true,
        }),
        fileField({
          key: "file",
          label: t("ground.form.upload"),
          accept: ".csv,.tsv,.txt,.md,text/csv,text/tab-separated-values,text/plain",
          maxBytes: MAX_ROSTER_BYTES,
          tooLarge: invalid("rosterTooLarge").error,
          // A box for text has only one kind of line break.
          onChange: (read) =>
            !read || read.includes("\0") ? invalid("rosterNotText") : redraft({ roster: read.replace(/\r\n?/g, "\n") }),
        }),
        text.includes("\ufffd") && words(t("ground.form.garbled"), "warning"),
      ];
      if (!text.trim()) return { parts: source };

      const roster = rosterIn([text, battle.unitTypes, readings]);
      const menus = roster.columns.slice(0, MAX_COLUMNS_SHOWN).map((each) =>
        choice({
          key: keyOf(each),
          label: each.heading || String(each.index + 1),
          value: each.reading,
          options: readingOptions(t, each),
          onChange: (reading) => redraft({ readings: [...readings, [keyOf(each), reading]] }),
        }),
      );
      const columns = [
        section({ layout: "grid", title: t("ground.form.columns") }, menus),
        more(t, roster.columns.length - MAX_COLUMNS_SHOWN),
      ];
      if (roster.problems.length > 0) return { parts: [source, columns, problemList(t, roster)] };

      const [players, picked, onScene] = [table.players(), new Map(picks), new Set(host.tokenNames(scene.id))];
      const entries = roster.units.map((unit) => {
        const repeat = roster.repeats.get(unit.id);
        const usual = (): string => (unit.player ? (signerOf(host, players, unit) ?? GUEST) : NPC);
        return { unit, repeat, pick: picked.get(unit.id) ?? (repeat?.isReplaced ? LEFT_OUT : usual()) };
      });
      const recruits = entries.flatMap(({ unit, pick }): Signed[] => {
        const player = pick === NPC ? undefined : (unit.player ?? unit.id);
        return pick === LEFT_OUT ? [] : [{ ...unit, player, userId: players.find(({ id }) => id === pick)?.id }];
      });
      const preview = entries.slice(0, MAX_ROWS_SHOWN).map(({ unit, repeat, pick }) => {
        const tags = [
          onScene.has(unit.name) && t("ground.form.onScene"),
          repeat && t(repeat.isReplaced ? "ground.form.replaced" : "ground.form.sameSigner", { row: repeat.row }),
          unit.consent && t("ground.form.consents"),
        ].filter(Boolean);
        const menu = choice({
          key: `player ${unit.id}`,
          label: t("ground.form.player"),
          value: pick,
          options: [...playerOptions(t, players, unit.player), { value: LEFT_OUT, label: t("ground.form.leftOut") }],
          onChange: (to) => redraft({ picks: [...picks, [unit.id, to]] }),
        });
        const cells: Part[] = [
          words(unit.side),
          words(typeName(t, typesOf(battle).get(unit.type) ?? { id: unit.type })),
          tags.length > 0 ? column(menu, words(tags.join(" \u00b7 "), "note")) : menu,
          words(String(unit.hp ?? "")),
          words(masteriesOf(t, battle, unit)),
        ];
        return { label: unit.name, cells };
      });
      const headings = [
        t("ground.form.name"),
        t("correct.side"),
        t("ground.figure.type"),
        t("ground.form.player"),
        t("ground.figure.hp"),
        t("ground.figure.masteries"),
      ];
      const count = recruits.length;
      return {
        parts: [source, columns, rows({ columns: headings, rows: preview }), more(t, entries.length - MAX_ROWS_SHOWN)],
        foot: button({
          key: "import",
          label: t("ground.form.import", { count }),
          look: "primary",
          disabled: count === 0,
          onPress: () => [
            () => host.create(scene, battle, muster(host, table, battle, recruits)),
            close,
            tell(t("ground.form.imported", { count })),
          ],
        }),
      };
    },
  );
