import * as v from "valibot";
import { FORMAT, readVersioned } from "../authority/format";
import { readLog } from "../authority/log";
import { logRounds } from "../presentation/log-view";
import { fightOf, perspectiveOf } from "./fights";
import { asFlags, notify, recordsOf, t, templatePath } from "./module";
import { noteOf } from "./sync/roll-call";
import { sendToken } from "./sync/tokens";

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
    return note ? [{ id, ...note.home }] : [];
  });
  await store(fight.scene, { homes, rounds: logRounds(perspectiveOf(fight), readLog(fight.ledger)) });
}

export async function putTokensBack(scene: Scene): Promise<void> {
  const moves = (aftermathOf(scene)?.homes ?? []).map((home) => {
    const token = scene.tokens.get(home.id);
    return token && sendToken(token, home, false);
  });
  await Promise.all(moves);
  await store(scene, { ...aftermathOf(scene), homes: [] });
}

/** The entry names hidden units, and so is the GM's alone until they share it. */
export async function keepLog(scene: Scene): Promise<void> {
  const name = t("log.journalName", { scene: scene.name });
  const content = await foundry.applications.handlebars.renderTemplate(templatePath("partials/log"), {
    ...aftermathOf(scene),
  });
  if (!(await JournalEntry.create({ name, pages: [{ name, type: "text", text: { content } }] }))) return;
  notify("info", t("log.kept", { name }));
  await store(scene, { ...aftermathOf(scene), rounds: [] });
}

export const dismissAftermath = (scene: Scene): Promise<void> => store(scene, {});
