import * as v from "valibot";
import { receivedSchema } from "../engine/command";
import type { Ledger } from "./ledger";
import { readOr, type Changes } from "./records";

const appealSchema = v.object({ id: v.string(), by: v.string(), senderName: v.string(), command: receivedSchema });

/** A refused command that its player has asked the GM to allow. Each player has one at most. */
export type Appeal = v.InferOutput<typeof appealSchema>;

export function readAppeals({ records }: Ledger): Appeal[] {
  return readOr(v.array(appealSchema), records, "appeals", []);
}

export function replaceAppeal(ledger: Ledger, by: string, appeal?: Appeal): Changes {
  const others = readAppeals(ledger).filter((other) => other.by !== by);
  return { appeals: JSON.stringify(appeal ? [...others, appeal] : others) };
}
