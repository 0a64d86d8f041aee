import { currentUser } from "../documents/registry";
import type { User } from "../documents/user";
import { Hooks } from "../hooks";
import { send, session } from "../session";
import { view } from "../view";

export type TargetMode = "replace" | "acquire" | "release";

export function showTargets(user: User, ids: string[]): void {
  const wanted = ids.flatMap((id) => view.tokens.get(id) ?? []);
  const changed = [
    ...[...user.targets].filter((token) => !wanted.includes(token)),
    ...wanted.filter((token) => !user.targets.has(token)),
  ];
  for (const token of changed) {
    if (user.targets.has(token)) user.targets.delete(token);
    else user.targets.add(token);
    token.refresh();
    Hooks.callAll("targetToken", user, token, user.targets.has(token));
  }
}

/** Changes this user's targets, and tells the others of them and of the viewed scene. */
export function changeTargets(ids: string[], mode: TargetMode): void {
  const user = currentUser();
  const kept = mode === "replace" ? [] : [...user.targets].map(({ id }) => id).filter((id) => !ids.includes(id));
  const activity = { scene: view.scene?.id ?? null, targets: mode === "release" ? kept : [...kept, ...ids] };
  session().online[user.id] = activity;
  showTargets(user, activity.targets);
  send({ type: "activity", activity });
}
