import { linesPresenter } from "./lines";
import type { Presenter } from "./presenter";

// The larger presenters are added by the host, so that Foundry can leave out those that a world does not use.
const presenters = new Map<string, Presenter>([["lines", linesPresenter]]);

export const hasPresenter = (rules: string): boolean => presenters.has(rules);

export function addPresenter(rules: string, presenter: Presenter): void {
  presenters.set(rules, presenter);
}

export function presenterOf({ rules }: { readonly rules: string }): Presenter {
  const presenter = presenters.get(rules);
  if (!presenter) throw new Error(`The rules ${rules} have no presenter`);
  return presenter;
}
