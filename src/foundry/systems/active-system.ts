import * as v from "valibot";
import { migrateHpPath } from "../../authority/migrations";
import type { Allowances } from "../../authority/order-routines";
import { isWeapon } from "../../engine/attacks";
import type { Battle, Unit } from "../../engine/battle";
import { MAX_BUDGET } from "../../engine/budget";
import { parse, type Result } from "../../engine/result";
import { partingTarget, type CountedUse } from "../../presentation/item-commands";
import { descriptionText, readDescription } from "../../presentation/system-settings";
import { wordBareProblem } from "../../presentation/wording";
import { builtInAdapter } from "../../systems";
import {
  adapterSchema,
  attackGroupSchema,
  MAX_ATTACKS,
  type AttackGroup,
  type ItemProfile,
  type Routine,
  type SystemAdapter,
} from "../../systems/adapter";
import { describedAdapter, hpSourceIn, NO_DESCRIPTION, type Description } from "../../systems/description";
import { GameSystem, GENERIC, supportFor, type AdapterFault, type HitPoints } from "../../systems/game-system";
import { correctionSchema, withCorrection, type Correction } from "../../systems/reaches";
import { readText } from "../../systems/read";
import { readFlag } from "../core/flags";
import { MODULE_ID, notify, saveWorld, t, worldRecords } from "../core/module";
import type { Client } from "../ui/client";

export const correctionKey = (itemId: string): string => `item_${itemId}`;

/** The attacks of a turn as the GM has set them. */
const attacksSchema = v.object({ groups: v.array(attackGroupSchema) });
export const ATTACKS_KEY = "attacks";

/** The rule sets that leave rolls and damage to the game system. */
export const SYSTEM_RULES = ["lines", "gridless"];

/** The value that a world has stored in the setting `hpPath`, which is no longer registered. */
const oldHpPath = (): unknown => game.settings.storage.get("world")?.getSetting(`${MODULE_ID}.hpPath`)?.value;

/** The world's game system, read through a registered adapter, its built-in one, or else the GM's description. */
export class ActiveSystem {
  private registered: SystemAdapter | undefined;
  private made: GameSystem | undefined;
  private described: Description | undefined;

  constructor(private readonly client: Client) {}

  /** Made at first need, so that a world that is not using the module hears no warning. */
  get current(): GameSystem {
    return (this.made ??= new GameSystem(this.chooseAdapter(), game.system.version, (why) => this.report(why)));
  }

  /** Whether there is code for this version of the system, which leaves no room for a description. */
  get hasAdapter(): boolean {
    return this.adapter !== GENERIC && supportFor(this.adapter, game.system.version) !== "none";
  }

  get needsHpPath(): boolean {
    return !this.hasAdapter || this.adapter.hpPath === undefined;
  }

  /** Whether the built-in adapter is still the one in use. Asking does not bring on a warning. */
  get isBuiltIn(): boolean {
    return !this.registered && (this.made?.adapter.id ?? game.system.id) === game.system.id;
  }

  registerAdapter(adapter: SystemAdapter): Result<object> {
    const checked = parse(adapterSchema, adapter, "adapter");
    if (!checked.ok) return checked;
    if (adapter.id === game.system.id) {
      this.registered = adapter;
      this.made = undefined;
      if (game.ready) this.client.refresh();
    }
    return { ok: true };
  }

  /** To be called when the stored description has changed. */
  forgetDescription(): void {
    this.described = undefined;
    if (!this.hasAdapter) this.made = undefined;
    this.client.refresh();
  }

  /** Until a GM's tab has done this, every tab makes the same change to what it reads. */
  async saveOldHpPath(): Promise<void> {
    const stored = readDescription(worldRecords());
    if (!stored.ok || game.users.activeGM !== game.user) return;
    const migrated = migrateHpPath(stored.value, oldHpPath());
    if (migrated !== stored.value) await saveWorld({ systemDescription: descriptionText(migrated) });
  }

  hitPointsOf(actor: Actor): HitPoints | undefined {
    return this.current.hitPoints(actor, hpSourceIn(this.description, actor));
  }

  isDown(actor: Actor): boolean {
    return this.current.isDown(actor, hpSourceIn(this.description, actor));
  }

  /** It is kept on the world's actor, so that all of its unlinked tokens share it. */
  correctionOf(actor: Actor, item: unknown): Correction | undefined {
    return readFlag(correctionSchema, actor, correctionKey(readText(item, "id")), this.client.warnings).value;
  }

  /** What the adapter says of an item, as the GM has corrected it. `source` stands in for the item's own data. */
  profileOf(actor: Actor, item: unknown, source: unknown = this.current.dataOf(item)): ItemProfile | undefined {
    return withCorrection(this.current.describeItem(source), this.correctionOf(actor, item));
  }

  /** The attacks that the actor makes in a turn, as the GM has corrected them. Undefined if nothing says. */
  routineOf(actor: Actor): Routine | undefined {
    const own = this.ownAttacksOf(actor);
    return own ? [own] : this.current.attackRoutine(actor);
  }

  /** The most attacks that one action buys, if the system tells, and the ids of the items that are named for them. */
  allowancesOf(actor: Actor): Allowances & { attackItems: string[] } {
    const { attackRoutine, hasBonusAction } = this.current.adapter;
    const routine = this.routineOf(actor);
    const sums = routine?.map((groups) => groups.reduce((sum, { count }) => sum + count, 0)) ?? [];
    const attacks = routine || attackRoutine ? Math.min(MAX_ATTACKS, Math.max(1, ...sums)) : undefined;
    return { attacks, hasBonusAction, attackItems: routine?.flat().flatMap(({ items = [] }) => items) ?? [] };
  }

  /** Gives each of an item's uses what it counts against in the actor's turn, as far as the actor's sheet says. */
  countedUses(actor: Actor, battle: Battle, unit: Unit): (item: unknown, profile: ItemProfile) => CountedUse[] {
    const { attacks, attackItems, hasBonusAction } = this.allowancesOf(actor);
    const isOffTurn = !unit.acting && !partingTarget(battle, unit);
    const isLegendary = isOffTurn && this.current.attempt((adapter) => adapter.actsOffTurn?.(actor));

    return (item, { group, uses }) =>
      uses.map((use): CountedUse => {
        if (use.timing === "bonus" && hasBonusAction) return { ...use, count: { bonus: true } };
        if (use.timing !== "action") return use;
        const isAttack = group === "weapons" || isWeapon(use.kind) || attackItems.includes(readText(item, "id"));
        if (isAttack && isLegendary) return { ...use, timing: "anytime" };
        if (attacks === undefined) return use;
        const share = isAttack ? 1 : this.current.attempt((adapter) => adapter.joinsAttacks?.(item)) ? 0 : MAX_BUDGET;
        return { ...use, count: { share, outOf: attacks } };
      });
  }

  ownAttacksOf(actor: Actor): AttackGroup[] | undefined {
    return readFlag(attacksSchema, actor, ATTACKS_KEY, this.client.warnings).value?.groups;
  }

  private get adapter(): SystemAdapter {
    return this.registered ?? builtInAdapter(game.system.id);
  }

  private get description(): Description {
    if (!this.needsHpPath) return NO_DESCRIPTION;
    return (this.described ??= this.loadDescription());
  }

  private loadDescription(): Description {
    const stored = readDescription(worldRecords());
    if (stored.ok) return migrateHpPath(stored.value, oldHpPath());
    const reason = wordBareProblem(t, stored.error);
    if (game.user.isGM) this.client.warnings.warnOnce(reason, t("anySystem.unreadable", { reason }));
    // Harm that was read as HP would fell every unhurt unit.
    return { ...NO_DESCRIPTION, hpPath: "" };
  }

  private chooseAdapter(): SystemAdapter {
    const { description } = this;
    const isDescribed = !this.hasAdapter && description.items.some(({ attacks }) => attacks);
    return isDescribed ? describedAdapter(description) : this.adapter;
  }

  private report(fault: AdapterFault): void {
    const { title, version } = game.system;
    if (fault.cause === "failed") console.warn(`${MODULE_ID} |`, fault.error);
    const level = fault.cause === "newerVersion" ? "info" : "warn";
    if (fault.cause === "failed" || game.user.isGM) notify(level, t(`system.${fault.cause}`, { title, version }));
    this.client.refresh();
  }
}
