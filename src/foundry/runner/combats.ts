import { holdsToken, type Fight } from "../combat/fight";
import type { Services } from "../combat/services";
import { enabledContext, sceneInView } from "../scene/setup";
import { Runner } from "./runner";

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
