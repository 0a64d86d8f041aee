import { markup, type Markup } from "../../shared/html";
import { Panel } from "../applications/panel";
import type { Point } from "../documents/grid";
import { world } from "../documents/registry";
import { closest } from "../dom";
import { view } from "../view";

export async function placeActor(actorId: string, point: Point): Promise<void> {
  const { scene } = view;
  const actor = world.of("Actor").get(actorId);
  if (!scene || !actor) return;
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
    const rows = world.of("Actor").map(
      ({
        id,
        name,
        img,
      }) => markup`<li><button type="button" draggable="true" data-action="place" data-entry-id="${id}">
        <img src="${img}" alt="" draggable="false">${name}</button></li>`,
    );
    return markup`<p class="hint">Drag an actor onto the scene, or click to place it in the middle.</p>
      <ul class="directory-list scrollable">${rows}</ul>`;
  }

  override async _onFirstRender(): Promise<void> {
    this.element?.addEventListener("dragstart", ({ target, dataTransfer }) => {
      dataTransfer?.setData("text/plain", closest(target, "[data-entry-id]")?.dataset.entryId ?? "");
    });
  }

  override _onClickAction(_event: MouseEvent, { dataset }: HTMLElement): void {
    const size = view.scene?.dimensions;
    if (size) void placeActor(dataset.entryId ?? "", { x: size.width / 2, y: size.height / 2 });
  }
}
