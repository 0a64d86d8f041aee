import * as v from "valibot";
import { LayoutHistory } from "../authority/layout-history";
import { hasRecord, readOr, type Changes } from "../authority/records";
import { changeSetup, readSceneSetup, setupSchema } from "../authority/scene-setup";
import { refuse, type Result } from "../engine/result";
import { MAX_TEXT_LENGTH, type Fields } from "../engine/schemas";
import { addInRow, areasOf, removeArea } from "../presentation/gridless/drafting";
import { boardOf, freeName, layoutOf, readLayout } from "../presentation/gridless/layout";
import { USUAL_SIDES } from "../presentation/sides";
import { RULE_SETS } from "../rules";
import { METHODS, refuseBadLayout } from "../rules/gridless/board";
import { close, editScene, editWorld, open, type Action, type Host, type Outcome } from "./actions";
import { button, choice, picks, row, section, textField, tick, warning, words, type Parts } from "./parts";
import { readLibrary, readyLayouts, sceneWith, type SavedLayout } from "./saved-layouts";
import { defineScreen, onDemand, slot, type Drafting, type SceneTable } from "./screen";

declare module "../engine/result" {
  interface Problems {
    start: { code: "nobodyToFight" | "notBegun" | "namesTooLong" | "underWay" } | { code: "nameTwice"; name: string };
  }
}

/** A token of the scene. `isListed` says that it is in the tracker already, and a `bystander` is in only if chosen. */
export interface Candidate {
  readonly id: string;
  readonly name: string;
  readonly isAlly: boolean;
  readonly isHidden: boolean;
  readonly isListed: boolean;
  readonly isBystander: boolean;
}

const listEntry = v.optional(v.array(v.string()));
const rulesSchema = v.object({ rules: setupSchema.entries.rules, method: v.optional(v.picklist(METHODS), "circles") });

/** A host's screen in the slot `host.start` declares these too, so that it keeps the rest of the draft. */
export const startEntries = {
  rules: v.optional(v.unwrap(rulesSchema.entries.rules)),
  method: v.optional(v.picklist(METHODS)),
  names: v.optional(v.string()),
  /** A layout of the library, by its shelf and name. */
  layout: v.optional(v.string()),
  /** The tokens that were ticked and unticked. The others follow the selection. */
  added: listEntry,
  dropped: listEntry,
  surprised: listEntry,
  /** Those that have no token yet. */
  creatures: v.optional(v.array(v.object({ uuid: v.string(), name: v.string(), count: v.number() }))),
};
type Draft = Fields<typeof startEntries>;
/** A draft with the rules that hold where none were chosen. */
type Plan = Draft & v.InferOutput<typeof rulesSchema>;

/** `changes` enable and set up the scene. `surprised` are sides. */
export interface Opening extends Required<Pick<Draft, "surprised" | "creatures">> {
  readonly changes: Changes;
  readonly tokens: readonly string[];
}

interface StartHost {
  candidates(sceneId: string): Candidate[];
  /** Leaves nothing behind if it fails. */
  begin(table: SceneTable, opening: Opening, host: Host): Outcome;
}

/** The scene's own rules if it has been set up, and else those of the last fight. */
function planOf({ scene, world }: SceneTable, draft: Draft): Plan {
  const own = { rules: scene.setup.rules, method: layoutOf(scene.setup.layouts.gridless).method };
  const usual = hasRecord(scene.records, "setup") ? own : readOr(rulesSchema, world, "lastRules", own);
  return { ...draft, rules: draft.rules ?? usual.rules, method: draft.method ?? usual.method };
}

function layoutsFor(table: SceneTable, { rules, method }: Plan): Map<string, SavedLayout> {
  const stored = readLibrary(table.world);
  const shelves = Object.entries({ saved: stored.ok ? stored.entries : [], ready: readyLayouts(table.t) });
  const suits = (entry: SavedLayout): boolean =>
    entry.rules === rules && (rules !== "gridless" || layoutOf(entry.layout).method === method);
  return new Map(shelves.flatMap(([shelf, all]) => all.filter(suits).map((one) => [`${shelf} ${one.name}`, one])));
}

/** Typed names take the place of the scene's zones or landmarks, in one edit that can be undone. */
function sceneChanges(table: SceneTable, plan: Plan): Result<{ changes: Changes }> {
  const { setup, boardFrame } = table.scene;
  // An older setup that is not in use takes up self-seating as it is enabled.
  const renewed = !setup.enabled && { setup: JSON.stringify({ selfSeating: true, ...setup }) };
  const records = { ...table.scene.records, ...renewed };
  const { rules, method } = plan;
  const entry = layoutsFor(table, plan).get(plan.layout ?? "");
  if (entry) return sceneWith(entry, records, []);
  const enabled = changeSetup(records, { enabled: true, rules });
  if (!enabled.ok || rules !== "gridless") return enabled;
  const opened = LayoutHistory.open({ ...records, ...enabled.changes }, rules);
  if (!opened.ok) return opened;
  const read = readLayout(opened.history.layout);
  if (!read.ok) return read;
  const { names: typed = "" } = method === "circles" ? {} : plan;
  const names = typed.split(",").flatMap((name) => name.trim() || []);
  if (names.length === 0 && read.value.method === method) return enabled;
  // Both hosts cut a text at this length.
  if (typed.length >= MAX_TEXT_LENGTH) return refuse({ code: "namesTooLong" });
  const areas = names.map((name) => ({ name }));
  const twice = names.find((name, index) => freeName(name, areas.slice(0, index)) !== name);
  if (twice) return refuse({ code: "nameTwice", name: twice });
  const layout = { ...read.value, method };
  if (names.length > 0) {
    for (const id of [...areasOf(layout).map(({ id }) => id), ...layout.regions]) removeArea(layout, id);
    addInRow(layout, { ...boardFrame, layout }, typed);
    if (method === "zones") layout.isMapless = true;
  }
  const edit = names.length > 0 ? ({ kind: "add", name: names.join(",") } as const) : ({ kind: "method" } as const);
  return { ok: true, changes: { ...enabled.changes, ...opened.history.record(layout, edit) } };
}

/** The tracker's tokens and the selected. With no selection, the party and the hostiles, unless the tracker has some. */
function usualFighters({ scene }: SceneTable, all: readonly Candidate[]): Candidate[] {
  const selected = new Set(scene.selected);
  if (all.some(({ id }) => selected.has(id))) return all.filter(({ id, isListed }) => isListed || selected.has(id));
  const listedSides = new Set(all.flatMap(({ isListed, isAlly }) => (isListed ? isAlly : [])));
  const stands = ({ id, isBystander }: Candidate): boolean => !isBystander && !scene.setup.objects?.includes(id);
  return all.filter((each) => each.isListed || (stands(each) && !listedSides.has(each.isAlly)));
}

const namedCreatures = ({ creatures = [] }: Draft): Opening["creatures"] =>
  creatures.filter(({ name }) => name.trim() !== "");

function begin(host: StartHost, table: SceneTable, plan: Plan, fighters: readonly Candidate[]): Action {
  const { rules, method, surprised = [] } = plan;
  const creatures = namedCreatures(plan);
  // A tracker that the GM has filled is taken as it is, and on the Ground Grid players may fight each other.
  const hasFoe = fighters.some(({ isAlly }) => !isAlly || rules === "ground") && fighters.length > 1;
  if (!hasFoe && creatures.length === 0 && !fighters.some(({ isListed }) => isListed))
    return refuse({ code: "nobodyToFight" });
  const made = sceneChanges(table, plan);
  if (!made.ok) return made;
  const setup = readSceneSetup(made.changes);
  const stored = setup.ok && rules === "gridless" ? setup.value.layouts.gridless : undefined;
  const board = boardOf(table.scene.withShapes?.(stored) ?? stored);
  const opening = { changes: made.changes, tokens: fighters.map(({ id }) => id), surprised, creatures };
  return [
    board && refuseBadLayout(board),
    (pressedOn) => host.begin(table, opening, pressedOn),
    close,
    editWorld(() => ({ ok: true, changes: { lastRules: JSON.stringify({ rules, method }) } })),
  ];
}

function battlefieldParts(table: SceneTable, plan: Plan, { bind, redraft }: Drafting<Draft>): Parts {
  const { t, scene } = table;
  const { rules, method } = plan;
  const toggle = (key: string, label: string, pressed: boolean, changes: Draft): Parts =>
    button({ key, label, pressed, look: pressed ? "primary" : undefined, onPress: () => redraft(changes) });
  const layouts = layoutsFor(table, plan);
  const layout = layouts.has(plan.layout ?? "") ? plan.layout : undefined;
  const { gridless } = scene.setup.layouts;
  const present = areasOf({ ...layoutOf(scene.withShapes?.(gridless) ?? gridless), method }).map(({ name }) => name);
  const options = [...layouts].map(([value, { name }]) => ({ value, label: name }));
  const chosen = [t(`ruleSet.${rules}`), ...(rules === "gridless" ? [t(`gridless.method.${method}`)] : [])];
  return [
    words(t("start.rules", { rules: chosen.join(", ") }), "detail"),
    row([...RULE_SETS.keys()].map((key) => toggle(key, t(`ruleSet.${key}`), key === rules, { rules: key }))),
    rules === "gridless" &&
      row(METHODS.map((key) => toggle(key, t(`gridless.method.${key}`), key === method, { method: key }))),
    rules === "gridless" &&
      method !== "circles" &&
      !layout &&
      textField({
        ...bind("names"),
        value: plan.names ?? "",
        label: t(`start.names.${method}`),
        hint: present.length > 0 ? t("start.replaces", { names: present.join(", ") }) : undefined,
        placeholder: t(`start.example.${method}`),
        hasFocus: true,
      }),
    options.length > 0 &&
      choice({
        ...bind("layout"),
        value: layout,
        label: t("start.layout"),
        options: [{ value: undefined, label: t("start.noLayout") }, ...options],
      }),
  ];
}

/** One way into a fight on both hosts: the rules, the place, who is in, and Begin. */
export function defineStartScreen(host: StartHost): void {
  const window = { icon: "person-burst", width: 440 };
  defineScreen({ name: "start", scope: "scene", draft: startEntries, window }, (table, draft, drafting) => {
    const { t, scene } = table;
    if (scene.battles.length > 0) return undefined;
    const [stored, plan] = [readSceneSetup(scene.records), planOf(table, draft)];
    const openSetup = (): Action => [
      stored.ok && !scene.isOnHold && editScene(() => sceneChanges(table, plan)),
      // The scene has these now, and the GM may go on to edit them there.
      drafting.redraft({ rules: undefined, method: undefined, names: "", layout: undefined }),
      open(onDemand("setup")),
    ];
    const short = t("roll20.opens", { label: t("roll20.setUp") });
    const setupLink = button({ key: "setup", label: t("start.setup"), short, icon: "gear", onPress: openSetup });
    if (!stored.ok) return { parts: [warning(t, stored.error), setupLink] };
    if (scene.isOnHold) return { parts: [words(t("setup.onHold"), "note"), setupLink] };

    const all = host.candidates(scene.id);
    const usual = new Set(usualFighters(table, all));
    const fighters = all.filter(
      (each) => draft.added?.includes(each.id) || (usual.has(each) && !draft.dropped?.includes(each.id)),
    );
    const value = fighters.map(({ id }) => id);
    const count = namedCreatures(draft).reduce((sum, each) => sum + (each.count || 1), fighters.length);
    const who = picks({
      key: "fighters",
      label: t("start.who", { count }),
      value,
      options: all.map(({ id, name, isHidden }) => ({
        value: id,
        label: isHidden ? t("start.hidden", { name }) : name,
      })),
      onChange: (ids) => {
        const added = ids.filter((id) => draft.added?.includes(id) || !value.includes(id));
        const dropped = [...(draft.dropped ?? []), ...value].filter((id) => !ids.includes(id));
        return drafting.redraft({ added, dropped });
      },
    });
    const { surprised = [] } = draft;
    const surprise = USUAL_SIDES.map((side) => {
      const others = surprised.filter((other) => other !== side);
      const onChange = (on: boolean): Action => drafting.redraft({ surprised: on ? [...others, side] : others });
      return tick({ key: side, label: t(`start.surprised.${side}`), value: surprised.includes(side), onChange });
    });
    return {
      parts: [
        battlefieldParts(table, plan, drafting),
        who,
        slot(table, "host.start", draft),
        plan.rules === "lines" && section({ layout: "row" }, surprise),
      ],
      foot: [
        button({
          key: "begin",
          label: t("start.begin"),
          short: t("roll20.start"),
          look: "primary",
          icon: "play",
          onPress: () => begin(host, table, plan, fighters),
        }),
        setupLink,
        slot(table, "host.startFoot"),
      ],
    };
  });
}
