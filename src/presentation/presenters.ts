import { groundPresenter } from "./ground";
import { gridlessPresenter } from "./gridless";
import { linesPresenter } from "./lines";
import type { Presenter } from "./presenter";

const PRESENTERS = new Map<string, Presenter>([
  ["lines", linesPresenter],
  ["ground", groundPresenter],
  ["gridless", gridlessPresenter],
]);

export function presenterOf({ rules }: { readonly rules: string }): Presenter {
  const presenter = PRESENTERS.get(rules);
  if (!presenter) throw new Error(`The rules ${rules} have no presenter`);
  return presenter;
}
