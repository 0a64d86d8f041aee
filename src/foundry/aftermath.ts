import * as v from "valibot";
import { readLog } from "../authority/log";
import { logRounds } from "../presentation/log-view";
import { fightOf, holdsToken, perspectiveOf } from "./fights";
import { flagText, readFlag, type Flag } from "./flags";
import { asFlags, notify, pause, t, templatePath } from "./module";
import { noteOf } from "./sync/roll-call";
import { sendTokens } from "./sync/tokens";

// Ending a combat deletes it with its flags. What the GM may still want waits on the scene until it is dismissed.

const itemSchema = v.object({
  by: v.string(),
  lines: v.array(v.string()),
  waived: v.optional(v.string()),
  undone: v.boolean(),
});

const aftermathSchema = v.object({
  homes: v.array(v.object({ id: v.string(), x: v.number(), y: v.number() })),
  rounds: v.array(v.object({ title: v.string(), items: v.array(itemSchema) })),
});

const EARLIER_ROUNDS = 100;
const ATTEMPTS = 5;
const RETRY_TIME = 1000;

const writingJournal = new WeakSet<Scene>();

type Aftermath = v.InferOutput<typeof aftermathSchema>;

const storedOn = (scene: Scene): Flag<Aftermath> => readFlag(aftermathSchema, scene, "aftermath");

export const aftermathOf = (scene: Scene): Aftermath | undefined => storedOn(scene).value;

async function store(
  scene: Scene,
  { homes = [], rounds = [] }: { homes?: object[]; rounds?: object[] },
): Promise<void> {
  const aftermath = homes.length + rounds.length > 0 ? flagText({ homes, rounds }) : "";
  await scene.update(asFlags({ aftermath }));
}

export async function recordAftermath(combat: Combat.Stored): Promise<void> {
  const fight = fightOf(combat);
  if (!fight) return;
  const homes = fight.battle.units.flatMap(({ id }) => {
    const note = noteOf(fight.ledger.records, id);
    return note && holdsToken(fight, id) ? [{ id, ...note.home }] : [];
  });
  // An earlier fight's log may not have been kept yet.
  const earlier = aftermathOf(fight.scene)?.rounds.slice(-EARLIER_ROUNDS) ?? [];
  const rounds = [...earlier, ...logRounds(perspectiveOf(fight), readLog(fight.ledger))];
  // What cannot be read is not written over, so the log goes straight to the journal.
  const keep = (): Promise<unknown> =>
    storedOn(fight.scene).unreadable ? writeJournal(fight.scene, rounds) : store(fight.scene, { homes, rounds });
  const attempt = (left: number): Promise<unknown> =>
    keep().catch((error: unknown) =>
      left > 1 ? pause(RETRY_TIME).then(() => attempt(left - 1)) : Promise.reject(error),
    );
  await attempt(ATTEMPTS);
}

export async function putTokensBack(scene: Scene): Promise<void> {
  const homes = aftermathOf(scene)?.homes ?? [];
  await sendTokens(
    scene,
    homes.map((home) => [home.id, home] as const),
    false,
  );
  await store(scene, { ...aftermathOf(scene), homes: [] });
}

/** The entry names hidden units, and so is the GM's alone until they share it. */
async function writeJournal(scene: Scene, rounds: readonly object[]): Promise<boolean> {
  const name = t("log.journalName", { scene: scene.name });
  const content = await foundry.applications.handlebars.renderTemplate(templatePath("partials/log"), { rounds });
  const entry = await JournalEntry.create({ name, pages: [{ name, type: "text", text: { content } }] });
  if (entry) notify("info", t("log.kept", { name }));
  return !!entry;
}

/** A double click makes one entry. */
export async function keepLog(scene: Scene): Promise<void> {
  if (writingJournal.has(scene)) return;
  writingJournal.add(scene);
  try {
    if (await writeJournal(scene, aftermathOf(scene)?.rounds ?? []))
      await store(scene, { ...aftermathOf(scene), rounds: [] });
  } finally {
    writingJournal.delete(scene);
  }
}

export const dismissAftermath = (scene: Scene): Promise<void> => store(scene, {});
