import type { Battle, Unit } from "../engine/battle";
import type { Action } from "../presentation/action-menu";
import type { Shape } from "../presentation/shapes";
import type { Command } from "../rules";
import type { Content } from "./chat/widgets";
import type { FightView } from "./fight";
import type { PageContext } from "./pages";

/**
 * What a rule set needs on Roll20 beyond its presenter.
 * Its members are methods, so that `B` may be narrower than `Battle`.
 */
export interface RuleSetPlugin<B extends Battle = Battle> {
  /** The stats that a unit's card shows beside the headlines, by the keys of their labels. */
  readonly cardStats?: readonly string[];
  /** More fields for a token's unit. `battle` is null before the fight. */
  recruit?(context: PageContext, token: Roll20.Graphic, battle: B | null): object;

  /** The corrections that the GM has made on the tokens. */
  pullFromHost?(fightView: FightView<B>): Command[];
  /** Shows the battle's state on the tokens, such as their HP bars. `release` restores what that overwrote. */
  pushToHost?(fightView: FightView<B>): void;
  release?(fightView: FightView<B>): void;
  /** Drops what it has stored about objects that no longer exist. Runs as the sandbox starts. */
  forgetDeleted?(): void;
  /** What is drawn under the tokens, and changes with the battle. */
  marks?(fightView: FightView<B>): Shape[];

  /** Sections that are whispered when they are new, like prompts. */
  prompts?(fightView: FightView<B>): Content[];
  gmSection?(fightView: FightView<B>): Content;
  sheetSection?(fightView: FightView<B>, unit: B["units"][number]): Content;
  /** Takes the place of the list of an action's options. */
  picker?(fightView: FightView<B>, unit: Unit, action: Action): Content;
  /** Takes the place of an action's buttons on the unit's card. */
  actionButtons?(fightView: FightView<B>, unit: Unit, action: Action): Content;
}
