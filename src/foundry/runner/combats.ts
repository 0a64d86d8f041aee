import { readLog, type LogEntry } from "../../authority/log";
import type { Problem } from "../../engine/result";
import { holdsToken, type Fight } from "../combat/fight";
import { emit, listen, type CommandMessage } from "../combat/messages";
import type { Services } from "../combat/plugins";
import { CombatStore } from "../combat/store";
import { inBackground } from "../core/module";
import { enabledContext, sceneInView } from "../scene/setup";
import { Placement } from "../sync/push-to-host";
import { Executor, RateLimiter, sizeProblem } from "./executor";
import { Outbox } from "./outbox";
import { Schedule } from "./schedule";

/** This tab's state for one combat. */
export class Runner {
  readonly store: CombatStore;
  readonly executor: Executor;
  readonly schedule: Schedule;
  readonly outbox: Outbox;
  /** The length of the log at the last update. */
  private logged: number | undefined;

  /** `isOurs` says whether this combat controls a token. */
  constructor(services: Services, combat: Combat.Stored, isOurs: (token: TokenDocument) => boolean) {
    this.store = new CombatStore(combat, services);
    this.executor = new Executor(this.store);
    this.schedule = new Schedule(this.store, new Placement(services.mover, isOurs));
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

/** The world's combats, each with its runner. */
export class Combats {
  private readonly runners = new WeakMap<Combat, Runner>();

  constructor(private readonly services: Services) {}

  runnerOf(combat: Combat.Stored): Runner {
    const isOurs = (token: TokenDocument): boolean => this.fightWith(token)?.combat === combat;
    const runner = this.runners.get(combat) ?? new Runner(this.services, combat, isOurs);
    this.runners.set(combat, runner);
    return runner;
  }

  /** Undefined if the world has no such combat, as after its deletion. */
  runnerById(id: string | null | undefined): Runner | undefined {
    const combat = game.combats.get(id ?? "");
    return combat && this.runnerOf(combat);
  }

  allRunners(): Runner[] {
    return game.combats.map((combat) => this.runnerOf(combat));
  }

  runnersOn(scene: Scene | null | undefined): Runner[] {
    return enabledContext(scene) ? this.allRunners().filter(({ store }) => store.battlefield()?.scene === scene) : [];
  }

  /** The runner of the viewed scene's fight, preferring the tracker's combat. With no canvas, any scene will do. */
  runnerInView(): Runner | undefined {
    const runners = this.runnersOn(sceneInView());
    if (!canvas.scene) runners.push(...this.allRunners().filter(({ store }) => store.battlefield()));
    return runners.find(({ store }) => store.combat === game.combat) ?? runners[0];
  }

  fightOf({ id }: Combat): Fight | undefined {
    return this.runnerById(id)?.store.fight();
  }

  fightInView(): Fight | undefined {
    return this.runnerInView()?.store.fight();
  }

  fightsOn(scene: Scene | null | undefined): Fight[] {
    return this.runnersOn(scene).flatMap(({ store }) => store.fight() ?? []);
  }

  /** Whether the scene has a saved fight that is paused, because the scene was disabled or the combat reset. */
  hasFightOnHold(scene: Scene): boolean {
    return this.allRunners().some(({ store }) => store.savedSceneId === scene.id && !store.battlefield());
  }

  /** The fight that controls a token. If two combats share it, the first wins. */
  fightWith(token: TokenDocument): Fight | undefined {
    return this.fightsOn(token.parent).find((fight) => holdsToken(fight, token.id ?? ""));
  }
}

/** This many commands over the rate limit get a refusal. Any more are ignored. */
const ANSWERED_EXCESS = 5;

async function receiveCommand(
  runner: Runner,
  message: CommandMessage,
  sender: User.Stored,
  excess: number,
): Promise<void> {
  const { id, term, command, retry } = message;
  if (excess > ANSWERED_EXCESS) return;
  if (!runner.store.lease.isHeld(term)) {
    if (retry) runner.schedule.reconcileSoon();
    return;
  }
  const refusal: Problem | undefined = excess > 0 ? { code: "tooManyMessages" } : sizeProblem(command, sender);
  const error = await runner.executor.execute(message, sender, refusal);
  if (error) emit({ kind: "refusal", id, term, to: sender.id, error });
}

/** Passes each of the module's socket messages to the runner that it is for. */
export function listenToSocket(combats: Combats): void {
  const limiter = new RateLimiter();
  listen((message, sender) => {
    if (message.kind === "call") {
      emit({ kind: "echo", id: message.id });
    } else if (message.kind === "refusal" && message.to === game.user.id) {
      for (const { outbox } of combats.allRunners()) outbox.noteRefusal(message.id, message.term, message.error);
    } else if (message.kind === "pong") {
      for (const { store } of combats.allRunners()) store.lease.notePong(message.term);
    } else if (message.kind === "order" || message.kind === "ping") {
      const runner = game.user.isGM && combats.runnerById(message.combat);
      if (!runner) return;
      if (message.kind === "order") inBackground(receiveCommand(runner, message, sender, limiter.countCommand(sender)));
      else if (runner.store.lease.isHeld(message.term)) emit({ kind: "pong", term: message.term });
    }
  });
}
