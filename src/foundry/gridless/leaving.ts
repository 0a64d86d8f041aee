import * as v from "valibot";
import { findUnit } from "../../engine/battle";
import { receivedSchema } from "../../engine/command";
import { idsIn } from "../../engine/vocabulary";
import { meleeWarning } from "../../presentation/gridless/prompts";
import { wordProblem } from "../../presentation/wording";
import { check } from "../../rules";
import { isEngaged } from "../../rules/gridless/range";
import { isGridless, type AnyCommand } from "../../rules/rule-sets";
import { perspectiveOf, type Fight } from "../combat/fight";
import { MODULE_ID, t } from "../core/module";
import type { Client } from "../ui/client";

/** A move that would turn tail is asked about first, one at a time, with Disengage offered where it leads there too. */
export async function confirmLeaving(
  client: Client,
  dialog: { isOpen: boolean },
  fight: Fight,
  command: AnyCommand,
): Promise<boolean> {
  const { battle } = fight;
  if (!isGridless(battle)) return true;
  const unit =
    command.type === "move" && !command.override && !command.toStrike && findUnit(battle, command.unit ?? "");
  const verdict = unit && isEngaged(battle, unit) && check(battle, command);
  if (!verdict || !verdict.ok || idsIn(verdict.provokes).length === 0) return true;

  const view = { ...perspectiveOf(fight), battle };
  const disengage = v.parse(receivedSchema, { type: "disengage", unit: unit.id, to: command.to });
  const retreat = check(battle, disengage);
  const lines = [meleeWarning(view, idsIn(verdict.provokes))];
  if (!retreat.ok)
    lines.push(command.to === undefined ? t("gridless.melee.noClosing") : wordProblem(view, retreat.error));
  if (dialog.isOpen) return false;
  dialog.isOpen = true;
  const answer: unknown = await foundry.applications.api.DialogV2.wait({
    classes: [MODULE_ID],
    window: { title: t("gridless.melee.dialog") },
    position: { width: 420 },
    content: lines.map((line) => `<p>${foundry.utils.escapeHTML(line)}</p>`).join(""),
    buttons: [
      ...(retreat.ok ? [{ action: "disengage", label: t("action.disengage") }] : []),
      { action: "turnTail", label: t("gridless.melee.turnTail") },
      { action: "stay", label: t("gridless.melee.stay"), default: true },
    ],
  }).finally(() => (dialog.isOpen = false));
  if (answer === "disengage") await client.send(fight, disengage);
  return answer === "turnTail";
}
