import { sweep } from ".";
import { tell, type Effect } from "../../screens/actions";
import { boxed, button, list, row, words, type Part } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { copyText } from "../apps/screen-window";
import { isScratch } from "../core/flags";
import { inBackground, pause, t } from "../core/module";
import { DOCUMENT_TRIALS, levelColor } from "./document-trials";
import { beginRehearsal, enableInThisTab, FIGHT_TRIALS, type Rehearsal } from "./fight-trials";
import { CHAT_TRIALS, OPENING_TRIALS } from "./interface-trials";
import {
  createScratch,
  listening,
  settle,
  type Facts,
  type Findings,
  type ModuleParts,
  type Scratch,
  type Trials,
} from "./scratch";

// A run of the self-check, and its report.

const TRIAL_TIMEOUT = 60_000;

interface Verdict {
  readonly name: string;
  readonly outcome: "passed" | "differs" | "failed" | "untried";
  /** The error, or the numbers of the facts that were false. */
  readonly detail?: string;
}

const falseAmong = (facts: Facts): string => facts.flatMap((holds, index) => (holds ? [] : `#${index + 1}`)).join(" ");

async function verdictOn(name: string, trial: () => Promise<Findings>): Promise<Verdict> {
  try {
    const overdue = pause(TRIAL_TIMEOUT).then(() => Promise.reject(t("selfCheck.overdue")));
    const findings = await Promise.race([trial(), overdue]);
    if (!findings) return { name, outcome: "untried" };
    const { needed, believed } = "needed" in findings ? findings : { needed: findings, believed: [] };
    if (!needed.every(Boolean)) return { name, outcome: "failed", detail: falseAmong(needed) };
    if (!believed.every(Boolean)) return { name, outcome: "differs", detail: falseAmong(believed) };
    return { name, outcome: "passed" };
  } catch (error) {
    return { name, detail: String(error), outcome: "failed" };
  }
}

/** Notes what the GM is looking at, has selected and has targeted. Returns what puts it back, and says whether it did. */
function keepView(): () => Promise<boolean> {
  const { scene, stage } = canvas;
  if (!scene || !stage) return async () => true;
  const camera = { x: stage.pivot.x, y: stage.pivot.y, scale: stage.scale.x };
  const selected = canvas.tokens?.controlled.map(({ id }) => id) ?? [];
  const targeted = [...game.user.targets].map(({ id }) => id);
  return async () => {
    await scene.view();
    // A fight on that scene brings its board into view first.
    await settle();
    canvas.pan(camera);
    for (const id of selected) canvas.tokens?.get(id)?.control({ releaseOthers: false });
    for (const id of targeted) canvas.tokens?.get(id)?.setTarget(true, { releaseOthers: false });
    return canvas.scene === scene;
  };
}

function stopClock(combat: Combat, _changes: unknown, options: object): void {
  // Foundry copies the options back after the hook, so one that was deleted would stay.
  if (isScratch(combat) && "worldTime" in options) options.worldTime = { delta: 0 };
}

function allowMessage({ speaker }: ChatMessage): boolean {
  const actor = game.actors.get(speaker.actor ?? "");
  return !actor || !isScratch(actor);
}

/** Keeps scratch combats from moving the world's time, and the game system from speaking for scratch units. */
function quietly<Value>(work: () => Promise<Value>): Promise<Value> {
  return listening("preUpdateCombat", stopClock, () => listening("preCreateChatMessage", allowMessage, work));
}

/** Tries everything, and then leaves the world and the GM's view as they were. */
async function tryAll(parts: ModuleParts): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  /** With no subject, all are untried. */
  async function tryOn<Subject>(subject: Subject | undefined, trials: Trials<Subject>): Promise<void> {
    for (const [name, trial] of Object.entries(trials))
      verdicts.push(await verdictOn(name, async () => (subject ? trial(subject) : undefined)));
  }
  const restoreView = keepView();
  let scratch: Scratch | undefined;
  let rehearsal: Rehearsal | undefined;
  await tryOn(parts, { ...OPENING_TRIALS, scratch: async () => [(scratch = await createScratch(parts))] });
  await tryOn(scratch, { ...DOCUMENT_TRIALS, ...CHAT_TRIALS });
  await tryOn(scratch, { fight: async (made) => [(rehearsal = await beginRehearsal(made))] });
  await tryOn(rehearsal, FIGHT_TRIALS);
  if (scratch) enableInThisTab(scratch.scene, false);
  await tryOn(scratch, { levelColor });
  await tryOn(parts, {
    viewRestored: async () => (canvas.initialized ? [await restoreView()] : undefined),
    cleanUp: async () => [await sweep()],
  });
  return verdicts;
}

/** Plain text for a bug report: the versions, and a line for each trial. */
function reportLines(verdicts: readonly Verdict[]): string[] {
  const named = ({ id, version }: { id: string; version: string }): string => `${id} ${version}`;
  const modules = [...game.modules.values()].filter(({ active }) => active);
  const lines = verdicts.map(({ name, outcome, detail }) => {
    const line = `[${t(`selfCheck.outcome.${outcome}`)}] ${name}: ${t(`selfCheck.behaviour.${name}`)}`;
    return detail ? `${line} (${detail})` : line;
  });
  return [
    `Foundry ${game.version}, ${named(game.system)}`,
    modules.map(named).join(", "),
    navigator.userAgent,
    ...lines,
  ];
}

function summaryOf(verdicts: readonly Verdict[]): Part {
  const countOf = (wanted: Verdict["outcome"]): number => verdicts.filter(({ outcome }) => outcome === wanted).length;
  const [failed, differing] = [countOf("failed"), countOf("differs")];
  if (failed > 0) return words(t("selfCheck.someFailed", { count: failed }), "warning");
  const text = differing > 0 ? t("selfCheck.someDiffer", { count: differing }) : t("selfCheck.allWell");
  return boxed(words(text, "status"));
}

export function defineSelfCheckScreen(parts: ModuleParts): void {
  const { client } = parts;
  /** One run at a time, since each deletes all of this user's scratch documents. */
  let isRunning = false;
  let verdicts: readonly Verdict[] = [];

  async function run(): Promise<void> {
    if (isRunning) return;
    [isRunning, verdicts] = [true, []];
    verdicts = await quietly(() => tryAll(parts)).finally(() => (isRunning = false));
    client.refresh();
  }

  const window = { icon: "stethoscope", width: 680 };
  defineScreen({ name: "self-check", scope: "world", draft: {}, window }, () => {
    const lines = verdicts.length > 0 && reportLines(verdicts);
    const label = t(isRunning ? "selfCheck.running" : "selfCheck.run");
    const start: Effect = () => void inBackground(run());
    const copy = lines && [copyText(lines.join("\n")), tell(t("selfCheck.copied"))];
    const items = (lines || []).map((line) => ({ lines: [line] }));
    return {
      parts: [
        words(t("selfCheck.intro")),
        lines && [summaryOf(verdicts), list({ look: "log", groups: () => [{ items }] })],
      ],
      foot: row(
        button({ key: "run", label, look: "primary", onPress: () => start }),
        copy && button({ key: "copy", label: t("selfCheck.copy"), onPress: () => copy }),
      ),
    };
  });
}
