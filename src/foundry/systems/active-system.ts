import { parse, type Result } from "../../engine/result";
import { builtInAdapter } from "../../systems";
import { adapterSchema, type ItemProfile, type SystemAdapter } from "../../systems/adapter";
import { GameSystem, type AdapterFault } from "../../systems/game-system";
import type { HitPoints } from "../../systems/hit-points";
import { readText } from "../../systems/read";
import { readFlag } from "../core/flags";
import { MODULE_ID, notify, t } from "../core/module";
import type { Client } from "../ui/client";
import { corrected, correctionKey, correctionSchema, type Correction } from "./corrections";

/** The rule sets that leave rolls and damage to the game system. */
export const SYSTEM_RULES = ["lines", "gridless"];

/** The world's game system, read through its built-in adapter or through one that was registered. */
export class ActiveSystem {
  private registered: SystemAdapter | undefined;
  private made: GameSystem | undefined;

  constructor(private readonly client: Client) {}

  /** Made at first need, so that a world that is not using the module hears no warning. */
  get current(): GameSystem {
    const { id, version } = game.system;
    return (this.made ??= new GameSystem(this.registered ?? builtInAdapter(id), version, (why) => this.report(why)));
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

  hitPointsOf(actor: Actor): HitPoints | undefined {
    return this.current.hitPoints(actor, game.settings.get(MODULE_ID, "hpPath"));
  }

  isDown(actor: Actor): boolean {
    return this.current.isDown(actor, game.settings.get(MODULE_ID, "hpPath"));
  }

  /** It is kept on the world's actor, so that all of its unlinked tokens share it. */
  correctionOf(actor: Actor, item: unknown): Correction | undefined {
    return readFlag(correctionSchema, actor, correctionKey(readText(item, "id")), this.client.warnings).value;
  }

  /** What the adapter says of an item, as the GM has corrected it. `source` stands in for the item's own data. */
  profileOf(actor: Actor, item: unknown, source: unknown = this.current.dataOf(item)): ItemProfile | undefined {
    return corrected(this.current.describeItem(source), this.correctionOf(actor, item));
  }

  private report(fault: AdapterFault): void {
    const { title, version } = game.system;
    if (fault.cause === "failed") console.warn(`${MODULE_ID} |`, fault.error);
    const level = fault.cause === "newerVersion" ? "info" : "warn";
    if (fault.cause === "failed" || game.user.isGM) notify(level, t(`system.${fault.cause}`, { title, version }));
    this.client.refresh();
  }
}
