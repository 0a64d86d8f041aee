import { findUnit, type Unit } from "../../engine/battle";
import type { ReceivedCommand } from "../../engine/command";
import type { Problem } from "../../engine/result";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { idsIn, type BattleEvent } from "../../engine/vocabulary";
import { buttonCommandFor, buttonsOf, coveredTargets, itemCommandFor } from "../../presentation/item-commands";
import type { ItemProfile } from "../../systems/adapter";
import { readText } from "../../systems/read";
import { actorOf, type Fight } from "../combat/fight";
import { inBackground, notify, t } from "../core/module";
import type { Client } from "../ui/client";
import type { ActiveSystem } from "./active-system";
import { NO_HOOK, type Integration } from "./integrations/integration";
import type { RollGuard } from "./roll-guard";

function filter(section: HTMLElement, typed: string): void {
  const query = typed.trim().toLowerCase();
  for (const row of section.querySelectorAll<HTMLElement>(".bz-item")) {
    row.hidden = !row.querySelector(".bz-item-name")?.textContent?.toLowerCase().includes(query);
  }
  for (const group of section.querySelectorAll("details")) {
    group.hidden = !group.querySelector(".bz-item:not([hidden])");
    group.open ||= query !== "" && !group.hidden;
  }
}

/** What the user has set in the panel's list of items, which is in no template's data. */
class ItemList {
  /** Which attack of the turn the next one is, where the system asks. */
  strike = 0;
  query = "";
  private unit = "";
  private opened: string | null = null;

  /** To be called after a render. `opened` is the key of the opened button. */
  restore(element: HTMLElement, opened: string | null): void {
    const section = element.querySelector<HTMLElement>(".bz-items");
    const scroller = section?.querySelector(".bz-item-list");
    if (!section) return;
    const unit = section.dataset.unit ?? "";
    const isAnotherUnit = unit !== this.unit;
    this.unit = unit;
    if (isAnotherUnit) {
      this.query = "";
      if (scroller) scroller.scrollTop = 0;
    }
    if (isAnotherUnit || opened !== this.opened) {
      this.opened = opened;
      this.strike = 0;
    }
    element.querySelectorAll<HTMLInputElement>("[name=bz-strike]").forEach((radio, strike) => {
      radio.checked = strike === this.strike;
      radio.onchange = () => (this.strike = strike);
    });

    const search = section.querySelector<HTMLInputElement>("[type=search]");
    if (!search) return;
    if (search.value !== this.query) search.value = this.query;
    search.oninput = () => filter(section, (this.query = search.value));
    filter(section, this.query);
  }
}

export interface ItemButton extends ItemProfile {
  readonly key: string;
  readonly item: unknown;
  readonly name: string;
}

function obstacleToCharging(): Problem | undefined {
  if (!game.socket.connected) return { code: "noServer" };
  return game.users.activeGM ? undefined : { code: "noGm" };
}

const ENDS_CLOSING: readonly BattleEvent["type"][] = ["closedWith", "moved", "moveLapsed", "turnEnded", "undone"];

/** A unit's own weapons, spells and features as buttons, which start the game system's rolls. */
export class ItemButtons {
  readonly list = new ItemList();
  /** By unit, the roll to make once its move has arrived beside `target`. */
  private readonly closing = new Map<string, { readonly target: string; roll(): Promise<void> }>();

  constructor(
    readonly client: Client,
    readonly system: ActiveSystem,
    readonly guard: RollGuard,
    readonly integration: () => Integration,
  ) {}

  itemsOf(actor: Actor): unknown[] {
    return this.integration().itemsOf?.(actor) ?? actor.items.contents;
  }

  of(fight: Fight, unit: Unit | undefined): ItemButton[] {
    const actor = actorOf(fight, unit?.id);
    if (!unit || !actor) return [];
    const usesOf = this.system.countedUses(actor, fight.battle, unit);
    return this.itemsOf(actor).flatMap((item) => {
      const profile = this.system.profileOf(actor, item);
      if (!profile) return [];
      const name = readText(item, "name");
      return buttonsOf(usesOf(item, profile)).map((uses, index) => {
        return { ...profile, uses, item, name, key: `${readText(item, "id")} ${index} ${name}` };
      });
    });
  }

  /** The button whose targets are on show. */
  opened(fight: Fight, unit: Unit | undefined): ItemButton | undefined {
    const { opened } = this.client.selection;
    return opened ? this.of(fight, unit).find(({ key }) => key === opened) : undefined;
  }

  /** Rolls the item, after closing with its target if it has to. A cancelled roll leaves the move made. */
  async press(unitId: string, key: string, targets: readonly string[]): Promise<void> {
    const { strike } = this.list;
    const roll = (): Promise<void> => this.roll(unitId, key, targets, strike);
    const pressed = this.find(unitId, key);
    if (!pressed) return;
    const { fight, unit, uses } = pressed;
    if (!buttonCommandFor(fight.battle, unit, "", uses, targets).command.closing) return roll();
    const [target = ""] = targets;
    this.closing.set(unitId, { target, roll });
    const answer = await this.client.send(fight, { type: "move", unit: unitId, closeTo: target, toStrike: true });
    if (answer?.ok === false) this.closing.delete(unitId);
  }

  /** Rolls for a unit that has closed, unless a hazard's damage is to land first. */
  noteSaved(events: readonly BattleEvent[]): void {
    for (const [unit, { target, roll }] of this.closing) {
      const own = events.filter((event) => event.unit === unit || event.type === "undone");
      if (!own.some(({ type }) => ENDS_CLOSING.includes(type))) continue;
      this.closing.delete(unit);
      const hasArrived = own.some((event) => event.type === "closedWith" && event.target === target);
      if (hasArrived && !own.some(({ type }) => type === "hazard")) inBackground(roll());
    }
  }

  private find(unitId: string, key: string): (ItemButton & { fight: Fight; unit: Unit }) | undefined {
    const fight = this.client.combats.fightInView();
    const unit = fight && findUnit(fight.battle, unitId);
    const button = unit && this.of(fight, unit).find((each) => each.key === key);
    return button && { ...button, fight, unit };
  }

  private async roll(unitId: string, key: string, targets: readonly string[], strike: number): Promise<void> {
    const { client, system, guard } = this;
    const pressed = this.find(unitId, key);
    if (!pressed) return;
    const { fight, unit, item, name, uses } = pressed;
    const { use } = itemCommandFor(fight.battle, unit, name, uses, targets);
    const roller = `${unitId} ${key}`;

    const obstacle = obstacleToCharging();
    if (obstacle)
      return client.select({
        refusal: { problem: obstacle, lasts: () => obstacleToCharging()?.code === obstacle.code },
      });
    guard.takeAim(fight, unit, item, use, targets);
    if (guard.rolling.has(roller)) return;
    const again = (): Promise<void> => this.roll(unitId, key, targets, strike);
    if (!guard.beforeRoll({ item, part: use.part, distant: use.kind !== "melee", again })) return;
    const integration = this.integration();
    const held = integration.listen ? undefined : guard.charges.hold(item);
    this.list.query = "";
    client.select({ opened: null, refusal: null });
    try {
      const aim = { targets, cover: coveredTargets(fight.battle, unit, use, targets) };
      const roll = await guard.whileRolling(roller, () =>
        system.current.attempt(() => integration.roll(item, use, strike, aim)),
      );
      if (roll === NO_HOOK) guard.afterRoll(item, held, integration.listen !== undefined);
    } catch (error) {
      notify("error", t("items.rollFailed", { item: name, reason: error instanceof Error ? error.message : error }));
    } finally {
      guard.charges.release(held);
    }
  }

  /** Presses the button that makes the attack of a stored request. */
  async pressFor(fight: Fight, { unit = "", item, kind, targets }: ReceivedCommand): Promise<void> {
    const fits = ({ name, uses }: ItemButton): boolean =>
      name.slice(0, MAX_TEXT_LENGTH) === item && uses.some((use) => use.kind === kind);
    const button = this.of(fight, findUnit(fight.battle, unit)).find(fits);
    if (button) await this.roll(unit, button.key, idsIn(targets), this.list.strike);
    else notify("info", t("appeal.rollElsewhere", { item }));
  }
}
