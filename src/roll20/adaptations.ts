import type { Battle, Unit } from "../engine/battle";
import type { Action } from "../presentation/action-menu";
import type { Perspective } from "../presentation/perspective";
import type { Stage } from "../presentation/presenter";
import type { Shape } from "../presentation/shapes";
import type { Content } from "./chat/html";
import type { Fight } from "./fight";
import type { Field } from "./pages";
import type { Step } from "./sync/upkeep";
import type { Verbs } from "./verbs/verb";

/** A fight as one person sees it. */
export interface Sitting<B extends Battle = Battle> {
  readonly fight: Fight;
  readonly view: Perspective<B>;
}

/** What a rule set needs on Roll20 beyond its presenter. The members are methods for the same reason as `RuleSet`'s. */
export interface Adaptation<B extends Battle = Battle> {
  readonly verbs?: Verbs;
  /** The figures that a unit's card shows beside the headlines, by the keys of their labels. */
  readonly cardFigures?: readonly string[];
  stage?(page: Roll20.Page, stage: Stage): Partial<Stage>;
  /** More for the engine's setup, and for a unit in it. `battle` is null before the fight. */
  setup?(field: Field): object;
  recruit?(field: Field, token: Roll20.Graphic, battle: B | null): object;

  /** These bring the battle in step with the page, and the page with the battle, and give back what that borrowed. */
  follow?(sitting: Sitting<B>): Step;
  mirror?(sitting: Sitting<B>): void;
  release?(sitting: Sitting<B>): void;
  /** Drops what it has stored about objects that no longer exist. Runs as the sandbox starts. */
  tidy?(): void;
  /** What is drawn under the tokens, and changes with the battle. */
  marks?(sitting: Sitting<B>): Shape[];

  setupSection?(field: Field): Content;
  /** Sections that are whispered when they are new, like prompts. */
  prompts?(sitting: Sitting<B>): Content[];
  gmSection?(sitting: Sitting<B>): Content;
  sheetSection?(sitting: Sitting<B>, unit: B["units"][number]): Content;
  /** For an action that a list of its options would not serve: in place of that list, and on the unit's card. */
  picker?(sitting: Sitting<B>, unit: Unit, action: Action): Content;
  actionButtons?(sitting: Sitting<B>, unit: Unit, action: Action): Content;
}

const adaptations = new Map<string, Adaptation>();

export function adapt(rules: string, adaptation: Adaptation): void {
  adaptations.set(rules, adaptation);
}

export const adaptationOf = ({ rules }: { readonly rules: string }): Adaptation => adaptations.get(rules) ?? {};
export const tidyAdaptations = (): void => adaptations.forEach((adaptation) => adaptation.tidy?.());
export const adaptedVerbs = (): Verbs => Object.assign({}, ...[...adaptations.values()].map(({ verbs }) => verbs));
