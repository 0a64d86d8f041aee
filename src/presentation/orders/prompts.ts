import type { Ledger } from "../../authority/ledger";
import { areOrdersDue, canFollowOrders } from "../../authority/npc-orders";
import { needsGm, nextOrdered } from "../../authority/order-run";
import type { Battle } from "../../engine/battle";
import type { CommandOf } from "../../rules/commands";
import type { Button, Prompt } from "../controls";
import { listNames, nameOf, type Perspective } from "../perspective";

/** The attack that the orders have come to, which the GM rolls in the game system. */
export function orderedAttack(battle: Battle): CommandOf<"attack"> | undefined {
  const command = nextOrdered(battle)?.command;
  return command?.type === "attack" && needsGm(battle, command) ? command : undefined;
}

export function orderPrompts(view: Perspective, ledger: Ledger): Prompt[] {
  const { battle, viewer, t } = view;
  const ids = battle.orders?.groups.flatMap(({ units }) => units).filter((id) => viewer.owns(id)) ?? [];
  if (ids.length === 0) return [];
  const units = listNames(view, ids);
  if (!viewer.isGM) return [{ title: t("orders.yours", { units }) }];

  const cancel: Button = { label: t("orders.cancel"), icon: "xmark", command: { type: "cancelOrders" } };
  const attack = orderedAttack(battle);
  if (attack) {
    const targets = listNames(view, attack.targets ?? []);
    const title = t("orders.attackDue", { unit: nameOf(view, attack.unit), targets, kind: t(`deed.${attack.kind}`) });
    return [
      {
        title,
        urgent: true,
        controls: [{ label: t("orders.roll"), icon: "dice-d20", primary: true, command: attack }, cancel],
      },
    ];
  }
  const isHeld = !areOrdersDue(ledger) && canFollowOrders(battle);
  const goOn: Button = { label: t("orders.goOn"), icon: "play", primary: true, command: { type: "followOrders" } };
  return [
    {
      title: t("orders.underOrders", { count: ids.length }),
      text: units,
      urgent: isHeld,
      controls: isHeld ? [goOn, cancel] : [cancel],
    },
  ];
}
