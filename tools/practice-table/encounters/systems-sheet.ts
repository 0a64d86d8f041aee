import type { Activity, ActorDocument, Host, ItemDocument } from "./systems-host";

/** A sheet that lists an actor's items, opened from the token's HUD. A name uses the item, and the die rolls its attack alone. */
export function addSheet({ Actor, Hooks, foundry }: Host): void {
  const { escapeHTML } = foundry.utils;
  const attackOf = ({ system }: ItemDocument): Activity | undefined =>
    system.activities.contents.find(({ type }) => /attack/i.test(type));

  function row(item: ItemDocument): string {
    const name = escapeHTML(item.name);
    const die = `<button type="button" data-action="attack" aria-label="Attack roll of ${name}">d20</button>`;
    return `<li data-item="${item.id}" style="display: flex; gap: 4px; margin-bottom: 4px">
      <button type="button" data-action="use" style="flex: 1">${name}</button>${attackOf(item) ? die : ""}</li>`;
  }

  function sheetOf(actor: ActorDocument): object {
    const itemAt = (button: HTMLElement): ItemDocument | undefined =>
      actor.items.get(button.parentElement?.dataset.item);
    class StandInSheet extends foundry.applications.api.ApplicationV2 {
      async _renderHTML(): Promise<string> {
        // A cached spell is reached through the feature that casts it, unless that lists it in the spellbook.
        const isListed = ({ system: { linkedActivity } }: ItemDocument): boolean =>
          !linkedActivity ||
          (linkedActivity.canUse && (linkedActivity.spell as { spellbook?: boolean }).spellbook === true);
        const rows = actor.items.contents.filter(isListed).map(row);
        return `<ul style="margin: 0; padding: 0; overflow: auto">${rows.join("")}</ul>`;
      }

      _replaceHTML(html: string, content: HTMLElement): void {
        content.innerHTML = html;
      }
    }
    return new StandInSheet({
      classes: ["stand-in-sheet"],
      window: { title: actor.name },
      position: { left: 400, top: 64, width: 240, height: 320 },
      actions: {
        use: (_event: Event, button: HTMLElement) => itemAt(button)?.use(),
        attack(_event: Event, button: HTMLElement) {
          const item = itemAt(button);
          return item && attackOf(item)?.rollAttack();
        },
      },
    });
  }

  const sheets = new WeakMap<ActorDocument, object>();
  Object.defineProperty(Actor.prototype, "sheet", {
    get(this: ActorDocument) {
      if (!sheets.has(this)) sheets.set(this, sheetOf(this));
      return sheets.get(this);
    },
  });

  Hooks.on("renderTokenHUD", (hud: { document?: { actor: ActorDocument | null } }, element: HTMLElement) => {
    const button = Object.assign(document.createElement("button"), { type: "button", title: "Open the sheet" });
    button.innerHTML = '<i class="fa-solid fa-user" aria-hidden="true"></i>';
    button.onclick = () => hud.document?.actor?.sheet.render({ force: true });
    element.querySelector(".col.right")?.append(button);
  });
}
