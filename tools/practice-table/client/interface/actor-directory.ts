import type { Data } from "../../shared/data";
import { markup, type Markup } from "../../shared/html";
import { Panel } from "../applications/panel";
import { Actor } from "../documents/actor";
import { bestiary, fromCompendium, fromUuid } from "../documents/compendium";
import type { Point } from "../documents/grid";
import { world } from "../documents/registry";
import { closest } from "../dom";
import { strict } from "../strict";
import { view } from "../view";

export const TextEditor = strict("TextEditor", {
  get implementation(): object {
    return this;
  },
  getDragEventData({ dataTransfer }: DragEvent): Data {
    try {
      return JSON.parse(dataTransfer?.getData("text/plain") ?? "");
    } catch {
      return {};
    }
  },
});

/** A compendium's actor is imported anew each time. */
export async function placeActor(uuid: unknown, point: Point): Promise<void> {
  const { scene } = view;
  const source = await fromUuid(String(uuid));
  if (!scene || !(source instanceof Actor)) return;
  const actor = source.pack ? await Actor.create(fromCompendium(source)) : source;
  if (!(actor instanceof Actor)) return;
  const token = await actor.getTokenDocument({ ...(scene.grid.isSquare ? scene.grid.getTopLeftPoint(point) : point) });
  await scene.createEmbeddedDocuments("Token", [token.toObject()]);
}

export class ActorDirectory extends Panel {
  static override DEFAULT_OPTIONS = {
    id: "actors",
    window: { title: "Actors", icon: "fa-solid fa-users" },
    position: { width: 240, left: 340, top: 100 },
  };

  override _markup(): Markup {
    const rowOf = ({ uuid, name, img }: { uuid: string; name: string; img: string }): Markup =>
      markup`<li><button type="button" draggable="true" data-action="place" data-uuid="${uuid}">
        <img src="${img}" alt="" draggable="false">${name}</button></li>`;
    const packed = bestiary.index.map((entry) => rowOf({ ...entry, name: `${entry.name} (${bestiary.title})` }));
    return markup`<p class="hint">Drag an actor onto the scene, or click to place it in the middle.</p>
      <ul class="directory-list scrollable">${world.of("Actor").map(rowOf)}${packed}</ul>`;
  }

  override async _onFirstRender(): Promise<void> {
    this.element?.addEventListener("dragstart", ({ target, dataTransfer }) => {
      const uuid = closest(target, "[data-uuid]")?.dataset.uuid;
      dataTransfer?.setData("text/plain", JSON.stringify({ type: "Actor", uuid }));
    });
  }

  override _onClickAction(_event: MouseEvent, { dataset }: HTMLElement): void {
    const size = view.scene?.dimensions;
    if (size) void placeActor(dataset.uuid, { x: size.width / 2, y: size.height / 2 });
  }
}
