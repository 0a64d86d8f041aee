import { parse, type Result } from "../../engine/result";
import { readDescription } from "../../presentation/any-system/settings";
import { wordBareProblem } from "../../presentation/wording";
import { builtInAdapter } from "../../systems";
import {
  adapterSchema,
  type AttackGroup,
  type HpSource,
  type ItemProfile,
  type Routine,
  type SystemAdapter,
} from "../../systems/adapter";
import { describedAdapter, hpSourceIn, NO_DESCRIPTION, type Description } from "../../systems/description";
import { GameSystem, GENERIC, supportFor, type AdapterFault } from "../../systems/game-system";
import type { HitPoints } from "../../systems/hit-points";
import { readText } from "../../systems/read";
import { readFlag } from "../core/flags";
import { MODULE_ID, notify, t, worldRecords } from "../core/module";
import type { Client } from "../ui/client";
import { ATTACKS_KEY, attacksSchema, corrected, correctionKey, correctionSchema, type Correction } from "./corrections";

/** The rule sets that leave rolls and damage to the game system. */
export const SYSTEM_RULES = ["lines", "gridless"];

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
    const adapter = this.registered ?? builtInAdapter(game.system.id);
    return adapter !== GENERIC && supportFor(adapter, game.system.version) !== "none";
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

  hitPointsOf(actor: Actor): HitPoints | undefined {
    return this.current.hitPoints(actor, this.hpSourceOf(actor));
  }

  isDown(actor: Actor): boolean {
    return this.current.isDown(actor, this.hpSourceOf(actor));
  }

  /** It is kept on the world's actor, so that all of its unlinked tokens share it. */
  correctionOf(actor: Actor, item: unknown): Correction | undefined {
    return readFlag(correctionSchema, actor, correctionKey(readText(item, "id")), this.client.warnings).value;
  }

  /** What the adapter says of an item, as the GM has corrected it. `source` stands in for the item's own data. */
  profileOf(actor: Actor, item: unknown, source: unknown = this.current.dataOf(item)): ItemProfile | undefined {
    return corrected(this.current.describeItem(source), this.correctionOf(actor, item));
  }

  /** The attacks that the actor makes in a turn, as the GM has corrected them. Undefined if nothing says. */
  routineOf(actor: Actor): Routine | undefined {
    const own = this.ownAttacksOf(actor);
    return own ? [own] : this.current.attackRoutine(actor);
  }

  ownAttacksOf(actor: Actor): AttackGroup[] | undefined {
    return readFlag(attacksSchema, actor, ATTACKS_KEY, this.client.warnings).value?.groups;
  }

  private get description(): Description {
    if (this.hasAdapter) return NO_DESCRIPTION;
    return (this.described ??= this.loadDescription());
  }

  private loadDescription(): Description {
    const stored = readDescription(worldRecords());
    if (stored.ok) return stored.value;
    const reason = wordBareProblem(t, stored.error);
    if (game.user.isGM) this.client.warnings.warnOnce(reason, t("anySystem.unreadable", { reason }));
    // Harm that was read as HP would fell every unhurt unit.
    return { ...NO_DESCRIPTION, hpPath: "" };
  }

  private chooseAdapter(): SystemAdapter {
    const { description } = this;
    if (description.items.some(({ attacks }) => attacks)) return describedAdapter(description);
    return this.registered ?? builtInAdapter(game.system.id);
  }

  private hpSourceOf(actor: Actor): HpSource {
    return hpSourceIn(this.description, game.settings.get(MODULE_ID, "hpPath"), actor);
  }

  private report(fault: AdapterFault): void {
    const { title, version } = game.system;
    if (fault.cause === "failed") console.warn(`${MODULE_ID} |`, fault.error);
    const level = fault.cause === "newerVersion" ? "info" : "warn";
    if (fault.cause === "failed" || game.user.isGM) notify(level, t(`system.${fault.cause}`, { title, version }));
    this.client.refresh();
  }
}
