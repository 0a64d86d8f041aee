import { readEntry, readLog } from "../authority/log";
import { flagSchema, wholeNumber } from "../engine/schemas";
import { logItem, logRounds } from "../presentation/log-view";
import { presenterOf } from "../presentation/presenters";
import { rulesInForce } from "../presentation/rules-view";
import { optionsInForce } from "../presentation/scene-setup";
import { button, list, words, type ListGroup } from "./parts";
import { defineScreen } from "./screen";

// What anybody at the table can look up.

/** Earlier entries are shown only on request, since a window is redrawn after every command. */
const RECENT_ENTRIES = 300;

/** The rules of the running fight, or else those that a fight on this scene would have. */
export const rulesScreen = defineScreen(
  {
    name: "rules",
    scope: "world",
    isForPlayers: true,
    draft: {},
    window: { icon: "book-open", width: 520, height: 600 },
  },
  ({ t, scene, fight }) => {
    if (!scene?.setup.enabled) return { parts: words(t("rules.none")) };
    const { setup, defaultOptions } = scene;
    const { rules, options } = fight?.view.battle ?? { ...setup, options: optionsInForce(setup, defaultOptions) };
    const { layout } = scene.boardFrame;
    const inForce = rulesInForce(t, presenterOf({ rules }), { ...options }, setup.enforcement, layout ?? {});
    const items = inForce.map(({ text, ours }) => ({ lines: [text], tag: ours ? t("rules.ours") : undefined }));
    return {
      parts: [
        words(t(`ruleSet.${rules}`), "heading"),
        words(t("rules.legend"), "note"),
        list({ look: "rules", pageLength: 8, groups: () => [{ items }] }),
      ],
    };
  },
);

/** The fight's log as the viewer may know it, latest first. */
export const logScreen = defineScreen(
  {
    name: "log",
    scope: "fight",
    isForPlayers: true,
    draft: { showsAll: flagSchema },
    remembers: ["showsAll"],
    window: { icon: "scroll", width: 420, height: 520 },
  },
  ({ t, fight: { ledger, view } }, { showsAll }, { redraft }) => {
    const from = showsAll ? 0 : ledger.head.logged - RECENT_ENTRIES;
    const groups = (): ListGroup[] => {
      const rounds = logRounds(view, readLog(ledger, from)).map(({ title, items }) => ({
        title,
        items: items.reverse().map(({ lines, waived, by, undone }) => ({ lines, note: waived, by, isStruck: undone })),
      }));
      return rounds.length > 0 ? rounds.reverse() : [{ items: [{ lines: [t("log.empty")] }] }];
    };
    // A host may keep only the end of the log.
    const hasEarlier = from > 0 && readEntry(ledger, from - 1)?.number === from - 1;
    return {
      parts: [
        list({ look: "log", pageLength: 12, groups }),
        hasEarlier && button({ key: "all", label: t("log.showAll"), onPress: () => redraft({ showsAll: true }) }),
      ],
    };
  },
);

/** Every step and roll that a card of orders has summed up, as far as the viewer may know them. */
export const stepsScreen = defineScreen(
  { name: "steps", scope: "fight", isForPlayers: true, draft: { entry: wholeNumber(0) }, window: { icon: "scroll" } },
  ({ t, fight: { ledger, view } }, { entry: number }) => {
    const entry = readEntry(ledger, number);
    const item = entry?.number === number ? logItem(view, entry, ["turnEnded", "turnStarted"]) : undefined;
    const items = (item?.lines ?? [t("log.unknownStep")]).map((line) => ({ lines: [line] }));
    return { parts: list({ look: "log", pageLength: 30, groups: () => [{ items }] }) };
  },
);
