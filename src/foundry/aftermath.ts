import * as v from "valibot";
import { FORMAT, readVersioned } from "../authority/format";
import { readLog } from "../authority/log";
import { logRounds } from "../presentation/log-view";
import { fightOf, holdsToken, perspectiveOf } from "./fights";
import { asFlags, notify, pause, recordsOf, t, templatePath } from "./module";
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
  format: v.number(),
  homes: v.array(v.object({ id: v.string(), x: v.number(), y: v.number() })),
  rounds: v.array(v.object({ title: v.string(), items: v.array(itemSchema) })),
});

const EARLIER_ROUNDS = 100;
const ATTEMPTS = 5;
const RETRY_TIME = 1000;

const writingJournal = new WeakSet<Scene>();

type Aftermath = v.InferOutput<typeof aftermathSchema>;

export function aftermathOf(scene: Scene): Aftermath | undefined {
  const read = readVersioned(aftermathSchema, recordsOf(scene), "aftermath");
  return read.ok ? read.value : undefined;
}

async function store(
  scene: Scene,
  { homes = [], rounds = [] }: { homes?: object[]; rounds?: object[] },
): Promise<void> {
  const aftermath = homes.length + rounds.length > 0 ? JSON.stringify({ format: FORMAT, homes, rounds }) : "";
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
  const attempt = (left: number): Promise<void> =>
    store(fight.scene, { homes, rounds }).catch((error: unknown) =>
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
async function writeJournal(scene: Scene): Promise<void> {
  const name = t("log.journalName", { scene: scene.name });
  const content = await foundry.applications.handlebars.renderTemplate(templatePath("partials/log"), {
    ...aftermathOf(scene),
  });
  if (!(await JournalEntry.create({ name, pages: [{ name, type: "text", text: { content } }] }))) return;
  notify("info", t("log.kept", { name }));
  await store(scene, { ...aftermathOf(scene), rounds: [] });
}

/** A double click makes one entry. */
export async function keepLog(scene: Scene): Promise<void> {
  if (writingJournal.has(scene)) return;
  writingJournal.add(scene);
  await writeJournal(scene).finally(() => writingJournal.delete(scene));
}

export const dismissAftermath = (scene: Scene): Promise<void> => store(scene, {});
