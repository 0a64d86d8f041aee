import * as v from "valibot";
import type { Fact, HostRow, HostSnapshot } from "../../authority/host-view";
import { hasLedger, KnownUnits, openLedger, type Ledger } from "../../authority/ledger";
import type { Participant } from "../../authority/permission";
import { readOr, textAt, type Changes, type Records } from "../../authority/records";
import type { Problem, Result } from "../../engine/result";
import { turnOrderOf } from "../../engine/turn-orders";
import { Sequence, within } from "../core/async";
import { contextOf, enabledContext, type SetupContext } from "../scene/setup";
import { participantOf, snapshotOf, type Fight } from "./fight";
import { Fence, Lease } from "./lease";
import type { Services } from "./plugins";

/** Records which user made each host edit that the battle has not followed yet. */
class Authors {
  private readonly byEdit = new Map<string, string>();
  /** The users who moved the tracker's turn, or added, removed or reordered its rows. */
  readonly movers = new Set<string>();

  note(unitId: string | null, fact: Fact, userId: string): void {
    this.byEdit.set(`${unitId} ${fact}`, userId);
  }

  /** To be called when the battle has followed everything. */
  forgetAll(): void {
    this.byEdit.clear();
    this.movers.clear();
  }

  of({ scene }: Fight, unitId: string, fact: Fact): Participant | undefined {
    const user = game.users.get(this.byEdit.get(`${unitId} ${fact}`) ?? "");
    return user && participantOf(user, scene);
  }

  /** Who moved the tracker. Several users in a row count as one unnamed participant with all of their rights. */
  ofMove({ scene }: Fight): Participant | undefined {
    const movers = game.users.filter(({ id }) => this.movers.has(id)).map((user) => participantOf(user, scene));
    if (movers.length < 2) return movers[0];
    const owns = (unitId: string): boolean => movers.some((mover) => mover.owns(unitId));
    return { id: "", name: "", isGM: movers.some(({ isGM }) => isGM), owns };
  }
}

/** A combat's saved battle: what it holds, and whether this tab may write it. */
export class CombatStore {
  /** Chat cards are posted one at a time, since a step may extend the previous step's card. */
  readonly cards = new Sequence();
  readonly authors = new Authors();
  private readonly tasks = new Sequence();
  readonly fence: Fence;
  readonly lease: Lease;
  /** True while this tab calls `nextTurn` or `nextRound`, so that the update is not mistaken for a user's click. */
  isAdvancing = false;
  /** Defaults for old snapshots with no row or HP. Kept in memory, so that opening a battle writes nothing. */
  private readonly firstSeen = new Map<string, HostSnapshot>();
  private readonly knownUnits = new KnownUnits();
  /** Cached until the next update. */
  private opened: Result<{ ledger: Ledger }> | undefined;

  constructor(
    readonly combat: Combat.Stored,
    readonly services: Services,
  ) {
    this.fence = new Fence(combat);
    this.lease = new Lease(combat);
  }

  get records(): Records {
    return this.fence.records;
  }

  get exists(): boolean {
    return game.combats.has(this.combat.id);
  }

  get mayWrite(): boolean {
    return this.lease.isHeld() && this.exists;
  }

  get savedSceneId(): string | null {
    return hasLedger(this.records) ? readOr(v.string(), this.records, "scene", null) : null;
  }

  /**
   * Runs tasks one at a time, since each reads what the one before saved. On a timeout this tab gives up the lease, so
   * that later tasks can run and a late save counts as stale.
   */
  enqueue<Value>(task: () => Promise<Value>): Promise<Value> {
    return this.tasks.add(() => within(task(), () => this.lease.resign()));
  }

  noteUpdate(): void {
    this.fence.noteUpdate();
    this.opened = undefined;
  }

  noteRows(rows: readonly HostRow[]): void {
    for (const { id, snapshot } of rows) if (!this.firstSeen.has(id)) this.firstSeen.set(id, snapshot);
  }

  snapshotOf(unitId: string): HostSnapshot | undefined {
    const stored = snapshotOf(this.records, unitId);
    const first = this.firstSeen.get(unitId);
    if (!stored || !first) return stored;
    const row = stored.listed ? (stored.row ?? first.row) : stored.row;
    const { hp, temp } = stored.hp === undefined ? first : stored;
    return row === stored.row && hp === stored.hp && temp === stored.temp ? stored : { ...stored, row, hp, temp };
  }

  /** Whether the changes were stored. A vetoed update does not throw, and one that threw may still have been stored. */
  holds(changes: Changes): boolean {
    return Object.entries(changes).every(([key, text]) => textAt(this.records, key) === text);
  }

  /** The enabled scene on which the combat is fought, once it has started. A combat need not be linked to a scene. */
  battlefield(): SetupContext | undefined {
    const { combat, savedSceneId } = this;
    if (!combat.started) return undefined;
    const named = savedSceneId ? [savedSceneId] : [combat.scene?.id, ...combat.turns.map(({ sceneId }) => sceneId)];
    // Actors that have no tokens yet fight on the active scene.
    const isAnywhere = !named.some(Boolean) && combat.turns.some(({ actorId }) => actorId);
    const ids = new Set(isAnywhere ? [game.scenes.active?.id] : named);
    for (const id of ids) {
      const context = enabledContext(game.scenes.get(id ?? ""));
      if (context) return context;
    }
    return undefined;
  }

  /** Why the saved battle cannot be read, if it cannot. */
  problem(): Problem | undefined {
    const opened = this.open();
    return opened && !opened.ok ? opened.error : undefined;
  }

  ledger(): Ledger | undefined {
    const opened = this.open();
    return opened?.ok ? opened.ledger : undefined;
  }

  fight(): Fight | undefined {
    const field = this.battlefield();
    return field && this.fightIn(field);
  }

  /** The fight, if this tab is the one that executes it. */
  ownFight(): Fight | undefined {
    return this.lease.isHeld() ? this.fight() : undefined;
  }

  /** The saved fight, even if its scene has been disabled or its combat reset. */
  fightOn(scene: Scene | undefined): Fight | undefined {
    return scene && this.fightIn(contextOf(scene));
  }

  private fightIn(field: SetupContext): Fight | undefined {
    const ledger = this.ledger();
    if (!ledger) return undefined;
    const { battle } = ledger;
    const setup = { ...field.setup, rules: battle.rules };
    const system = this.services.plugins.system(battle.rules);
    const keeper = turnOrderOf(battle).nextChosenBy === "taker" ? system.turnKeeper?.(this.combat) : undefined;
    return { combat: this.combat, scene: field.scene, setup, ledger, battle, keeper, system };
  }

  private open(): Result<{ ledger: Ledger }> | undefined {
    if (!hasLedger(this.records)) return undefined;
    return (this.opened ??= openLedger(this.records, this.knownUnits));
  }
}
