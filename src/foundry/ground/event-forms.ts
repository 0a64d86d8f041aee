import { readSquares, squareName } from "../../presentation/ground/squares";
import { rangeText, typeName } from "../../presentation/ground/words";
import type { Command } from "../../rules/commands";
import { isBlocked, isCover } from "../../rules/ground/grid";
import { CONSEQUENCES, type Square } from "../../rules/ground/state";
import { typesOf } from "../../rules/ground/stats";
import { historyScreen } from "../../screens/scene-edits";
import { screenSection } from "../apps/screen-window";
import { isElement } from "../core/dom";
import { filledIn } from "../core/filled-in";
import { t } from "../core/module";
import { mapPictureOf } from "../scene/levels";
import { boardFrameOf, contextOf } from "../scene/setup";
import type { Client } from "../ui/client";
import { battleOn, changeEvent, fightOn } from "./event";
import { openForm } from "./form-window";
import { openType } from "./type-form";

/** Objectives, the consequence, unit types, blocked squares and cover, before or during an event. */
export function openEvent(client: Client, scene: Scene): void {
  openForm(client, {
    name: "event",
    width: 760,
    isWanted: () => battleOn(client, scene) !== undefined,
    fields: () => ({}),

    live() {
      const battle = battleOn(client, scene);
      if (!battle) return {};
      const { frame, cell } = boardFrameOf(contextOf(scene));
      const { sceneX, sceneY, sceneWidth, sceneHeight } = scene.dimensions;
      const [x, y, width, height] = [sceneX - frame.x, sceneY - frame.y, sceneWidth, sceneHeight].map(
        (length) => length / cell,
      );
      const blocked = [...battle.board.blocked, ...battle.obstacles.map(({ at }) => at)];
      return {
        ...battle,
        picture: { src: mapPictureOf(scene), x, y, width, height },
        blocked: blocked.map((at) => ({ x: at[0], y: at[1], name: squareName(at) })),
        cover: (battle.board.cover ?? []).map((at) => ({ x: at[0], y: at[1], name: squareName(at) })),
        steps: !fightOn(client, scene) && screenSection(client, historyScreen(), scene),
        consequences: fightOn(client, scene) && CONSEQUENCES,
        types: [...typesOf(battle).values()].map((type) => ({
          ...type,
          name: typeName(t, type),
          range: rangeText(t, type),
          changed: battle.unitTypes.includes(type),
        })),
      };
    },

    /** A click on the map gives the square under it what the brush holds, or takes that off. */
    onClick({ target, clientX, clientY }) {
      const map = isElement(target) ? target.closest(".bz-map") : null;
      const battle = map && battleOn(client, scene);
      if (!battle) return undefined;
      const { left, top, width, height } = map.getBoundingClientRect();
      const at: Square = [
        Math.floor(((clientX - left) / width) * battle.board.width),
        Math.floor(((clientY - top) / height) * battle.board.height),
      ];
      const isCoverBrush = map.closest(".bz-event")?.querySelector('[name="brush"][value="cover"]:checked');
      const command: Command = isCoverBrush
        ? { type: "setCover", squares: [at], cover: !isCover(battle, at) }
        : { type: "setBlocked", squares: [at], blocked: !isBlocked(battle, at) };
      return changeEvent(client, scene, command);
    },

    async submit(entries, action) {
      const [, verb, object = ""] = /^(\w+) ?(.*)$/s.exec(action) ?? [];
      if (verb === "type") {
        openType(client, scene, object);
        return "stay";
      }
      if (verb === "drop") return (await changeEvent(client, scene, { type: "dropObjective", name: object })) ?? "stay";
      if (verb === "fate")
        return (await changeEvent(client, scene, filledIn("setConsequence", { consequence: object }))) ?? "stay";
      if (verb === "objective") {
        const command = filledIn("setObjective", { name: entries.text("name"), goal: entries.number("goal") });
        return (await changeEvent(client, scene, command)) ?? "redraw";
      }
      const read = readSquares(entries.text("squares"));
      if (!read.ok) return read.error;
      const { squares } = read;
      const command: Command =
        verb === "cover" || verb === "uncover"
          ? { type: "setCover", squares, cover: verb === "cover" }
          : { type: "setBlocked", squares, blocked: verb === "block" };
      return (await changeEvent(client, scene, command)) ?? "stay";
    },
  });
}
