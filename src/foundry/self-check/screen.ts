import { sweep } from ".";
import { tell, type Effect } from "../../screens/actions";
import { boxed, button, list, row, words, type Part } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { copyText } from "../apps/screen-window";
import { emit, listen } from "../combat/messages";
import { inBackground, t } from "../core/module";
import { COMBAT_TRIALS, DOCUMENT_TRIALS } from "./document-trials";
import { enableInThisTab, FIGHT_TRIALS, Rehearsal } from "./fight-trials";
import { CHAT_TRIALS, WINDOW_TRIALS } from "./interface-trials";
import { levelColor, SCENE_TRIALS } from "./scene-trials";
import { createScratch, isViewed, keepView, quietly, type ModuleParts, type Scratch } from "./scratch";
import { judge, judgeAll, until, type Findings, type Verdict } from "./trial";

/** Every other tab answers, and the answer counts only if the server names another user as its sender. */
async function roundTrip(): Promise<Findings> {
  if (!game.users.some((user) => user.active && user !== game.user)) return undefined;
  const id = foundry.utils.randomID();
  let isAnswered = false;
  const stop = listen((message, sender) => {
    isAnswered ||= message.kind === "echo" && message.id === id && sender !== game.user;
  });
  try {
    emit({ kind: "call", id });
    return [await until(() => isAnswered)];
  } finally {
    stop();
  }
}

async function view(scratch: Scratch | undefined): Promise<Findings> {
  if (!scratch || !canvas.initialized) return undefined;
  await scratch.scene.view();
  return [await until(() => isViewed(scratch.scene))];
}

async function playFight(scratch: Scratch | undefined): Promise<Verdict[]> {
  let begun: Rehearsal | undefined;
  const beginning = await judge("fight", async () => {
    if (!scratch) return undefined;
    const rehearsal = await Rehearsal.begin(scratch);
    if (await until(() => rehearsal.fight)) begun = rehearsal;
    return [begun];
  });
  const verdicts = [beginning, ...(await judgeAll(FIGHT_TRIALS, begun))];
  if (scratch) enableInThisTab(scratch.scene, false);
  return verdicts;
}

/** Tries everything, and then leaves the world and the GM's view as they were. */
function tryAll(parts: ModuleParts): Promise<Verdict[]> {
  const restoreView = keepView();
  let scratch: Scratch | undefined;
  return quietly(async () => [
    ...(await judgeAll(WINDOW_TRIALS, parts.client)),
    await judge("roundTrip", roundTrip),
    await judge("scratch", async () => [(scratch = await createScratch(parts))]),
    await judge("view", () => view(scratch)),
    ...(await judgeAll({ ...DOCUMENT_TRIALS, ...COMBAT_TRIALS, ...SCENE_TRIALS, ...CHAT_TRIALS }, scratch)),
    ...(await playFight(scratch)),
    await judge("levelColor", () => scratch && levelColor(scratch)),
    await judge("viewRestored", async () => (canvas.initialized ? [await restoreView()] : undefined)),
    await judge("cleanUp", async () => [await sweep()]),
  ]);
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
    verdicts = await tryAll(parts).finally(() => (isRunning = false));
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
