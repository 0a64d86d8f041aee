import * as v from "valibot";
import { homeSchema } from "../../authority/host-view";
import { readLog } from "../../authority/log";
import { migrateAftermath, migratePlayerName } from "../../authority/migrations";
import type { Participant } from "../../authority/permission";
import type { Records } from "../../authority/records";
import type { Unit } from "../../engine/battle";
import { ONLOOKER } from "../../presentation/perspective";
import { reportOf } from "../../presentation/report";
import {
  closingCard,
  layOutReport,
  outcomeSchema,
  reportSchema,
  wordOutcome,
  type Outcome,
  type Report,
} from "../../presentation/report/report";
import { perspectiveOf, playersOf, snapshotOf, type Fight } from "../combat/fight";
import { leaseOf } from "../combat/lease";
import type { Services } from "../combat/plugins";
import { Sequence } from "../core/async";
import { flagText, readFlag, type Flag } from "../core/flags";
import { asFlags, notify, pause, t, templatePath } from "../core/module";
import { inertHtml } from "../core/templates";
import { postNotice } from "../sync/chat";

/**
 * Writes the report to the journal, for the GM alone unless it is shared. An existing entry with this id is kept, with
 * the GM's edits.
 */
async function writeReport(
  id: string,
  name: string,
  report: Report,
  outcome: Outcome | undefined,
  isShared: boolean = false,
): Promise<JournalEntry | undefined> {
  const { OBSERVER, NONE } = CONST.DOCUMENT_OWNERSHIP_LEVELS;
  const ownership = { default: isShared ? OBSERVER : NONE };
  const entry = game.journal.get(id);
  if (isShared) await entry?.update({ ownership });
  if (entry) return entry;
  const { renderTemplate } = foundry.applications.handlebars;
  const content = await renderTemplate(templatePath("partials/report"), { ...layOutReport(t, report, outcome) });
  const pages = [{ name, type: "text" as const, text: { content } }];
  return JournalEntry.create({ _id: id, name, pages, ownership }, { keepId: true });
}

/** Replaces the outcome sentence in the journal entry, if that exists. */
async function reviseOutcome(id: string, from: Outcome | undefined, to: Outcome): Promise<void> {
  const [before, after] = [inertHtml(wordOutcome(t, from)), inertHtml(wordOutcome(t, to))];
  const page = game.journal.get(id)?.pages.find(({ text }) => !!text.content?.includes(before));
  await page?.update({ text: { content: page.text.content?.replace(before, () => after) } });
}

// Ending a combat deletes it with its flags. What the GM may still want waits on the scene until it is dismissed.

/** A journal entry's id is chosen ahead, so that two tabs or two attempts write only one entry. */
const entryIdSchema = v.optional(v.string(), () => foundry.utils.randomID());

/** `shared` is the report without what was hidden. */
const endingSchema = v.object({
  /** Tells this fight from every other. */
  stamp: v.optional(v.string()),
  report: reportSchema,
  shared: reportSchema,
  outcome: v.optional(outcomeSchema),
  isKept: v.boolean(),
  keptId: entryIdSchema,
  sharedId: entryIdSchema,
  cardId: v.optional(v.string()),
});

const remainsSchema = v.object({
  homes: v.array(v.object({ id: v.string(), ...homeSchema.entries })),
  /** The combat that last added to the homes. */
  combatId: v.optional(v.string()),
  ending: v.optional(endingSchema),
});

const ATTEMPTS = 5;
const RETRY_DELAY = 1000;

type Ending = v.InferOutput<typeof endingSchema>;
type Remains = v.InferOutput<typeof remainsSchema>;

/** The name under which the first release stored it. */
const FLAG = "aftermath";

async function store(scene: Scene, { homes = [], ending, combatId }: Partial<Remains>): Promise<void> {
  const isEmpty = homes.length === 0 && !ending;
  await scene.update(asFlags({ [FLAG]: isEmpty ? "" : flagText({ homes, ending, combatId }) }));
}

/** Adds a combat's first places. One that comes back to a scene does not replace those that it left there. */
function withHomes(earlier: Remains | undefined, scene: Scene, combatId: string, records: Records): Partial<Remains> {
  const known = new Map(earlier?.homes.map((home) => [home.id, home]));
  const homes = scene.tokens.contents.flatMap(({ id }) => {
    const home = snapshotOf(records, id ?? "")?.home;
    const kept = known.get(id ?? "");
    return id && home && !(kept && earlier?.combatId === combatId) ? { id, ...home } : (kept ?? []);
  });
  return { ...earlier, homes, combatId };
}

const stampOf = ({ combat, scene, ledger }: Fight): string =>
  [combat.id, scene.id, leaseOf(combat)?.term, ledger.head.logged].join(" ");

function endingOf(fight: Fight): Ending {
  const log = readLog(fight.ledger);
  // A roster's player may have no user, and a deleted token has no owner left but whoever played it.
  const sent = log.filter(({ by }) => game.users.get(by)?.isGM === false);
  const senders = new Map(sent.map(({ command, senderName }) => [command?.unit, senderName]));
  const playerOf = (unit: Unit): string | undefined =>
    playersOf(fight, unit.id)[0]?.name ??
    ("player" in unit && typeof unit.player === "string"
      ? (game.users.get(unit.player)?.name ?? migratePlayerName(unit.player, unit.name))
      : senders.get(unit.id));
  const reportFor = (viewer: Participant): Report =>
    reportOf(perspectiveOf(fight, viewer), log, fight.scene.name, playerOf);
  return {
    stamp: stampOf(fight),
    report: reportFor({ ...ONLOOKER, isGM: true, owns: () => true }),
    shared: reportFor(ONLOOKER),
    isKept: false,
    keptId: foundry.utils.randomID(),
    sharedId: foundry.utils.randomID(),
  };
}

async function keep({ keptId, report, outcome }: Ending): Promise<boolean> {
  const entry = await writeReport(keptId, report.title, report, outcome);
  if (entry) notify("info", t("report.kept", { name: report.title }));
  return !!entry;
}

/** A fight has one closing card. It is posted anew at the foot of the chat, where it is noticed. */
async function postClosingCard({ shared, outcome, sharedId, cardId }: Ending): Promise<Partial<Ending>> {
  const card = await postNotice(closingCard(t, shared, outcome), game.journal.get(sharedId));
  await game.messages.get(cardId ?? "")?.delete();
  return { cardId: card?.id };
}

async function withRetries(work: () => Promise<unknown>): Promise<unknown> {
  for (let attempt = 1; attempt < ATTEMPTS; attempt++) {
    try {
      return await work();
    } catch {
      await pause(RETRY_DELAY);
    }
  }
  return work();
}

export class PostCombat {
  private readonly writes = new Sequence();
  private readonly recorded = new Set<string>();

  constructor(private readonly services: Services) {}

  /** Where the tokens stood before the last fight, and its report. */
  remainsOn(scene: Scene): Remains | undefined {
    return this.read(scene).value;
  }

  /** Safe to repeat. Where the scene is gone, or holds what cannot be read, the report goes straight to the journal. */
  async record(fight: Fight): Promise<void> {
    const { scene, combat, ledger } = fight;
    const stamp = stampOf(fight);
    if (this.recorded.has(stamp)) return;
    this.recorded.add(stamp);
    const ending = endingOf(fight);
    const save = async (): Promise<unknown> => {
      const { value: earlier, unreadable } = this.read(scene);
      if (earlier?.ending?.stamp === stamp) return undefined;
      if (unreadable || !game.scenes.has(scene.id ?? "")) return keep(ending);
      if (earlier?.ending && !earlier.ending.isKept) await keep(earlier.ending);
      return store(scene, { ...withHomes(earlier, scene, combat.id, ledger.records), ending });
    };
    await this.writes.add(() => withRetries(save).catch(() => keep(ending)));
  }

  /** For a combat that leaves no report: it goes on elsewhere, or its battle cannot be read. */
  keepHomes(scene: Scene, combatId: string, records: Records): Promise<unknown> {
    const save = async (): Promise<void> => {
      const { value: earlier, unreadable } = this.read(scene);
      if (!unreadable) await store(scene, withHomes(earlier, scene, combatId, records));
    };
    return this.writes.add(() => withRetries(save));
  }

  /** For a scene that has been deleted with a report still on it. */
  async rescue(scene: Scene): Promise<void> {
    const ending = this.remainsOn(scene)?.ending;
    if (ending && !ending.isKept) await withRetries(() => keep(ending));
  }

  async putTokensBack(scene: Scene): Promise<void> {
    const homes = this.remainsOn(scene)?.homes ?? [];
    await this.services.mover.move(scene, new Map(homes.map((home) => [home.id, home])), false);
    await this.writes.add(() => store(scene, { ...this.remainsOn(scene), homes: [] }));
  }

  /** Records how the fight ended, on the closing card and in the journal entries that there are. */
  setOutcome(scene: Scene, outcome: Outcome): Promise<void> {
    return this.changeEnding(scene, async (ending) => {
      if (ending.outcome === outcome) return {};
      for (const id of [ending.keptId, ending.sharedId]) await reviseOutcome(id, ending.outcome, outcome);
      return { outcome, isKept: game.journal.has(ending.keptId), ...(await postClosingCard({ ...ending, outcome })) };
    });
  }

  keepReport(scene: Scene): Promise<void> {
    return this.changeEnding(scene, async (ending) => ({ isKept: ending.isKept || (await keep(ending)) }));
  }

  shareReport(scene: Scene): Promise<void> {
    return this.changeEnding(scene, async (ending) => {
      const { sharedId, shared, outcome } = ending;
      const entry = await writeReport(sharedId, t("report.sharedName", { title: shared.title }), shared, outcome, true);
      return entry ? postClosingCard(ending) : {};
    });
  }

  dismiss(scene: Scene): Promise<void> {
    return this.writes.add(() => store(scene, {}));
  }

  private changeEnding(scene: Scene, change: (ending: Ending) => Promise<Partial<Ending>>): Promise<void> {
    return this.writes.add(async () => {
      const ending = this.remainsOn(scene)?.ending;
      const changes = ending && (await change(ending));
      if (ending) await store(scene, { ...this.remainsOn(scene), ending: { ...ending, ...changes } });
    });
  }

  private read(scene: Scene): Flag<Remains> {
    const migrate = (stored: unknown): unknown =>
      migrateAftermath(stored, {
        title: t("log.journalName", { scene: scene.name }),
        summary: t("report.onlyLog"),
        markUndone: (step) => t("report.undone", { step }),
      });
    return readFlag(v.pipe(v.unknown(), v.transform(migrate), remainsSchema), scene, FLAG, this.services.warnings);
  }
}
