import { receivedSchema, type ReceivedCommand } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import { parse, refuse, type Result } from "../engine/result";
import { check, execute } from "../rules";
import { tableCommands } from "../rules/commands";
import { readAppeals, replaceAppeal } from "./appeals";
import { battleChanges } from "./battle-records";
import { recordStep, stepThroughHistory } from "./history";
import type { Ledger } from "./ledger";
import { permissionProblem, ruleOn, type Enforcement, type Ruling } from "./permission";
import type { Changes } from "./records";
import { saveOf, type Happening, type Origin, type Save } from "./saves";

/** A command from someone at the table: one of the engine's, or `undo`, `redo`, `appeal` or `answerAppeal`. */
export interface Order extends Origin {
  readonly command: unknown;
}

/** An accepted order. The host rolls `dice` d20 and hands the faces to `complete`. */
export type Acceptance = Result<{ dice: number; complete(faces: readonly number[]): Result<Save> }>;

const MAX_APPEAL_LENGTH = 2000;

function withoutDice(ledger: Ledger, order: Order, happening: Happening): Acceptance {
  return { ok: true, dice: 0, complete: () => ({ ok: true, ...saveOf(ledger, order, happening) }) };
}

function acceptRuling(ledger: Ledger, order: Order, ruling: Result<Ruling>, alongside: Changes = {}): Acceptance {
  if (!ruling.ok) return ruling;
  const { command, verdict, waived } = ruling;
  return {
    ok: true,
    dice: verdict.dice,
    complete(faces) {
      const outcome = execute(ledger.battle, command, faces);
      if (!outcome.ok) return outcome;
      const { changes, steps } = recordStep(ledger, battleChanges(ledger.records, ledger.battle, outcome.battle));
      const happening = { ...outcome, changes: { ...changes, ...alongside }, steps, command, waived };
      return { ok: true, ...saveOf(ledger, order, happening) };
    },
  };
}

function acceptAppeal(ledger: Ledger, order: Order, command: ReceivedCommand): Acceptance {
  const { sender } = order;
  // Not the order's id, which its sender chooses and could copy from another's request.
  const id = String(ledger.head.logged);
  const asked = parse(tableCommands.appeal, command, "command");
  if (!asked.ok) return asked;
  const wanted = asked.value.command;
  const forbidden = permissionProblem(ledger.battle, wanted, sender);
  if (forbidden) return refuse(forbidden);
  const overridden = check(ledger.battle, { ...wanted, override: true });
  if (!overridden.ok) return overridden;
  if (JSON.stringify(wanted).length > MAX_APPEAL_LENGTH) return refuse({ code: "messageTooLarge" });
  const changes = replaceAppeal(ledger, sender.id, { id, by: sender.id, senderName: sender.name, command: wanted });
  return withoutDice(ledger, order, { command, changes, events: [{ type: "appealed", unit: wanted.unit }] });
}

/** The GM allows or declines; the player who asked may only take the request back. */
function acceptAnswer(ledger: Ledger, order: Order, command: ReceivedCommand): Acceptance {
  const { sender } = order;
  const answer = parse(tableCommands.answerAppeal, command, "command");
  if (!answer.ok) return answer;
  const appeal = readAppeals(ledger).find(({ id }) => id === answer.value.appeal);
  if (!appeal) return refuse({ code: "appealGone" });
  if (!sender.isGM && (answer.value.allow || appeal.by !== sender.id)) return refuse({ code: "gmOnly" });
  const changes = replaceAppeal(ledger, appeal.by);
  if (answer.value.allow) {
    return acceptRuling(
      ledger,
      order,
      ruleOn(ledger.battle, { ...appeal.command, override: true }, sender, "block"),
      changes,
    );
  }
  const events: BattleEvent[] = sender.isGM ? [{ type: "appealDeclined", unit: appeal.command.unit }] : [];
  return withoutDice(ledger, order, { command, changes, events });
}

export function accept(ledger: Ledger, order: Order, enforcement: Enforcement): Acceptance {
  const parsed = parse(receivedSchema, order.command, "command");
  if (!parsed.ok) return parsed;
  const command = parsed.value;
  if (command.type === "appeal") return acceptAppeal(ledger, order, command);
  if (command.type === "answerAppeal") return acceptAnswer(ledger, order, command);
  if (command.type !== "undo" && command.type !== "redo") {
    return acceptRuling(ledger, order, ruleOn(ledger.battle, command, order.sender, enforcement));
  }
  if (!order.sender.isGM) return refuse({ code: "gmOnly" });
  const restored = stepThroughHistory(ledger, command.type);
  return restored.ok ? withoutDice(ledger, order, { ...restored, command, events: [restored.event] }) : restored;
}
