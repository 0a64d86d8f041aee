import { emit, listen } from "../combat/messages";
import { until } from "./observe";
import type { Findings } from "./trial";

/** Every other tab answers, and the answer counts only if the server names another user as its sender. */
export async function roundTrip(): Promise<Findings> {
  if (!game.users.some((user) => user.active && user !== game.user)) return undefined;
  const id = foundry.utils.randomID();
  let isAnswered = false;
  const stop = listen((message, sender) => {
    isAnswered ||= message.kind === "echo" && message.id === id && sender !== game.user;
  });
  try {
    emit({ kind: "call", id });
    return [await until(() => isAnswered)];
  } finally {
    stop();
  }
}
