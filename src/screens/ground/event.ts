import * as v from "valibot";
import { refuse } from "../../engine/result";
import { textSchema } from "../../engine/schemas";
import { editBetween, layoutOf, readLayout } from "../../presentation/ground/layout";
import { objectiveTitle, rangeText, readSquares, signed, typeName } from "../../presentation/ground/words";
import { isGround, type Command } from "../../rules";
import { CONSEQUENCES, type GroundBattle } from "../../rules/ground/state";
import { typesOf } from "../../rules/ground/stats";
import {
  ANY_RANGE,
  BUILT_IN_TYPES,
  CLASSES,
  MAX_ATTACKS,
  MAX_HP,
  MAX_MOVE,
  TRAITS,
  type UnitType,
} from "../../rules/ground/unit-types";
import { close, type Action } from "../actions";
import { button, choice, column, numberField, opener, row, section, textField, tick, words, type Part } from "../parts";
import { battleOn, changeBoard, historyRow } from "../scene-edits";
import { defineScreen, slot, type SceneTable } from "../screen";

// What the GM declares for the event as a whole, before or during it. The scene keeps it for the next one.

const MAX_GOAL = 1_000_000;
const MAX_RANGE = 999;
const MAX_ID_LENGTH = 60;
const NEW_TYPE: UnitType = { id: "", class: "vehicle", move: 2, hp: 3, attacks: 1, range: [0, 1], traits: [] };

export function eventOn({ scene, fight }: SceneTable): GroundBattle | undefined {
  const found = fight ? { ok: true as const, battle: fight.view.battle } : battleOn(scene);
  return found.ok && !scene.isOnHold && isGround(found.battle) ? found.battle : undefined;
}

export const changeEvent = (table: SceneTable, command: Command): Action =>
  changeBoard(table, command, (battle, stored) => {
    const before = readLayout(stored);
    const layout = isGround(battle) ? layoutOf(battle, before) : before;
    return { layout, edit: editBetween(table.t, before, layout) };
  });

/** A new type's id is its name, with a number if that is taken. */
function freeId(battle: GroundBattle, name: string): string {
  const [types, stem] = [typesOf(battle), name.slice(0, MAX_ID_LENGTH)];
  let id = stem;
  for (let number = 2; types.has(id); number++) id = `${stem} ${number}`;
  return id;
}

/** A custom type, or the event's variant of a built-in one, which has only the figures. With no id, a new type. */
const unitTypeScreen = defineScreen(
  {
    name: "unitType",
    scope: "scene",
    draft: {
      ...v.entriesFromList(["move", "hp", "attacks", "least", "most"], v.optional(v.number())),
      ...v.entriesFromList([...TRAITS, "public"], v.optional(v.boolean())),
      id: textSchema,
      name: v.optional(textSchema),
      class: v.optional(v.picklist(CLASSES)),
    },
    window: { icon: "table-cells", width: 420 },
  },
  (table, { id, ...edits }, { redraft, bind }) => {
    const { t } = table;
    const battle = eventOn(table);
    const stored = battle && (id ? typesOf(battle).get(id) : NEW_TYPE);
    if (!stored) return undefined;
    const isVariant = BUILT_IN_TYPES.has(id);
    const { name = stored.name ?? id, move = stored.move, hp = stored.hp, attacks = stored.attacks } = edits;
    const { class: unitClass = stored.class, least = stored.range[0], most = stored.range[1] } = edits;
    const isPublic = edits.public ?? stored.public ?? false;
    const traits = TRAITS.filter((trait) => edits[trait] ?? stored.traits.includes(trait));

    const save = (): Action => {
      if (!name.trim()) return refuse({ code: "nameNeeded" });
      if (most < least) return refuse({ code: "rangeBackwards" });
      const edited = Object.entries(edits).flatMap(([key, value]) => (value === undefined ? [] : key));
      const kind = { name: name.trim(), class: unitClass, public: isPublic, traits };
      // Unlike the figures, whether a type is public can change in mid-fight.
      const command: Command = edited.every((key) => key === "public")
        ? { type: "setTypePublic", id, public: isPublic }
        : {
            type: "defineType",
            id: id || freeId(battle, kind.name),
            definition: { ...kind, move, hp, attacks, range: [least, most] },
          };
      return [edited.length > 0 && changeEvent(table, command), close];
    };

    const figures = section(
      { layout: "grid" },
      numberField({ ...bind("move"), value: move, label: t("ground.figure.move"), min: 0, max: MAX_MOVE }),
      numberField({ ...bind("hp"), value: hp, label: t("ground.figure.hp"), min: 1, max: MAX_HP }),
      numberField({ ...bind("attacks"), value: attacks, label: t("ground.form.attacks"), min: 0, max: MAX_ATTACKS }),
      numberField({ ...bind("least"), value: least, label: t("ground.form.least"), min: 0, max: MAX_RANGE }),
      numberField({
        key: "most",
        value: most < ANY_RANGE ? most : undefined,
        label: t("ground.form.most"),
        placeholder: t("ground.form.any"),
        min: 0,
        max: MAX_RANGE,
        onChange: (to) => redraft({ most: to ?? ANY_RANGE }),
      }),
    );
    const classes = CLASSES.map((value) => ({ value, label: t(`ground.class.${value}`) }));
    const traitBoxes = TRAITS.map((trait) =>
      tick({
        ...bind(trait),
        value: traits.includes(trait),
        label: t(`ground.trait.${trait}.name`),
        hint: t(`ground.trait.${trait}.rule`, { bonus: signed(battle.options.speederBonus) }),
      }),
    );
    const custom = [
      textField({ ...bind("name"), value: name, label: t("ground.form.name"), hasFocus: true }),
      choice({ ...bind("class"), value: unitClass, label: t("ground.form.class"), options: classes }),
      figures,
      section({ layout: "column", title: t("ground.form.borrowed") }, traitBoxes),
      tick({
        ...bind("public"),
        value: isPublic,
        label: t("ground.form.publicType"),
        hint: t("ground.form.publicTypeHint"),
      }),
    ];
    return {
      parts: isVariant
        ? [words(t("ground.form.variantOf", { type: typeName(t, stored) }), "heading"), figures]
        : custom,
      foot: [
        button({ key: "save", label: t("ground.form.save"), look: "primary", onPress: save }),
        battle.unitTypes.includes(stored) &&
          button({
            key: "remove",
            label: t(isVariant ? "ground.form.restore" : "ground.form.removeType"),
            onPress: () => [changeEvent(table, { type: "defineType", id, definition: null }), close],
          }),
      ],
    };
  },
);

function typeList({ t }: SceneTable, battle: GroundBattle): Part {
  const buttons = [...typesOf(battle).values()].map((type) => {
    const name = typeName(t, type);
    const values = { ...type, name, range: rangeText(t, type) };
    const label = t(battle.unitTypes.includes(type) ? "ground.form.ownFigures" : "ground.form.figures", values);
    return opener(unitTypeScreen({ id: type.id }), { key: `type ${type.id}`, label, short: name, icon: "pen" });
  });
  const add = opener(unitTypeScreen({ id: "" }), { key: "newType", label: t("ground.form.newType"), icon: "plus" });
  return section({ layout: "column", title: t("ground.form.types") }, buttons, add);
}

/** What a click on a host's map of the board does. */
export const brushSchema = v.optional(v.picklist(["block", "cover"]));

/** Objectives, unit types, blocked squares, cover and the consequence. */
export const eventScreen = defineScreen(
  {
    name: "event",
    scope: "scene",
    draft: {
      name: v.optional(textSchema, ""),
      goal: v.optional(v.number()),
      squares: v.optional(textSchema, ""),
      brush: brushSchema,
    },
    window: { icon: "flag", width: 760 },
  },
  (table, { name, goal, squares: typed, brush = "block" }, { redraft, bind }) => {
    const { t, fight } = table;
    const battle = eventOn(table);
    if (!battle) return undefined;
    const named = (label: string): { label: string; placeholder: string } => ({ label, placeholder: label });

    const add = (): Action =>
      name.trim()
        ? [
            changeEvent(table, { type: "setObjective", name: name.trim(), goal }),
            redraft({ name: "", goal: undefined }),
          ]
        : refuse({ code: "nameNeeded" });
    const objectives = [
      row(
        textField({ ...bind("name"), ...named(t("ground.form.objective")), hasFocus: true }),
        numberField({ ...bind("goal"), ...named(t("ground.form.goal")), min: 1, max: MAX_GOAL }),
        button({
          key: "add",
          label: t("ground.form.add"),
          short: t("roll20.ground.objective"),
          look: "primary",
          onPress: add,
        }),
      ),
      battle.objectives.map(({ name, goal }) =>
        row(
          words(objectiveTitle(t, { name, goal })),
          button({
            key: `drop ${name}`,
            label: t("ground.form.drop", { name }),
            look: "icon",
            icon: "trash",
            onPress: () => changeEvent(table, { type: "dropObjective", name }),
          }),
        ),
      ),
    ];

    const marking = (["block", "clear", "cover", "uncover"] as const).map((key) => {
      const onPress = (): Action => {
        const read = readSquares(typed);
        if (!read.ok) return read;
        const { squares } = read;
        return key === "block" || key === "clear"
          ? changeEvent(table, { type: "setBlocked", squares, blocked: key === "block" })
          : changeEvent(table, { type: "setCover", squares, cover: key === "cover" });
      };
      const look = key === "block" ? "primary" : undefined;
      return button({ key, label: t(`ground.form.${key}`), short: t(`roll20.ground.${key}`), look, onPress });
    });
    const map = slot(table, "host.event", { brush });
    const brushes = (["block", "cover"] as const).map((value) => ({ value, label: t(`ground.form.${value}Brush`) }));
    const board = [
      row(textField({ ...bind("squares"), ...named(t("ground.form.squares")) }), marking),
      map && [
        choice({ ...bind("brush"), value: brush, label: t("ground.form.brush"), look: "row", options: brushes }),
        map,
      ],
      fight
        ? choice({
            key: "consequence",
            label: t("option.consequence.label"),
            look: "row",
            value: battle.options.consequence,
            options: CONSEQUENCES.map((value) => ({ value, label: t(`option.consequence.${value}`) })),
            onChange: (consequence) => changeEvent(table, { type: "setConsequence", consequence }),
          })
        : historyRow(table),
    ];
    return { parts: section({ layout: "columns" }, column(objectives, typeList(table, battle)), column(board)) };
  },
);
