import type { ClientMessage, Welcome } from "../shared/protocol";
import { habits } from "./habits";

/** What a client needs from its surroundings, be they a browser or a test. */
export interface Host {
  send(text: string): void;
  isConnected(): boolean;
  read(path: string): Promise<string>;
  runModule(path: string): Promise<unknown>;
  storage: Pick<Storage, "getItem" | "setItem">;
  canvas: boolean;
}

let current: (Welcome & { host: Host }) | undefined;

export function beginSession(welcome: Welcome, host: Host): void {
  current = { ...welcome, host };
}

export function session(): Welcome & { host: Host } {
  if (!current) throw new Error("The client has not joined a world yet.");
  return current;
}

export const send = (message: ClientMessage): void => session().host.send(JSON.stringify(message));

/** Without one, windows are inert. */
export const hasDOM = typeof document !== "undefined";

/** What tests feed in and read back. */
export const bench = {
  habits,
  /** Without it the canvas is laid out and can be clicked, but stays blank. */
  paints: true,
  /** Waits for the server to answer, and gives how many messages the tab has sent and received so far. */
  roundTrip: (): Promise<number> => Promise.resolve(0),
  dice: [] as number[],
  dialogAnswers: [] as unknown[],
  notifications: [] as { type: string; message: string }[],
  downloads: [] as { filename: string; type: string; data: string }[],
};
