import { invalid, type Problem } from "../../engine/result";
import {
  consentIn,
  fold,
  isBlank,
  masteriesIn,
  MAX_CELL_LENGTH,
  rankIn,
  wholeNumberIn,
  withoutEmail,
  type Row,
} from "./roster-cells";
import { masteryOf, type Column, type Reading } from "./roster-columns";
import { MAX_MASTERIES, MAX_RANKS } from "./state";
import { MAX_HP } from "./unit-types";

export interface RosterUnit {
  readonly id: string;
  readonly name: string;
  readonly side: string;
  readonly initiative: number;
  readonly type: string;
  readonly masteries: Readonly<Record<string, number>>;
  readonly combatMastery?: string;
  readonly consent: boolean;
  readonly player?: string;
  readonly hp?: number;
}

export interface Sheet {
  /** By index. */
  readonly columns: ReadonlyMap<number, Column>;
  readonly hasSides: boolean;
  /** Type ids, by their folded spellings. */
  readonly types: ReadonlyMap<string, string>;
}

type CellCause =
  `roster${"StrayCell" | "EmailName" | "LongCell" | "EmptyCell" | "Type" | "Hp" | "Consent" | "Rank" | "Masteries" | "MasteryList" | "CombatMastery"}`;
type Report = (cause: CellCause, column: string, value?: string, limit?: number) => void;
type Answer = readonly [Column, string];

const MAX_PROBLEMS_IN_A_ROW = 8;

function readMasteries(answers: readonly Answer[], report: Report): Record<string, number> {
  const masteries = new Map<string, number>();
  for (const [column, cell] of answers) {
    const mastery = masteryOf(column);
    if (mastery === undefined) continue;
    const ranks = rankIn(cell);
    if (ranks === undefined) report("rosterRank", mastery, cell, MAX_RANKS);
    else masteries.set(mastery, ranks);
  }
  for (const [{ heading }, cell] of answers.filter(([{ reading }]) => reading === "masteries")) {
    const listed = masteriesIn(cell);
    let isSound = listed !== undefined;
    for (const [name, ranks] of listed ?? []) {
      if ((masteries.get(name) || ranks) !== ranks) isSound = false;
      masteries.set(name, ranks);
    }
    if (!isSound) report("rosterMasteryList", heading, cell, MAX_RANKS);
  }
  if ([...masteries.values()].filter(Boolean).length > MAX_MASTERIES) report("rosterMasteries", "", "", MAX_MASTERIES);
  return Object.fromEntries(masteries);
}

/** A name for comparing. One that is all symbols stays as it is. */
export const plain = (name: string): string => fold(name) || name;

/** A form's answer may recall the type's figures, as in "Tank (move 2, 3 HP)". */
function typeIn(cell: string, types: Sheet["types"]): string | undefined {
  return types.get(plain(cell)) ?? types.get(fold(cell.replace(/(\(|: | [-\u2013\u2014] ).*\d.*/, "")));
}

/** The unit, or all that is wrong with the row. */
export function readRow(
  { columns, hasSides, types }: Sheet,
  { row, cells, hasOpenQuote }: Row,
): RosterUnit | Problem[] {
  if (hasOpenQuote) return [invalid("rosterQuotes", { row }).error];
  const problems: Problem[] = [];
  const report: Report = (cause, column, value = "", limit) => {
    const values = { row, column: column.slice(0, MAX_CELL_LENGTH), value: value.slice(0, MAX_CELL_LENGTH) };
    if (problems.length < MAX_PROBLEMS_IN_A_ROW)
      problems.push(invalid(cause, { ...values, ...(limit && { limit }) }).error);
  };

  const answers: Answer[] = [];
  for (const [index, cell] of cells.entries()) {
    const column = columns.get(index);
    if (isBlank(cell) || column?.reading === "ignored") continue;
    const mayBeLong = column?.reading === "masteries" || column?.reading === "consent";
    // A cell under no heading means that cells have shifted, so the others would only mislead.
    if (!column) report("rosterStrayCell", "", cell);
    else if (cell.length > MAX_CELL_LENGTH && !mayBeLong)
      report("rosterLongCell", masteryOf(column) ?? column.reading, "", MAX_CELL_LENGTH);
    else answers.push([column, cell]);
    if (problems.length > 0) return problems;
  }

  const answer = (wanted: Reading): string => answers.find(([{ reading }]) => reading === wanted)?.[1] ?? "";
  const required = (field: Reading): string => {
    if (!answer(field)) report("rosterEmptyCell", field);
    return answer(field);
  };
  const name = withoutEmail(required("name"));
  if (answer("name") && !name) report("rosterEmailName", "name");
  const side = hasSides ? required("side") : "allies";
  const typeText = required("type");
  const type = typeIn(typeText, types);
  if (typeText && !type) report("rosterType", "type", typeText);
  const hp = wholeNumberIn(answer("hp").replace(/ ?hp$/i, ""), 1, MAX_HP);
  if (answer("hp") && !hp) report("rosterHp", "hp", answer("hp"), MAX_HP);
  const consent = consentIn(answer("consent") || "no");
  if (consent === undefined) report("rosterConsent", "consent", answer("consent"));
  const masteries = readMasteries(answers, report);
  const designated = answer("combatMastery");
  const combatMastery = Object.keys(masteries).find(
    (name) => designated && fold(name) === fold(designated) && masteries[name],
  );
  if (designated && !combatMastery && fold(designated) !== "combat")
    report("rosterCombatMastery", "combatMastery", designated);
  const player = withoutEmail(answer("player"));
  if (problems.length > 0 || !type || consent === undefined) return problems;
  return {
    id: name,
    name,
    side,
    initiative: 0,
    type,
    masteries,
    ...(combatMastery && { combatMastery }),
    consent,
    ...(player && { player }),
    ...(hp && { hp }),
  };
}
