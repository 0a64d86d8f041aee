import * as v from "valibot";
import { changesBack, hasJustBegun, replacedSchema } from "../../authority/opening";
import { emptied, hasRecord, readOr, textAt } from "../../authority/records";
import type { Outcome } from "../../screens/actions";
import { button } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { snapshotOf } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { asFlags, recordsOf } from "../core/module";
import { saveRecords } from "../scene/setup";
import { removeSpareTokens } from "../sync/made-tokens";
import type { Client } from "../ui/client";
import { screenSection } from "./screen-window";

/** How things stood before Begin, in the combat's record `opening`. With no `tracker`, Begin made the combat. */
const beforeSchema = v.object({
  scene: replacedSchema,
  tracker: v.optional(v.object({ round: v.number(), turn: v.nullable(v.number()), rows: v.array(v.looseObject({})) })),
});
export type Before = v.InferOutput<typeof beforeSchema>;

/** The records that order a combat's saves, and so outlast any battle. */
const LASTING = ["lease", "stamp", "epoch"];

export async function callOff(client: Client, scene: Scene, combat: Combat.Stored, before: Before): Promise<void> {
  const { store } = client.combats.runnerOf(combat);
  const quietly: object = { turnEvents: false };
  if (combat.started) await store.lease.secure(true);
  // The battle goes first, so that nothing follows the changes below and no report is made.
  const records = await store.enqueue(async () => {
    const { ...records } = store.records;
    const flags = asFlags(emptied(Object.keys(records).filter((key) => !LASTING.includes(key))));
    await combat.update({ ...flags, round: 0, turn: null }, quietly);
    return records;
  });
  const homes = scene.tokens.contents.flatMap(({ id }) => {
    const home = snapshotOf(records, id ?? "")?.home;
    return id && home ? [[id, home] as const] : [];
  });
  await saveRecords(scene, changesBack(recordsOf(scene), before.scene));
  await client.mover.move(scene, new Map(homes), false);
  if (before.tracker) {
    const { rows, ...position } = before.tracker;
    await combat.deleteEmbeddedDocuments("Combatant", [...combat.combatants.keys()]);
    await combat.createEmbeddedDocuments("Combatant", rows, { keepId: true });
    await combat.update(position, quietly);
  } else await combat.delete();
  await removeSpareTokens(scene, combat.id);
}

/** What a fight keeps of Start a fight: who was surprised, and the button that calls it off. */
export function openingPlugin(client: Client): RuleSetPlugin {
  const screen = defineScreen({ name: "callOff", scope: "fight", draft: {} }, ({ t, fight: { id, ledger } }) => {
    const onPress = () => async (): Promise<Awaited<Outcome>> => {
      const fight = client.combats.runnerById(id)?.store.fight();
      const before = readOr(beforeSchema, ledger.records, "opening", undefined);
      if (!fight || !before) return { code: "controlGone" };
      return void (await client.saves.add(() => callOff(client, fight.scene, fight.combat, before)));
    };
    const isOffered = hasRecord(ledger.records, "opening") && hasJustBegun(ledger);
    return isOffered
      ? { parts: button({ key: "callOff", label: t("start.callOff"), icon: "ban", onPress }) }
      : undefined;
  });
  const isSurprised = ({ id }: TokenDocument): boolean =>
    game.combats.some((combat) => !!id && textAt(recordsOf(combat), "surprised").includes(id));
  return {
    recruit: (_context, token, battle) => (!battle && isSurprised(token) ? { surprised: true } : {}),
    panelFooter: ({ fight }) => (hasJustBegun(fight.ledger) ? screenSection(client, screen(), fight.scene) : undefined),
  };
}
