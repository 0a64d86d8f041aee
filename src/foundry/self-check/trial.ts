import { pause, t } from "../core/module";
import type { Scratch } from "./scratch";

const LONGEST_TRIAL = 60_000;

type Facts = readonly unknown[];

/**
 * Facts that must all be true, or nothing where the behaviour cannot be tried. `believed` ones are what we take Foundry
 * to do, though the module works either way.
 */
export type Findings = Facts | { readonly needed: Facts; readonly believed: Facts } | undefined;

/** Each has a sentence under `selfCheck.behaviour` in the language file. */
export type Trials<Subject = Scratch> = Readonly<Record<string, (subject: Subject) => Findings | Promise<Findings>>>;

export interface Verdict {
  readonly name: string;
  readonly outcome: "passed" | "differs" | "failed" | "untried";
  /** The error, or the numbers of the facts that were false. */
  readonly detail?: string;
}

const falseAmong = (facts: Facts): string => facts.flatMap((holds, index) => (holds ? [] : `#${index + 1}`)).join(" ");

function verdictOn(name: string, findings: Findings): Verdict {
  if (!findings) return { name, outcome: "untried" };
  const { needed, believed } = "needed" in findings ? findings : { needed: findings, believed: [] };
  if (!needed.every(Boolean)) return { name, outcome: "failed", detail: falseAmong(needed) };
  if (!believed.every(Boolean)) return { name, outcome: "differs", detail: falseAmong(believed) };
  return { name, outcome: "passed" };
}

export async function judge(name: string, trial: () => Findings | Promise<Findings>): Promise<Verdict> {
  try {
    const overdue = pause(LONGEST_TRIAL).then(() => Promise.reject(t("selfCheck.overdue")));
    return verdictOn(name, await Promise.race([(async () => trial())(), overdue]));
  } catch (error) {
    return { name, detail: String(error), outcome: "failed" };
  }
}

/** Tries each in turn. With no subject, all are untried. */
export async function judgeAll<Subject>(trials: Trials<Subject>, subject: Subject | undefined): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const [name, trial] of Object.entries(trials))
    verdicts.push(await judge(name, () => (subject ? trial(subject) : undefined)));
  return verdicts;
}
