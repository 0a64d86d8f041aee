import * as v from "valibot";
import type { Battle } from "../engine/battle";
import { receivedSchema } from "../engine/command";
import { problemSchema, type Problem } from "../engine/problems";
import { objectionsTo } from "../engine/referee";
import type { Result } from "../engine/result";
import { rulesOf } from "../rules";
import { rollSchema } from "../rules/commands";
import { knownDeed } from "./known-command";
import type { Ledger } from "./ledger";
import { readOr, type Changes } from "./records";

const appealSchema = v.object({
  id: v.string(),
  by: v.string(),
  senderName: v.string(),
  command: receivedSchema,
  roll: v.optional(rollSchema),
  /** The host's own objection at the time of asking, such as a locked token. Allowing the appeal waives it too. */
  restraint: v.optional(problemSchema),
  /** Set while it waits for its roll: the turn in which the GM allowed it, and the codes of the rules waived. */
  allowed: v.optional(v.object({ turn: v.string(), against: v.array(v.string()) })),
});

/** A refused command that its player has asked the GM to allow. Each player has one at most. */
export type Appeal = v.InferOutput<typeof appealSchema>;

const turnOf = ({ round, turn }: Battle): string => JSON.stringify([round, turn.current]);

export function objectionsToAppeal(battle: Battle, { command, roll }: Appeal): Result<{ objections: Problem[] }> {
  const rules = rulesOf(battle);
  return objectionsTo(rules, battle, command, roll === "free" ? rules.reachQuery : undefined);
}

export function allowedToRoll(battle: Battle, appeal: Appeal, objections: readonly Problem[]): Appeal {
  return { ...appeal, allowed: { turn: turnOf(battle), against: objections.map(({ code }) => code) } };
}

/** The GM's permission expires with the turn, or if the roll would now break a rule that the GM was not shown. */
export function mayBeRolled(battle: Battle, appeal: Appeal): boolean {
  const { allowed } = appeal;
  if (allowed?.turn !== turnOf(battle)) return false;
  const now = objectionsToAppeal(battle, appeal);
  return now.ok && now.objections.every(({ code }) => allowed.against.includes(code));
}

/** Skips any appeal that cannot be read, and drops the fields that its command's rule does not know. */
export function readAppeals({ records, battle }: Ledger): Appeal[] {
  return readOr(v.array(v.unknown()), records, "appeals", []).flatMap((stored) => {
    const read = v.safeParse(appealSchema, stored);
    if (!read.success) return [];
    const command = knownDeed(battle, read.output.command);
    if (!command.ok) return [];
    const appeal = { ...read.output, command: command.value };
    return !appeal.allowed || mayBeRolled(battle, appeal) ? [appeal] : [];
  });
}

export function replaceAppeal(ledger: Ledger, by: string, appeal?: Appeal): Changes {
  const others = readAppeals(ledger).filter((other) => other.by !== by);
  return { appeals: JSON.stringify(appeal ? [...others, appeal] : others) };
}
