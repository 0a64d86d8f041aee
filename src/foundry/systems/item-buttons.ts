import { findUnit, type Unit } from "../../engine/battle";
import type { ReceivedCommand } from "../../engine/command";
import type { Problem } from "../../engine/result";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { idsIn } from "../../engine/vocabulary";
import { buttonsOf, coveredTargets, itemCommandFor } from "../../presentation/item-commands";
import type { ItemProfile } from "../../systems/adapter";
import { readText } from "../../systems/read";
import { actorOf, type Fight } from "../combat/fight";
import { notify, t } from "../core/module";
import type { Integrations } from "./integrations";
import { NO_HOOK } from "./integrations/integration";
import { ItemList } from "./item-list";
import type { RollGuard } from "./roll-guard";

export interface ItemButton extends ItemProfile {
  readonly key: string;
  readonly item: unknown;
  readonly name: string;
}

function obstacleToCharging(): Problem | undefined {
  if (!game.socket.connected) return { code: "noServer" };
  return game.users.activeGM ? undefined : { code: "noGm" };
}

/** A unit's own weapons, spells and features as buttons, which start the game system's rolls. */
export class ItemButtons {
  readonly list = new ItemList();
  private readonly rolling = new Set<string>();

  constructor(
    readonly guard: RollGuard,
    readonly integrations: Integrations,
  ) {}

  itemsOf(actor: Actor): unknown[] {
    return this.integrations.current.itemsOf?.(actor) ?? actor.items.contents;
  }

  of(fight: Fight, unit: Unit | undefined): ItemButton[] {
    const actor = actorOf(fight, unit?.id);
    if (!unit || !actor) return [];
    return this.itemsOf(actor).flatMap((item) => {
      const profile = this.guard.system.profileOf(actor, item);
      if (!profile) return [];
      const name = readText(item, "name");
      return buttonsOf(this.guard.prepaid.usesOf(fight, unit, profile)).map((uses, index) => {
        return { ...profile, uses, item, name, key: `${readText(item, "id")} ${index} ${name}` };
      });
    });
  }

  /** The button whose targets are on show. */
  opened(fight: Fight, unit: Unit | undefined): ItemButton | undefined {
    const { opened } = this.guard.client.selection;
    return opened ? this.of(fight, unit).find(({ key }) => key === opened) : undefined;
  }

  async press(
    unitId: string,
    key: string,
    targets: readonly string[],
    strike: number = this.list.strike,
  ): Promise<void> {
    const { guard } = this;
    const fight = guard.client.combats.fightInView();
    const unit = fight && findUnit(fight.battle, unitId);
    const button = fight && this.of(fight, unit).find((each) => each.key === key);
    if (!fight || !unit || !button) return;
    const { item, name, uses } = button;
    const { use } = itemCommandFor(fight.battle, unit, name, uses, targets);
    const roller = `${unitId} ${key}`;

    const obstacle = obstacleToCharging();
    if (obstacle) return guard.client.select({ refusal: { problem: obstacle } });
    guard.takeAim(fight, unit, item, use, targets);
    if (this.rolling.has(roller)) return;
    const again = (): Promise<void> => this.press(unitId, key, targets, strike);
    if (!guard.beforeRoll({ item, part: use.part, distant: use.kind !== "melee", again })) return;
    const integration = this.integrations.current;
    const held = integration.buttonsOnly ? guard.hold(item) : undefined;
    this.rolling.add(roller);
    this.list.clearSearch();
    guard.client.select({ opened: null, refusal: null });
    try {
      const aim = { targets, cover: coveredTargets(fight.battle, unit, use, targets) };
      const roll = await guard.whileRolling(async () =>
        guard.system.current.attempt(() => integration.roll(item, use, strike, aim)),
      );
      if (roll === NO_HOOK) guard.afterRoll(item, held, !integration.buttonsOnly);
    } catch (error) {
      notify("error", t("items.rollFailed", { item: name, reason: error instanceof Error ? error.message : error }));
    } finally {
      guard.charges.release(held);
      this.rolling.delete(roller);
    }
  }

  /** Presses the button that makes the attack of a stored request. */
  async pressFor(fight: Fight, { unit = "", item, kind, targets }: ReceivedCommand): Promise<void> {
    const fits = ({ name, uses }: ItemButton): boolean =>
      name.slice(0, MAX_TEXT_LENGTH) === item && uses.some((use) => use.kind === kind);
    const button = this.of(fight, findUnit(fight.battle, unit)).find(fits);
    if (button) await this.press(unit, button.key, idsIn(targets));
    else notify("info", t("appeal.rollElsewhere", { item }));
  }
}
