import type { Problem } from "../../engine/problems";
import { invalid, type Result } from "../../engine/result";
import { listMasteries, typeName } from "../../presentation/ground/words";
import { wordBareProblem } from "../../presentation/wording";
import { typesOf } from "../../rules/ground/stats";
import { readRoster, type RosterUnit } from "../../rules/ground/roster";
import { MAX_ROSTER_BYTES } from "../../rules/ground/roster-table";
import { isTag } from "../core/dom";
import { MODULE_ID, notify, t } from "../core/module";
import type { Client } from "../ui/client";
import { battleOn } from "./event";
import { openForm } from "./form-window";
import { importRoster, userNamed } from "./roster-import";

const MOST_ROWS_SHOWN = 300;

/** Excel saves "Unicode text" as UTF-16, and plain CSV in the old Windows encoding. */
function decode(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

async function loadFile({ target }: Event): Promise<Problem | undefined> {
  const [file, box] = isTag(target, "input") ? [target.files?.[0], target.form?.querySelector("textarea")] : [];
  if (!file || !box) return undefined;
  if (file.size > MAX_ROSTER_BYTES) return invalid("rosterTooLarge").error;
  box.value = decode(new Uint8Array(await file.arrayBuffer()));
  return undefined;
}

export function openRoster(client: Client, scene: Scene): void {
  const read = (text: string = ""): Result<{ units: RosterUnit[] }> =>
    readRoster(text, battleOn(client, scene)?.unitTypes ?? []);
  openForm(client, {
    name: "roster",
    width: 720,
    isWanted: () => battleOn(client, scene) !== undefined,
    fields: () => ({}),
    onInput: loadFile,

    live(entries) {
      const battle = battleOn(client, scene);
      const roster = read(entries.all("roster")[0]);
      if (!battle || !entries.text("roster")) return {};
      if (!roster.ok) return { problem: wordBareProblem(t, roster.error) };
      const names = new Set(scene.tokens.map(({ name }) => name));
      const rows = roster.units.slice(0, MOST_ROWS_SHOWN).map((unit) => ({
        ...unit,
        type: typeName(t, typesOf(battle).get(unit.type) ?? { id: unit.type }),
        masteries: listMasteries(t, Object.entries(unit.masteries)),
        isStranger: unit.player && !userNamed(unit.player),
        isOnScene: names.has(unit.name),
      }));
      return { rows, count: roster.units.length, more: roster.units.length - rows.length };
    },

    async submit(entries) {
      const battle = battleOn(client, scene);
      const roster = read(entries.all("roster")[0]);
      if (!roster.ok) return roster.error;
      if (!battle) return "close";
      try {
        await importRoster(scene, battle, roster.units);
      } catch (error) {
        console.warn(`${MODULE_ID} |`, error);
        return { code: "rosterNotSaved" };
      }
      notify("info", t("ground.form.imported", { count: roster.units.length }));
      return "close";
    },
  });
}
