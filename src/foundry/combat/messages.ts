import * as v from "valibot";
import { problemSchema } from "../../engine/result";
import { idSchema } from "../../engine/schemas";
import { MODULE_ID } from "../core/module";

const CHANNEL = `module.${MODULE_ID}`;

/** A command for the tab that holds `term`. `retry` tells the other GM tabs that this tab has not answered. */
const commandMessageSchema = v.object({
  kind: v.literal("order"),
  id: idSchema,
  combat: idSchema,
  term: idSchema,
  retry: v.boolean(),
  command: v.unknown(),
  /** Set if the command pays for a roll that was already made. */
  charge: v.optional(v.object({ hasCard: v.boolean() })),
});

const messageSchema = v.variant("kind", [
  commandMessageSchema,
  /** Success needs no message: the sender finds its command in the saved log. */
  v.object({
    kind: v.literal("refusal"),
    id: idSchema,
    term: idSchema,
    to: idSchema,
    error: problemSchema,
  }),
  v.object({ kind: v.literal("ping"), combat: idSchema, term: idSchema }),
  v.object({ kind: v.literal("pong"), term: idSchema }),
  /** The self-check's round trip. */
  v.object({ kind: v.literal("call"), id: idSchema }),
  v.object({ kind: v.literal("echo"), id: idSchema }),
]);

const PLAYERS_MAY_SEND = ["order", "echo"];

export type CommandMessage = v.InferOutput<typeof commandMessageSchema>;
export type Message = v.InferOutput<typeof messageSchema>;

export function emit(message: Message): void {
  game.socket.emit(CHANNEL, message);
}

/** Listens on the socket, and returns a function that stops it. The server names the sender, not the message. */
export function listen(receive: (message: Message, sender: User.Stored) => unknown): () => void {
  const listener = (payload: unknown, senderId: string): void => {
    const sender = game.users.get(senderId);
    const message = v.safeParse(messageSchema, payload, { abortEarly: true });
    if (sender && message.success && (sender.isGM || PLAYERS_MAY_SEND.includes(message.output.kind)))
      receive(message.output, sender);
  };
  game.socket.on(CHANNEL, listener);
  return () => void game.socket.off(CHANNEL, listener);
}
