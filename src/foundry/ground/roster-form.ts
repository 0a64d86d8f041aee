import type { Problem } from "../../engine/problems";
import { invalid } from "../../engine/result";
import { previewMasteries, readingOptions } from "../../presentation/ground/roster-preview";
import { typeName } from "../../presentation/ground/words";
import { wordBareProblem } from "../../presentation/wording";
import { typesOf } from "../../rules/ground/stats";
import { readRoster, type Roster } from "../../rules/ground/roster";
import { READINGS, type Column, type Reading } from "../../rules/ground/roster-columns";
import type { RosterUnit } from "../../rules/ground/roster-row";
import { MAX_ROSTER_BYTES } from "../../rules/ground/roster-table";
import type { GroundBattle } from "../../rules/ground/state";
import { isTag } from "../core/dom";
import { MODULE_ID, notify, t } from "../core/module";
import type { Client } from "../ui/client";
import { battleOn } from "./event";
import { openForm, type Entries } from "./form-window";
import { importRoster, userNamed } from "./roster-import";

const MOST_ROWS_SHOWN = 300;
const MOST_COLUMNS_SHOWN = 100;

/** The GM's choice for a column outlasts edits to the rows, but does not pass to another sheet's column. */
const keyOf = ({ index, heading }: Omit<Column, "reading">): string => `${index} ${heading}`;

async function loadFile({ files, form }: HTMLInputElement): Promise<Problem | undefined> {
  const [file, box] = [files?.[0], form?.querySelector("textarea")];
  if (!file || !box) return undefined;
  if (file.size > MAX_ROSTER_BYTES) return invalid("rosterTooLarge").error;
  box.value = await file.text();
  // As if typed, so that a redraw keeps it.
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return undefined;
}

function previewRows(scene: Scene, battle: GroundBattle, units: readonly RosterUnit[]): object {
  const names = new Set(scene.tokens.map(({ name }) => name));
  const rows = units.slice(0, MOST_ROWS_SHOWN).map((unit) => ({
    ...unit,
    type: typeName(t, typesOf(battle).get(unit.type) ?? { id: unit.type }),
    masteries: previewMasteries(t, battle, unit),
    isStranger: unit.player && !userNamed(unit.player),
    isOnScene: names.has(unit.name),
  }));
  return { rows, count: units.length, more: units.length - rows.length };
}

function preview(scene: Scene, battle: GroundBattle, { columns, units, problems }: Roster): object {
  return {
    columns: columns
      .slice(0, MOST_COLUMNS_SHOWN)
      .map((column) => ({ ...column, key: keyOf(column), options: readingOptions(t, column) })),
    moreColumns: Math.max(0, columns.length - MOST_COLUMNS_SHOWN),
    problems: problems.slice(0, MOST_ROWS_SHOWN).map((problem) => wordBareProblem(t, problem)),
    moreProblems: Math.max(0, problems.length - MOST_ROWS_SHOWN),
    ...(problems.length === 0 && previewRows(scene, battle, units)),
  };
}

export function openRoster(client: Client, scene: Scene): void {
  const chosen = new Map<string | undefined, Reading | undefined>();
  const read = (battle: GroundBattle, entries: Entries): Roster =>
    readRoster(entries.all("roster")[0] ?? "", battle.unitTypes, (column) => chosen.get(keyOf(column)));
  openForm(client, {
    name: "roster",
    width: 720,
    isWanted: () => battleOn(client, scene) !== undefined,
    fields: () => ({}),

    onInput({ target }) {
      if (isTag(target, "select"))
        chosen.set(
          target.dataset.column,
          READINGS.find((reading) => reading === target.value),
        );
      return isTag(target, "input") ? loadFile(target) : undefined;
    },

    live(entries) {
      const battle = battleOn(client, scene);
      const text = entries.text("roster");
      return battle && text
        ? { ...preview(scene, battle, read(battle, entries)), isGarbled: text.includes("\ufffd") }
        : {};
    },

    async submit(entries) {
      const battle = battleOn(client, scene);
      if (!battle) return "close";
      const { units, problems } = read(battle, entries);
      if (problems[0]) return problems[0];
      try {
        await importRoster(client, scene, battle, units);
      } catch (error) {
        console.warn(`${MODULE_ID} |`, error);
        return { code: "rosterNotSaved" };
      }
      notify("info", t("ground.form.imported", { count: units.length }));
      return "close";
    },
  });
}
