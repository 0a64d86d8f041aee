import { gridlessPresenter } from "./gridless";
import { groundPresenter } from "./ground";
import { linesPresenter } from "./lines";
import type { Presenter } from "./presenter";

const PRESENTERS: ReadonlyMap<string, Presenter> = new Map<string, Presenter>([
  ["lines", linesPresenter],
  ["gridless", gridlessPresenter],
  ["ground", groundPresenter],
]);

export function presenterOf({ rules }: { readonly rules: string }): Presenter {
  const presenter = PRESENTERS.get(rules);
  if (!presenter) throw new Error(`The rules ${rules} have no presenter`);
  return presenter;
}
