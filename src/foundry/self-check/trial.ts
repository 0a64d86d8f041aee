import { pause, t } from "../core/module";
import type { Movement } from "../core/type-config";

const TRIAL_TIMEOUT = 60_000;

type Facts = readonly unknown[];

/**
 * Facts that must all be true, or nothing where the behaviour cannot be tried. `believed` ones are what we take Foundry
 * to do, though the module works either way.
 */
export type Findings = Facts | { readonly needed: Facts; readonly believed: Facts } | undefined;

/** Each has a sentence under `selfCheck.behaviour` in the language file. */
export type Trials<Subject> = Readonly<Record<string, (subject: Subject) => Findings | Promise<Findings>>>;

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
    const overdue = pause(TRIAL_TIMEOUT).then(() => Promise.reject(t("selfCheck.overdue")));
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

const POLL_INTERVAL = 50;

/** Gives Foundry's background work time to finish, for a trial that expects nothing to happen. */
export const settle = (): Promise<void> => pause(500);

/** Polls until `look` finds something or the time is up, and gives what it last found. */
export async function until<Value>(look: () => Value, timeout: number = 5000): Promise<Value> {
  for (let waited = 0; waited < timeout && !look(); waited += POLL_INTERVAL) await pause(POLL_INTERVAL);
  return look();
}

/** Listens to a hook for as long as the work takes. */
export async function listening<Hook extends Hooks.HookName, Value>(
  hook: Hook,
  listener: Hooks.Function<Hook>,
  work: () => Value,
): Promise<Awaited<Value>> {
  const id = Hooks.on(hook, listener);
  try {
    return await work();
  } finally {
    Hooks.off(hook, id);
  }
}

type DocumentHook =
  | "preUpdateCombat"
  | "updateCombat"
  | "deleteCombat"
  | "preMoveToken"
  | "combatTurnChange"
  | "deleteRegion"
  | "updateCombatantGroup";

/** The hook's second argument, if it fired for `subject` during the work. With `allow` false the hook vetoes. */
export async function heard(
  hook: DocumentHook,
  subject: unknown,
  work: (hasFired: () => boolean) => unknown,
  allow: boolean = true,
): Promise<unknown> {
  let told: unknown;
  const listener = (document: unknown, details: unknown): boolean => {
    if (document === subject) told = details;
    return allow || document !== subject;
  };
  await listening(hook, listener, () => work(() => told !== undefined));
  return told;
}

export async function heardMove(
  token: TokenDocument | undefined,
  work: (hasFired: () => boolean) => unknown,
  allow: boolean = true,
): Promise<Movement | undefined> {
  // The hook's second argument is declared in type-config.d.ts.
  return (await heard("preMoveToken", token, work, allow)) as Movement | undefined;
}
