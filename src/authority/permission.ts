import * as v from "valibot";
import { findUnit, type Battle, type Unit } from "../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../engine/command";
import type { Verdict } from "../engine/referee";
import { parse, refuse, type Problem, type Result } from "../engine/result";
import { isOwedRoll } from "../engine/rule-set";
import { check, rulesOf, traitsOf, type AnyCommand, type Judge } from "../rules";
import type { Waiver } from "./log";
import { COMMAND_ROLES, unitsNamedIn } from "./messages";

export const ENFORCEMENTS = ["block", "warn", "off"] as const;
export type Enforcement = (typeof ENFORCEMENTS)[number];

/** Someone at the table, as the host knows them. Never built from what a message says of its sender. */
export interface Participant {
  readonly id: string;
  readonly name: string;
  readonly isGM: boolean;
  /** True of every unit for a GM. */
  owns(unitId: string): boolean;
  /** Why the host would not let them move the unit's token just now, as in a paused game. */
  cannotMove?(unitId: string): Problem | undefined;
}

export interface Ruling {
  /** As it is to be executed: with `override` when an objection is waived. */
  readonly command: ReceivedCommand;
  readonly verdict: Extract<Verdict, { ok: true }>;
  readonly waived?: Waiver;
}

export function canSee(viewer: Participant, unit: Unit): boolean {
  return !unit.hidden || viewer.owns(unit.id);
}

export function permissionProblem(battle: Battle, command: AnyCommand, sender: Participant): Problem | undefined {
  if (sender.isGM) return undefined;
  const rule = rulesOf(battle).commands.get(command.type);
  // The engine says what is wrong with an unknown command.
  if (!rule) return undefined;
  if (rule.sender === "gm" || command.override || command.outcome !== undefined) return { code: "gmOnly" };
  if (command.unit === undefined || !sender.owns(command.unit)) return { code: "notYours" };
  const namesHidden = unitsNamedIn(COMMAND_ROLES, command).some(
    (id) => findUnit(battle, id)?.hidden && !sender.owns(id),
  );
  return namesHidden ? { code: "noSuchTarget" } : undefined;
}

/**
 * The host's objection to moving the unit's token. No enforcement setting waives it, but the GM can allow an appeal.
 */
export function restraintOn(battle: Battle, command: AnyCommand, sender: Participant): Problem | undefined {
  const { unit } = command;
  return unit !== undefined && (traitsOf(battle, command).movement || command.closing)
    ? sender.cannotMove?.(unit)
    : undefined;
}

export function canBeOverridden(battle: Battle, command: AnyCommand, judge: Judge = check): boolean {
  return judge(battle, { ...command, override: true }).ok;
}

const markedExtra = (command: AnyCommand): ReceivedCommand => v.parse(receivedSchema, { ...command, extra: true });

/** Whether a command is refused for what an extra waives. It may break another rule too, such as reach. */
export function needsExtra(battle: Battle, command: AnyCommand): boolean {
  const hasExtras = "extras" in battle.options && battle.options.extras === true;
  const plain = hasExtras && check(battle, command);
  if (!plain || plain.ok) return false;
  const extra = check(battle, markedExtra(command));
  return extra.ok || extra.error.code !== plain.error.code;
}

/** The refused command as an extra, if its sender may send that with no ruling from the GM. */
export function asExtra(battle: Battle, command: AnyCommand, sender: Participant): ReceivedCommand | undefined {
  const ruling = needsExtra(battle, command) && ruleOn(battle, markedExtra(command), sender, "block");
  return ruling && ruling.ok ? ruling.command : undefined;
}

/** Whether a refused command could still be allowed: by the GM's override, or by a player's appeal. */
export function canBeAllowed(battle: Battle, command: AnyCommand, sender: Participant): boolean {
  return !permissionProblem(battle, command, sender) && canBeOverridden(battle, command);
}

/** The verdict on a command that its sender is known to be permitted to send. */
export function ruleOnPermitted(
  battle: Battle,
  asked: ReceivedCommand,
  enforcement: Enforcement,
  judge: Judge = check,
): Result<Ruling> {
  const { override, ...command } = asked;
  // An `override` of the wrong type is left in, for the engine to refuse.
  const strict = judge(battle, typeof override === "boolean" ? command : asked);
  if (strict.ok) return { ok: true, command, verdict: strict };
  const how = override === true ? "override" : enforcement;
  if (how === "block" || strict.error.code === "invalid") return strict;
  const forced = { ...command, override: true };
  const verdict = judge(battle, forced);
  return verdict.ok ? { ok: true, command: forced, verdict, waived: { how, problem: strict.error } } : verdict;
}

/** What to change in a roll's command, where a step that was saved in the meantime has made it impossible. */
function chargeInstead(battle: Battle, attack: ReceivedCommand, { code }: Problem): object | undefined {
  const untargeted = { targets: [], untargeted: true };
  if (code === "answerAwaited" && !attack.rolled) return { rolled: true };
  if (code === "noSuchTarget" && !attack.untargeted) return untargeted;
  // A parting attack that was taken with the plain button is paid for, and this is its roll.
  const isPaid = isOwedRoll(rulesOf(battle).pendingMove?.of(battle), attack.unit ?? "");
  return code === "noPartingAttack" && !isPaid ? { type: "attack", reaction: true, ...untargeted } : undefined;
}

/** An attack that has been rolled is charged, whatever has changed since it was allowed. The log notes any rule that it breaks. */
export function ruleOnRolled(
  battle: Battle,
  attack: ReceivedCommand,
  sender: Participant,
  enforcement: Enforcement,
): Result<Ruling> {
  const lenient = enforcement === "block" ? "warn" : enforcement;
  const ruling = ruleOn(battle, attack, sender, lenient);
  const instead = !ruling.ok && chargeInstead(battle, attack, ruling.error);
  return instead ? ruleOnRolled(battle, { ...attack, ...instead }, sender, enforcement) : ruling;
}

/** The one verdict on a command from a given sender, under the scene's enforcement. */
export function ruleOn(
  battle: Battle,
  asked: AnyCommand,
  sender: Participant,
  enforcement: Enforcement,
  judge: Judge = check,
): Result<Ruling> {
  const parsed = parse(receivedSchema, asked, "command");
  if (!parsed.ok) return parsed;
  const forbidden = permissionProblem(battle, parsed.value, sender) ?? restraintOn(battle, parsed.value, sender);
  return forbidden ? refuse(forbidden) : ruleOnPermitted(battle, parsed.value, enforcement, judge);
}
