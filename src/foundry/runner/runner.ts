import { readLog, type LogEntry } from "../../authority/log";
import type { Services } from "../combat/services";
import { CombatStore } from "../combat/store";
import { Placement } from "../sync/placement";
import { Executor } from "./executor";
import { Outbox } from "./outbox";
import { Queue } from "./queue";
import { Schedule } from "./schedule";

/** This tab's state for one combat. */
export class Runner {
  readonly store: CombatStore;
  readonly queue: Queue;
  readonly executor: Executor;
  readonly schedule: Schedule;
  readonly outbox: Outbox;
  /** The length of the log at the last update. */
  private logged: number | undefined;

  /** `isOurs` says whether this combat controls a token. */
  constructor(services: Services, combat: Combat.Stored, isOurs: (token: TokenDocument) => boolean) {
    this.store = new CombatStore(combat, services.plugins);
    this.queue = new Queue(this.store.lease);
    this.executor = new Executor(services, this.store, this.queue);
    this.schedule = new Schedule(services, this.store, this.queue, new Placement(services.mover, isOurs));
    this.outbox = new Outbox(this.store, this.executor, this.schedule);
  }

  /** Call after every update of the combat. Returns the new log entry, or none if an import replaced the log. */
  noteUpdate(): LogEntry[] {
    this.store.noteUpdate();
    const ledger = this.store.fight()?.ledger;
    const before = this.logged;
    this.logged = ledger?.head.logged ?? 0;
    return ledger && before === this.logged - 1 ? readLog(ledger, before) : [];
  }
}
