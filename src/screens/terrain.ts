import { terrainAt } from "../engine/terrain";
import type { Traits } from "../engine/vocabulary";
import { presenterOf } from "../presentation/presenters";
import { setTerrainCommand, withTerrainOf } from "../presentation/terrain";
import type { Action } from "./actions";
import { row, rows, textField, tick, words, type Part } from "./parts";
import { battleOn, changeBoard, historyRow } from "./scene-edits";
import { defineScreen } from "./screen";

const NOTES = ["note", "gmNote"] as const;

/** Every line or place with its traits. A control changes one trait, and leaves the others as they are by then. */
export const terrainScreen = defineScreen(
  { name: "terrain", scope: "scene", draft: {}, window: { icon: "mountain", width: 760 } },
  (table) => {
    const { t, viewer, scene, fight } = table;
    const found = battleOn(scene);
    if (!found.ok) return found;
    const view = fight?.view ?? { battle: found.battle, viewer, t, isNpc: () => true };
    const { terrain } = presenterOf(view.battle);
    if (!terrain || scene.isOnHold) return undefined;
    const nameOf = (trait: keyof Traits): string => t(`terrain.trait.${trait}`);

    const places = terrain.places(view).map(({ label, ...spot }) => {
      const traits: Traits = terrainAt(view.battle, spot) ?? {};
      const keyOf = (name: string): string => `${name} ${spot.side ?? ""} ${spot.at}`;
      const change = (changes: Traits): Action =>
        changeBoard(table, setTerrainCommand({ ...traits, ...spot, ...changes }), (after, layout) => ({
          layout: withTerrainOf(after, layout),
          edit: { kind: "terrain", name: label },
        }));
      const box = (name: keyof Traits, changesOf: (on: boolean) => Traits): Part =>
        tick({ key: keyOf(name), label: nameOf(name), value: !!traits[name], onChange: (on) => change(changesOf(on)) });
      const text = (name: "hazard" | "note" | "gmNote", label: string): Part =>
        textField({
          key: keyOf(`${name} text`),
          label,
          value: traits[name] ?? "",
          onChange: (to) => change({ [name]: to }),
        });
      // Ticking Hazard gives the place a usual one, whose words the GM can then change.
      const hazard = box("hazard", (on) => ({ hazard: on ? t("terrain.usualHazard") : "" }));
      const cells = [
        ...terrain.switches.map((name) => box(name, (on) => ({ [name]: on }))),
        row(hazard, text("hazard", t("terrain.hazardInWords"))),
        ...NOTES.map((name) => text(name, nameOf(name))),
      ];
      return { label, cells };
    });

    const columns = [t("terrain.place"), ...[...terrain.switches, "hazard" as const, ...NOTES].map(nameOf)];
    return { parts: [!fight && historyRow(table), rows({ columns, rows: places }), words(t("terrain.hint"), "note")] };
  },
);
