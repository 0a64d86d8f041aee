import * as v from "valibot";
import { readLog } from "../../authority/log";
import { logRounds } from "../../presentation/log-view";
import { holdsToken, perspectiveOf, type Fight } from "../combat/fight";
import type { Services } from "../combat/services";
import { snapshotOf } from "../combat/snapshots";
import { flagText, readFlag, type Flag } from "../core/flags";
import { asFlags, notify, pause, t, templatePath } from "../core/module";

// Ending a combat deletes it with its flags. What the GM may still want waits on the scene until it is dismissed.

const itemSchema = v.object({
  by: v.string(),
  lines: v.array(v.string()),
  waived: v.optional(v.string()),
  undone: v.boolean(),
});

const remainsSchema = v.object({
  homes: v.array(v.object({ id: v.string(), x: v.number(), y: v.number(), elevation: v.optional(v.number()) })),
  rounds: v.array(v.object({ title: v.string(), items: v.array(itemSchema) })),
});

const EARLIER_ROUNDS = 100;
const ATTEMPTS = 5;
const RETRY_TIME = 1000;

type Remains = v.InferOutput<typeof remainsSchema>;

/** The name under which the first release stored it. */
const FLAG = "aftermath";

async function store(
  scene: Scene,
  { homes = [], rounds = [] }: { homes?: object[]; rounds?: object[] },
): Promise<void> {
  const isEmpty = homes.length === 0 && rounds.length === 0;
  await scene.update(asFlags({ [FLAG]: isEmpty ? "" : flagText({ homes, rounds }) }));
}

/** The entry names hidden units, and so is the GM's alone until they share it. */
async function writeJournal(scene: Scene, rounds: readonly object[]): Promise<boolean> {
  const name = t("log.journalName", { scene: scene.name });
  const content = await foundry.applications.handlebars.renderTemplate(templatePath("partials/log"), { rounds });
  const entry = await JournalEntry.create({ name, pages: [{ name, type: "text", text: { content } }] });
  if (entry) notify("info", t("log.kept", { name }));
  return !!entry;
}

async function withRetries(work: () => Promise<unknown>): Promise<unknown> {
  for (let attempt = 1; attempt < ATTEMPTS; attempt++) {
    try {
      return await work();
    } catch {
      await pause(RETRY_TIME);
    }
  }
  return work();
}

export class PostCombat {
  private readonly writingJournal = new WeakSet<Scene>();

  constructor(private readonly services: Services) {}

  /** Where the tokens stood before the last fight, and its log. */
  remainsOn(scene: Scene): Remains | undefined {
    return this.read(scene).value;
  }

  async record(fight: Fight): Promise<void> {
    const { scene, battle, ledger } = fight;
    const homes = battle.units.flatMap(({ id }) => {
      const snapshot = snapshotOf(ledger.records, id);
      return snapshot && holdsToken(fight, id) ? [{ id, ...snapshot.home }] : [];
    });
    // An earlier fight's log may not have been kept yet.
    const earlier = this.remainsOn(scene)?.rounds.slice(-EARLIER_ROUNDS) ?? [];
    const rounds = [...earlier, ...logRounds(perspectiveOf(fight), readLog(ledger))];
    // What cannot be read is not written over, so the log goes straight to the journal.
    await withRetries(() =>
      this.read(scene).unreadable ? writeJournal(scene, rounds) : store(scene, { homes, rounds }),
    );
  }

  async putTokensBack(scene: Scene): Promise<void> {
    const homes = this.remainsOn(scene)?.homes ?? [];
    await this.services.mover.move(scene, new Map(homes.map((home) => [home.id, home])), false);
    await store(scene, { ...this.remainsOn(scene), homes: [] });
  }

  /** A double click makes one entry. */
  async keepLog(scene: Scene): Promise<void> {
    if (this.writingJournal.has(scene)) return;
    this.writingJournal.add(scene);
    try {
      const isKept = await writeJournal(scene, this.remainsOn(scene)?.rounds ?? []);
      if (isKept) await store(scene, { ...this.remainsOn(scene), rounds: [] });
    } finally {
      this.writingJournal.delete(scene);
    }
  }

  dismiss(scene: Scene): Promise<void> {
    return store(scene, {});
  }

  private read(scene: Scene): Flag<Remains> {
    return readFlag(remainsSchema, scene, FLAG, this.services.warnings);
  }
}
