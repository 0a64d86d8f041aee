import * as v from "valibot";
import { findUnit, idsOf, isSeating, sidesOf } from "../../engine/battle";
import { refuse } from "../../engine/result";
import { idSchema, idsSchema, listOf, textSchema, type Fields } from "../../engine/schemas";
import { mainStats, specialRules } from "../../presentation/ground/sheet";
import { declarationText, masteryName, typeName, typesKnownTo, type GroundView } from "../../presentation/ground/words";
import { visibleUnits, type Translate } from "../../presentation/perspective";
import { sideColor, sideName, sideNamed } from "../../presentation/sides";
import { wordProblem } from "../../presentation/wording";
import { execute, isGround, type Command, type CommandOf } from "../../rules";
import { hasSeen, stampsOf } from "../../rules/ground/commands/declarations";
import { MAX_RANKS, type GroundUnit } from "../../rules/ground/state";
import { combatMasteryOf, isBike, MASTERIES, masteryKey, ranksIn } from "../../rules/ground/stats";
import { MAX_HP } from "../../rules/ground/unit-types";
import { close, send, type Action, type Opened, type Player } from "../actions";
import {
  button,
  choice,
  column,
  numberField,
  picks,
  row,
  section,
  stats,
  textField,
  tick,
  words,
  type Option,
  type Part,
  type Parts,
} from "../parts";
import { defineScreen, type Drafting, type FightTable, type Heading, type Shown } from "../screen";

// Who plays a unit. A menu's pick is a player's id, or one of these two.

export const NPC = "npc";
/** A player with no user. The GM runs their unit, but their consent counts. */
export const GUEST = "guest";

export const playerOptions = (t: Translate, players: readonly Player[], guest?: string): Option[] => [
  ...players.map(({ id, name }) => ({ value: id, label: name })),
  { value: GUEST, label: guest ? t("ground.form.namedGuest", { player: guest }) : t("ground.form.guest") },
  { value: NPC, label: t("ground.form.npc") },
];

const pickOf = (players: readonly Player[], { player }: GroundUnit): string =>
  player ? (players.find(({ id }) => id === player)?.id ?? GUEST) : NPC;

/** These approve no declaration. */
export function commandsToGive(players: readonly Player[], units: readonly GroundUnit[], pick?: string): Command[] {
  if (!pick) return [];
  const changed = units.filter((unit) => pickOf(players, unit) !== pick);
  const give = (some: readonly GroundUnit[], player: string | null): Command[] =>
    some.length > 0 ? [{ type: "assign", units: idsOf(some), player, seen: [] }] : [];
  if (pick === GUEST) return changed.flatMap((unit) => give([unit], unit.name));
  if (pick === NPC) return give(changed, null);
  // A new player's consent starts at no, but a guest who is matched to a user is the same person.
  const willing = changed.filter((unit) => unit.consent && pickOf(players, unit) === GUEST);
  return [
    ...give(changed, pick),
    ...willing.map(({ id }): Command => ({ type: "setConsent", unit: id, consent: true })),
  ];
}

// The fields show what the units have in common, and only those that were edited are sent.

export type GroundTable = FightTable & { readonly view: GroundView };

/** A screen of a Ground Grid fight. It has nothing to show in any other. */
export function defineGroundScreen<Entries extends v.ObjectEntries>(
  heading: Omit<Heading<"fight">, "scope"> & { readonly draft: Entries },
  build: (table: GroundTable, draft: Fields<Entries>, drafting: Drafting<Fields<Entries>>) => Shown,
): (draft?: Partial<Fields<Entries>>) => Opened {
  return defineScreen({ ...heading, scope: "fight" }, (table, draft, drafting) => {
    const { view } = table.fight;
    const { battle } = view;
    return isGround(battle) ? build({ ...table, view: { ...view, battle } }, draft, drafting) : undefined;
  });
}

const editEntries = {
  unitType: v.optional(idSchema),
  /** Null is the type's own. */
  hp: v.nullish(v.number()),
  ranks: v.optional(listOf(v.tuple([idSchema, v.number()])), []),
  /** A mastery that has no field yet. It counts whether or not Add is pressed. */
  newMastery: v.optional(textSchema),
  newRanks: v.optional(v.number()),
  combatMastery: v.optional(idSchema),
  asInfantry: v.optional(v.boolean()),
  loneRider: v.optional(v.boolean()),
};

type Edits = Fields<typeof editEntries>;
type Declaration = Pick<
  CommandOf<"declare">,
  "unitType" | "keepHp" | "hp" | "ranks" | "combatMastery" | "countsAs" | "loneRider"
>;

/** Undefined where the units differ, or there are none. */
function sharedBy<Value>(units: readonly GroundUnit[], read: (unit: GroundUnit) => Value): Value | undefined {
  const values = new Set(units.map(read));
  return values.size === 1 ? [...values][0] : undefined;
}

function ranksOf({ ranks, newMastery = "", newRanks = 1 }: Edits): Map<string, number> {
  const added = masteryKey(newMastery);
  return new Map(added ? [...ranks, [added, newRanks]] : ranks);
}

/** Undefined if nothing was edited. */
function declarationIn(edits: Edits): Declaration | undefined {
  const { unitType, hp, combatMastery, asInfantry, loneRider } = edits;
  const ranks = ranksOf(edits);
  const declaration: Declaration = {
    ...(unitType && { unitType, keepHp: true }),
    ...(hp !== undefined && { hp }),
    ...(ranks.size > 0 && { ranks: Object.fromEntries(ranks) }),
    ...(combatMastery && { combatMastery: combatMastery === "combat" ? null : combatMastery }),
    ...(asInfantry !== undefined && { countsAs: asInfantry ? "infantry" : "vehicle" }),
    ...(loneRider !== undefined && { loneRider }),
  };
  return Object.keys(declaration).length > 0 ? declaration : undefined;
}

/** A declaration that is being edited, and the units that it is for. */
type Form = Drafting<Edits> & { readonly units: GroundUnit[]; readonly edits: Edits };

function masteryFields({ t }: GroundView, { units, edits, bind, redraft }: Form): Parts {
  const edited = new Map(edits.ranks);
  const held = units.flatMap(({ masteries }) => masteries.map(([name]) => name));
  const fields = [...new Set([...MASTERIES, ...held, ...edited.keys()])].map((name) => {
    const shared = sharedBy(units, (unit) => ranksIn(unit, name));
    const others = edits.ranks.filter(([each]) => each !== name);
    return numberField({
      key: `ranks ${name}`,
      label: masteryName(t, name),
      value: edited.get(name) ?? shared,
      placeholder: shared === undefined ? t("ground.form.unchanged") : "0",
      min: 0,
      max: MAX_RANKS,
      onChange: (to) => redraft({ ranks: (to ?? shared) === undefined ? others : [...others, [name, to ?? 0]] }),
    });
  });
  const [label, ranksLabel] = [t("ground.form.otherMastery"), t("ground.form.ranks")];
  const adding = row(
    textField({ ...bind("newMastery"), label, placeholder: label, value: edits.newMastery ?? "" }),
    numberField({ ...bind("newRanks"), label: ranksLabel, value: edits.newRanks ?? 1, min: 0, max: MAX_RANKS }),
    button({
      key: "add",
      label: t("ground.form.add"),
      short: label,
      onPress: () => redraft({ ranks: [...ranksOf(edits)], newMastery: undefined, newRanks: undefined }),
    }),
  );
  const value = edits.combatMastery ?? sharedBy(units, combatMasteryOf);
  const gained = [...ranksOf(edits)].flatMap(([name, ranks]) => (ranks > 0 ? name : []));
  const standIns = [...new Set([value, "combat", ...held, ...gained])].sort().map((name) => ({
    value: name,
    label: name ? masteryName(t, name) : t("ground.form.unchanged"),
  }));
  const standIn = choice({
    ...bind("combatMastery"),
    label: t("ground.form.combatMastery"),
    hint: t("ground.form.combatMasteryHint"),
    value,
    options: standIns,
  });
  return [section({ layout: "grid" }, fields), adding, units.length > 0 && standIns.length > 1 && standIn];
}

/** The fields of a declaration, and the first unit's figures as they would be. */
function declarationParts(view: GroundView, form: Form): { fields: Parts; preview: Parts } {
  const { t } = view;
  const { units, edits, bind, redraft } = form;
  const outcome = execute(view.battle, { type: "assign", units: idsOf(units), ...declarationIn(edits) });
  const battle = outcome.ok && isGround(outcome.battle) ? outcome.battle : view.battle;
  const after = units.flatMap(({ id }) => findUnit(battle, id) ?? []);
  const [type, hp] = [sharedBy(units, (unit) => unit.type), sharedBy(units, (unit) => unit.declaredHp)];
  const types = typesKnownTo(view).map((each) => ({ value: each.id, label: typeName(t, each) }));
  const bikeBox = (key: "asInfantry" | "loneRider", read: (unit: GroundUnit) => boolean): Part =>
    tick({ ...bind(key), label: t(`ground.form.${key}`), value: edits[key] ?? units.every(read) });
  const fields = [
    choice({
      ...bind("unitType"),
      label: t("ground.figure.type"),
      value: edits.unitType ?? type,
      options: type ? types : [{ value: undefined, label: t("ground.form.unchanged") }, ...types],
    }),
    numberField({
      key: "hp",
      label: t("ground.figure.hp"),
      value: (edits.hp === undefined ? hp : edits.hp) ?? undefined,
      placeholder: t(hp === undefined ? "ground.form.unchanged" : "ground.form.usual"),
      min: 1,
      max: MAX_HP,
      onChange: (to) => redraft({ hp: to ?? (hp === undefined ? undefined : null) }),
    }),
    masteryFields(view, form),
    after.some((unit) => isBike(battle, unit)) &&
      row(
        bikeBox("asInfantry", (unit) => unit.countsAs === "infantry"),
        bikeBox("loneRider", (unit) => unit.loneRider),
      ),
  ];
  const [first] = after;
  if (!first) return { fields, preview: undefined };
  if (!outcome.ok) return { fields, preview: words(wordProblem(view, outcome.error), "warning") };
  const figures = [...mainStats({ ...view, battle }, first).slice(1), ...specialRules({ ...view, battle }, first)];
  return { fields, preview: stats(figures) };
}

/** A player declares one unit. */
const declareScreen = defineGroundScreen(
  {
    name: "declare",
    isForPlayers: true,
    draft: { ...editEntries, unit: idSchema, consent: v.optional(v.boolean()) },
    window: { icon: "table-cells", width: 440 },
  },
  ({ t, viewer, view }, draft, drafting) => {
    const unit = visibleUnits(view).find(({ id }) => id === draft.unit);
    if (!unit || !viewer.owns(unit.id)) return undefined;
    const { fields, preview } = declarationParts(view, { ...drafting, units: [unit], edits: draft });
    const [declaration, consent] = [declarationIn(draft), draft.consent !== undefined && { consent: draft.consent }];
    // Consent alone needs no approval, and is never too late.
    const command =
      declaration || !unit.approved
        ? send({ type: "declare", unit: unit.id, ...declaration, ...consent })
        : consent && send({ type: "setConsent", unit: unit.id, ...consent });
    return {
      parts: [
        words(unit.name, "heading"),
        fields,
        tick({ ...drafting.bind("consent"), value: draft.consent ?? unit.consent, label: t("ground.consent") }),
        preview,
        !isSeating(view.battle) && words(t("refusal.declarationsLocked"), "note"),
      ],
      foot: button({
        key: "save",
        label: t("ground.form.sendDeclaration"),
        look: "primary",
        onPress: () => [command, close],
      }),
    };
  },
);

/** The GM sets any number of units. */
const assignScreen = defineGroundScreen(
  {
    name: "assign",
    draft: {
      ...editEntries,
      units: idsSchema,
      /** The stamps of the declarations as they were when their units were ticked. Saving approves no others. */
      seen: listOf(idSchema),
      side: v.optional(textSchema, ""),
      player: v.optional(idSchema),
    },
    window: { icon: "table-cells", width: 720 },
  },
  (table, draft, drafting) => {
    const { t, view } = table;
    const { redraft, bind } = drafting;
    const { seen } = draft;
    const [all, ticked, players] = [visibleUnits(view), new Set(draft.units), table.players()];
    const units = all.filter(({ id }) => ticked.has(id));
    const { fields, preview } = declarationParts(view, { ...drafting, units, edits: draft });
    const [sides, unchanged] = [sidesOf(view.battle), t("ground.form.unchanged")];

    function save(): Action {
      if (units.length === 0) return refuse({ code: "noUnitTicked" });
      const [side, declaration] = [sideNamed(t, sides, draft.side.trim()), declarationIn(draft)];
      return [
        units.map((unit) => side !== "" && unit.side !== side && send({ type: "setSide", unit: unit.id, side })),
        declaration && send({ type: "assign", units: idsOf(units), seen, ...declaration }),
        commandsToGive(players, units, draft.player).map(send),
        close,
      ];
    }

    const list = picks({
      key: "units",
      label: t("ground.form.units"),
      value: idsOf(units),
      options: all.map((unit) => ({
        value: unit.id,
        label: unit.name,
        hint: declarationText(view, unit),
        color: sideColor(view, unit.side),
      })),
      onChange: (ids) =>
        redraft({
          units: ids,
          seen: [...seen, ...stampsOf(all.filter(({ id }) => !ticked.has(id) && ids.includes(id)))],
        }),
    });
    const waiting = units
      .filter(({ approved }) => !approved)
      .map((unit) => {
        const values = { unit: unit.name, declaration: declarationText(view, unit) };
        return hasSeen(seen, unit)
          ? words(t("ground.form.declared", values), "detail")
          : words(t("ground.form.redeclared", values), "warning");
      });
    const whose = [
      textField({
        ...bind("side"),
        label: t("correct.side"),
        placeholder: unchanged,
        suggestions: sides.map((side) => sideName(t, side)),
      }),
      choice({
        ...bind("player"),
        value: draft.player ?? sharedBy(units, (unit) => pickOf(players, unit)),
        label: t("ground.form.player"),
        options: [{ value: undefined, label: unchanged }, ...playerOptions(t, players)],
      }),
    ];
    return {
      parts: section(
        { layout: "columns" },
        list,
        column(waiting.length > 0 && column(waiting), fields, whose, preview),
      ),
      foot: button({ key: "save", label: t("ground.form.assign"), look: "primary", onPress: save }),
    };
  },
);

export const assigning = (units: readonly GroundUnit[]): Opened =>
  assignScreen({ units: idsOf(units), seen: stampsOf(units) });

/** The viewer's form for one unit. */
export const declaring = ({ viewer }: GroundView, unit: GroundUnit): Opened =>
  viewer.isGM ? assigning([unit]) : declareScreen({ unit: unit.id });
