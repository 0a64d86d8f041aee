import { getProperty } from "../../shared/data";
import { markup, type Markup } from "../../shared/html";
import { Panel } from "../applications/panel";
import type { Token } from "../canvas/token";
import { statusEffects } from "../documents/actor";
import { Combat, viewedCombat } from "../documents/combat";
import { currentUser } from "../documents/registry";
import type { TokenDocument } from "../documents/token";
import { iconButton } from "../dom";

const HP = "system.attributes.hp.value";

async function toggleCombat({ id, parent, hidden, combatant }: TokenDocument): Promise<void> {
  if (combatant) return void (await combatant.delete());
  const combat = viewedCombat() ?? (await Combat.create({ active: true }));
  await combat?.createEmbeddedDocuments("Combatant", [{ tokenId: id, sceneId: parent.id, hidden }]);
}

export class TokenHUD extends Panel {
  static override DEFAULT_OPTIONS = {
    id: "token-hud",
    tag: "form",
    window: { frame: false },
    form: {
      submitOnChange: true,
      handler(this: TokenHUD, { target }: Event, form: HTMLFormElement): unknown {
        const isElevation = target instanceof HTMLInputElement && target.name === "elevation";
        const value = isElevation ? NaN : form.querySelector<HTMLInputElement>('[name="bar1"]')?.valueAsNumber;
        if (isElevation && Number.isFinite(target.valueAsNumber))
          return this.document?.update({ elevation: target.valueAsNumber });
        return Number.isFinite(value) && this.document?.actor?.update({ [HP]: value });
      },
    },
  };
  object: Token | undefined = undefined;

  get document(): TokenDocument | undefined {
    return this.object?.document;
  }

  override _markup(): Markup {
    const { hidden = false, locked = false, inCombat = false, actor } = this.document ?? {};
    const hp = getProperty(actor?._source, HP);
    const elevation = Number(this.document?._source.elevation ?? 0);
    const tools = markup`${iconButton("visibility", "eye-slash", "Hide Token", hidden)}
      ${iconButton("locked", "lock", "Lock Token", locked)}`;
    const { isGM } = currentUser();
    // A player can join an encounter, but not make one.
    const combat = (isGM || !!viewedCombat()) && iconButton("combat", "shield-halved", "In Combat", inCombat);
    const statuses = statusEffects().map(
      ({ id, name, img }) => markup`<button type="button" class="icon" data-action="effect" data-status-id="${id}"
        aria-label="${name}" data-tooltip aria-pressed="${String(!!actor?.statuses.has(id))}"><img src="${img}" alt=""></button>`,
    );
    return markup`<div class="col left">${isGM && tools}${combat}</div>
      ${actor && markup`<div class="status-effects">${statuses}</div>`}
      <div class="col right"><input type="number" name="elevation" value="${elevation}" title="Elevation" aria-label="Elevation"></div>
      ${typeof hp === "number" && markup`<label>HP <input type="number" name="bar1" value="${hp}"></label>`}`;
  }

  override _onClickAction(_event: MouseEvent, { dataset: { action, statusId } }: HTMLElement): void {
    const { document } = this;
    if (!document) return;
    if (action === "visibility") void document.update({ hidden: !document.hidden }).then(() => this.render());
    if (action === "locked") void document.update({ locked: !document.locked }).then(() => this.render());
    if (statusId) void document.actor?.toggleStatusEffect(statusId).then(() => this.render());
    if (action === "combat") void toggleCombat(document).then(() => this.render());
  }
}
