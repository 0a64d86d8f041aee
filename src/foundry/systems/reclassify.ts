import * as v from "valibot";
import type { Effect } from "../../screens/actions";
import { choice, fold, numberField, rows, section, tick, words, type Parts } from "../../screens/parts";
import { defineScreen, type View } from "../../screens/screen";
import { MAX_ATTACKS, TIMINGS, type AttackGroup } from "../../systems/adapter";
import { REACH_NAMES, type Correction } from "../../systems/reaches";
import { readText } from "../../systems/read";
import { screenSection } from "../apps/screen-window";
import { actorOf } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { flagText } from "../core/flags";
import { asFlags, t } from "../core/module";
import { ATTACKS_KEY, correctionKey, SYSTEM_RULES } from "./active-system";
import type { ItemButtons } from "./item-buttons";
import { attacksOf } from "./ordered-attacks";

// The GM's corrections of an actor's items and attacks, on the unit sheet.

/** Corrections are kept on the world's actor, so that all of its unlinked tokens share them. No value removes one. */
const save =
  (actor: Actor, key: string, value: object | false | undefined): Effect =>
  async () =>
    void (await game.actors.get(actor.id ?? "")?.update(asFlags({ [key]: value ? flagText(value) : "" })));

/** Every item of the actor, with those that are used in a fight first. */
function itemTable(items: ItemButtons, actor: Actor): Parts {
  const { system } = items;
  const auto = { value: undefined, label: t("reclassify.choice.auto") };
  const reaches = [auto, ...REACH_NAMES.map((value) => ({ value, label: t(`reclassify.choice.${value}`) }))];
  const timings = TIMINGS.map((value) => ({ value, label: t(`items.timing.${value}`) }));
  const labels = { reach: t("reclassify.reach"), timing: t("reclassify.timing"), area: t("reclassify.area") };

  const found = items.itemsOf(actor).map((item) => {
    const id = readText(item, "id");
    const uses = system.current.describeItem(system.current.dataOf(item))?.uses;
    const correction = system.correctionOf(actor, item);
    const { timing = "action", area = false } = correction ?? uses?.[0] ?? {};
    const set = (changes: Partial<Correction>): Effect => {
      const next = { reach: correction?.reach, timing, area, ...changes };
      return save(actor, correctionKey(id), next.reach && next);
    };
    const named = (field: keyof typeof labels): { key: string; label: string; disabled: boolean } => ({
      key: `${field} ${id}`,
      label: labels[field],
      disabled: field !== "reach" && !correction,
    });
    const cells = [
      choice({ ...named("reach"), value: correction?.reach, options: reaches, onChange: (reach) => set({ reach }) }),
      choice({ ...named("timing"), value: timing, options: timings, onChange: (timing) => set({ timing }) }),
      tick({ ...named("area"), value: area, onChange: (area) => set({ area }) }),
    ];
    return { label: readText(item, "name"), cells, isUsed: !!uses };
  });
  found.sort((a, b) => Number(b.isUsed) - Number(a.isUsed) || a.label.localeCompare(b.label));
  return [
    words(t("reclassify.hint"), "note"),
    rows({ columns: [t("reclassify.item"), ...Object.values(labels)], rows: found }),
  ];
}

/** What the actor's data says of its attacks, and a count for each item that orders can use, which replaces that. */
function attackTable(items: ItemButtons, actor: Actor): Parts {
  const { system } = items;
  const any = t("reclassify.attacks.any");
  const names = new Map(attacksOf(items, actor).map(({ id, name }) => [id, name]));
  const wordGroup = ({ count, items: ids = [] }: AttackGroup): string =>
    `${count} × ${ids.flatMap((id) => names.get(id) ?? []).join(" / ") || any}`;
  const routines = system.current.attackRoutine(actor) ?? [[{ count: 1 }]];
  const routine = routines.map((groups) => groups.map(wordGroup).join(" + ")).join(t("reclassify.attacks.or"));

  const weapons = new Map([["", any], ...names]);
  const own = new Map(system.ownAttacksOf(actor)?.map(({ items: [id = ""] = [], count }) => [id, count]));
  const set = (changed: string, to: number | undefined): Effect => {
    const groups = [...weapons.keys()].flatMap((id) => {
      const count = id === changed ? to : own.get(id);
      return count ? { count, ...(id && { items: [id] }) } : [];
    });
    return save(actor, ATTACKS_KEY, groups.length > 0 && { groups });
  };
  const label = t("report.column.attacks");
  const counts = [...weapons].map(([id, name]) => {
    const field = { key: `attacks ${id}`, label, value: own.get(id), min: 0, max: MAX_ATTACKS };
    return { label: name, cells: [numberField({ ...field, onChange: (to) => set(id, to) })] };
  });
  return [
    words(t("reclassify.attacks.hint", { routine }), "note"),
    rows({ columns: [t("reclassify.item"), label], rows: counts }),
  ];
}

function corrections(items: ItemButtons, unit: string): View | undefined {
  const fight = items.client.combats.fightInView();
  const actor = fight && actorOf(fight, unit);
  if (!actor || items.itemsOf(actor).length === 0) return undefined;
  const reaches = fold(t("reclassify.title"), "closed", itemTable(items, actor));
  const attacks = fold(t("reclassify.attacks.title"), "closed", attackTable(items, actor));
  return { parts: section({ layout: "column", region: "reclassify" }, reaches, attacks) };
}

export function reclassifyPlugin(items: ItemButtons): RuleSetPlugin {
  const { client } = items;
  const heading = { name: "reclassify", scope: "fight", draft: { unit: v.string() } } as const;
  const screen = defineScreen(heading, (_table, { unit }) => corrections(items, unit));
  return {
    rules: SYSTEM_RULES,
    sheetSection: ({ fight, unit }) => screenSection(client, screen({ unit: unit?.id }), fight.scene),
  };
}
