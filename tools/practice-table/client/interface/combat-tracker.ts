import { markup, type Markup } from "../../shared/html";
import { Panel, docked } from "../applications/panel";
import { DEFEATED } from "../documents/actor";
import { viewedCombat, type Combat } from "../documents/combat";
import type { Combatant } from "../documents/combatant";
import { currentUser } from "../documents/registry";
import { closest, iconButton } from "../dom";

async function toggleDefeated(combatant: Combatant): Promise<void> {
  const defeated = !combatant.isDefeated;
  await combatant.update({ defeated });
  await combatant.actor?.toggleStatusEffect(DEFEATED, { active: defeated });
}

const COMBAT_ACTIONS = ["startCombat", "nextTurn", "previousTurn", "nextRound", "endCombat", "rollAll"] as const;
const ROW_ACTIONS: Record<string, (combatant: Combatant) => unknown> = {
  toggleDefeated,
  toggleHidden: (combatant) => combatant.update({ hidden: !combatant.hidden }),
  rollInitiative: (combatant) => combatant.parent.rollInitiative(combatant.id),
  removeCombatant: (combatant) => combatant.delete(),
  selectToken: (combatant) => combatant.token?.object?.control(),
};

function row(combatant: Combatant): Markup {
  const { id, name, img, hidden, isDefeated, initiative, isOwner, parent } = combatant;
  const active = parent.started && parent.combatant === combatant;
  const controls = markup`<span class="combatant-controls">
    ${iconButton("toggleHidden", "eye-slash", `Hide ${name}`, hidden)}
    ${iconButton("toggleDefeated", "skull", `Mark ${name} defeated`, isDefeated)}
    ${iconButton("removeCombatant", "trash", `Remove ${name}`)}</span>`;
  return markup`<li class="combatant ${active && "active"} ${hidden && "hide"} ${isDefeated && "defeated"}"
    data-combatant-id="${id}" aria-current="${String(active)}">
    <img class="token-image" src="${img}" alt="">
    <button type="button" class="token-name" data-action="selectToken"><span class="name">${name}</span></button>
    ${currentUser().isGM && controls}
    <span class="token-initiative">
      ${initiative ?? (isOwner && iconButton("rollInitiative", "dice-d20", `Roll initiative for ${name}`))}</span></li>`;
}

function footer(combat: Combat): Markup | false {
  const button = (action: string, label: string, style = ""): Markup =>
    markup`<button type="button" class="${style}" data-action="${action}">${label}</button>`;
  if (!currentUser().isGM)
    return combat.started && !!combat.combatant?.isOwner && button("nextTurn", "End Turn", "bright");
  if (!combat.started) return button("startCombat", "Begin Combat", "bright");
  return markup`${iconButton("previousTurn", "arrow-left", "Previous Turn")}${button("endCombat", "End Combat")}
    ${iconButton("nextTurn", "arrow-right", "Next Turn")}${iconButton("nextRound", "forward-step", "Next Round")}`;
}

export class CombatTracker extends Panel {
  static override DEFAULT_OPTIONS = docked("combat", "section");

  get viewed(): Combat | null {
    return viewedCombat();
  }

  override async _prepareContext(): Promise<{ combat: Combat | null }> {
    return { combat: this.viewed };
  }

  override _markup(): Markup {
    const combat = this.viewed;
    const title = !combat ? "No Encounter" : combat.started ? `Round ${combat.round}` : "Not Started";
    return markup`<header class="combat-tracker-header"><h2 class="encounter-title">${title}</h2>
        ${combat && currentUser().isGM && iconButton("rollAll", "dice", "Roll All")}</header>
      <ol class="combat-tracker scrollable">${combat?.turns.filter(({ visible }) => visible).map(row)}</ol>
      <div class="combat-controls">${combat && footer(combat)}</div>`;
  }

  override async _onRender(): Promise<void> {
    this.element?.querySelector(".combatant.active")?.scrollIntoView?.({ block: "nearest" });
  }

  override _onClickAction(_event: MouseEvent, target: HTMLElement): void {
    const { action = "" } = target.dataset;
    const combatant = this.viewed?.combatants.get(closest(target, "[data-combatant-id]")?.dataset.combatantId);
    const method = COMBAT_ACTIONS.find((name) => name === action);
    if (combatant) ROW_ACTIONS[action]?.(combatant);
    else if (method) void this.viewed?.[method]();
  }
}
