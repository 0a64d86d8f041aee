import type { Ledger } from "../../authority/ledger";
import { areOrdersFree, nextDeed } from "../../authority/npc-orders";
import { withLatecomers } from "../../authority/order-run";
import { findUnit, type Battle } from "../../engine/battle";
import type { Hit } from "../../engine/npc-orders";
import type { CommandOf } from "../../rules/commands";
import type { Button, Prompt } from "../controls";
import { listNames, nameOf, type Perspective } from "../perspective";

/** The next ordered attack, if the GM must roll it in the game system. */
export function orderedAttack(view: Perspective): CommandOf<"attack"> | undefined {
  const deed = nextDeed(view.battle, view);
  return deed?.by === "roll" && deed.command.type === "attack" ? deed.command : undefined;
}

export const waitingHits = ({ hits = [] }: Battle): Hit[] => hits.filter(({ waits }) => waits);

export const wordHit = (view: Perspective, { unit, target, item }: Hit): string =>
  view.t("orders.hit", { unit: nameOf(view, unit), target: nameOf(view, target), item });

function ordersPrompt(view: Perspective, ledger: Ledger): Prompt | undefined {
  const { battle, viewer, t } = view;
  const ordered = withLatecomers(battle, view).orders?.groups.flatMap(({ units }) => units) ?? [];
  const ids = ordered.filter((id) => viewer.owns(id));
  if (ids.length === 0) return undefined;
  if (!viewer.isGM) return { title: t("orders.yours", { units: listNames(view, ids) }) };

  const cancel: Button = { label: t("orders.cancel"), icon: "xmark", command: { type: "cancelOrders" } };
  const deed = nextDeed(battle, view);
  const failed = battle.orders?.fault;
  const fault = failed && failed.unit === deed?.command.unit && { text: t("orders.rollFailed", failed) };
  if (deed?.by === "roll" && deed.command.type === "attack") {
    const { unit, targets = [], kind, item = t(`deed.${kind}`) } = deed.command;
    return {
      title: t("orders.attackDue", { unit: nameOf(view, unit), targets: listNames(view, targets), kind: item }),
      ...fault,
      urgent: true,
      controls: [{ label: t("orders.roll"), icon: "dice-d20", primary: true, command: deed.command }, cancel],
    };
  }
  const isHeld = !!deed && deed.by !== "roll" && !areOrdersFree(ledger, view);
  const goOn: Button = { label: t("orders.goOn"), icon: "play", primary: true, command: { type: "followOrders" } };
  const standing = ids.filter((id) => findUnit(battle, id)?.status === "active");
  if (standing.length === 0) return undefined;
  return {
    title: t("orders.underOrders", { count: standing.length }),
    text: listNames(view, standing),
    ...fault,
    urgent: isHeld,
    controls: isHeld ? [goOn, cancel] : [cancel],
  };
}

export function orderPrompts(view: Perspective, ledger: Ledger): Prompt[] {
  const count = view.viewer.isGM ? waitingHits(view.battle).length : 0;
  const hits: Prompt[] =
    count > 0 ? [{ title: view.t("orders.hitsWait", { count }), topic: "hits", urgent: true }] : [];
  return hits.concat(ordersPrompt(view, ledger) ?? []);
}
