import type { HitPoints } from "../../systems/game-system";
import { isTag } from "../dom";
import type { Extension, FightContext, Section } from "../extensions";
import { fightInView, type Fight } from "../fights";
import { MODULE_ID } from "../module";
import { refresh } from "../refresh";
import { gameSystem, SYSTEM_RULES } from "./system";

const hpPath = (): string => game.settings.get(MODULE_ID, "hpPath");
const hitPointsOf = (actor: Actor): HitPoints | undefined => gameSystem().hitPoints(actor, hpPath());

export const actorOf = ({ scene }: Fight, unitId: string | undefined): Actor | undefined =>
  scene.tokens.get(unitId ?? "")?.actor ?? undefined;

function healthSection({ fight, unit }: FightContext, editable: boolean): Section | undefined {
  const actor = actorOf(fight, unit?.id);
  const hp = actor?.testUserPermission(game.user, "OBSERVER") && hitPointsOf(actor);
  if (!hp) return undefined;
  const percent = hp.max ? Math.max(0, Math.min(100, Math.round((100 * hp.value) / hp.max))) : 0;
  return { template: "systems/health", data: { ...hp, percent, editable, unit: unit?.id } };
}

async function setHitPoints(input: HTMLElement): Promise<void> {
  const fight = fightInView();
  const actor = fight && actorOf(fight, input.dataset.unit);
  const hp = actor && hitPointsOf(actor);
  const value = isTag(input, "input") ? input.valueAsNumber : NaN;
  if (hp && Number.isFinite(value)) await actor.update({ [hp.path]: value });
  // The system may have refused or capped it.
  refresh();
}

export function registerHpSetting(): void {
  game.settings.register(MODULE_ID, "hpPath", {
    name: "BATTLEZONES.system.hpPath",
    hint: "BATTLEZONES.system.hpPathHint",
    scope: "world",
    config: true,
    type: String,
    default: "system.attributes.hp",
    onChange: refresh,
  });
}

/** What the game system knows of an actor: its HP, and what its unit starts with. */
export const actorFacts: Extension = {
  rules: SYSTEM_RULES,
  defaultOptions: () => gameSystem().budget,
  recruit: (_context, { actor }) => ({
    ...(actor && gameSystem().isSurprised(actor) && { surprised: true }),
    ...(actor && gameSystem().isFast(actor) && { speed: 2 }),
  }),
  isSpent: ({ actor }) => actor !== null && gameSystem().isDown(actor, hpPath()),
  panelSection: (context) => healthSection(context, false),
  sheetSection: (context) => healthSection(context, game.user.isGM),
  handlers: { setHitPoints },
};
