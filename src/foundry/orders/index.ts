import { waitingScreen } from "../../screens/orders";
import { screenSection } from "../apps/screen-window";
import type { RuleSetPlugin } from "../combat/plugins";
import type { Client } from "../ui/client";
import { TimerClock } from "./timer";
import { WaitingHits } from "./waiting-hits";

export function ordersPlugin(client: Client): RuleSetPlugin {
  const clock = new TimerClock();
  const hits = new WaitingHits(client);
  return {
    panelFooter: ({ fight }) => screenSection(client, waitingScreen(), fight.scene),
    promptSection: ({ fight }, { topic }) => (topic === "hits" ? hits.section(fight) : undefined),
    onFightOver: (fight) => hits.handOver(fight),
    onRender: (element) => clock.watch(element),
    handlers: { tickHit: (box) => hits.tick(box), applyHits: () => hits.apply(client.combats.fightInView()) },
  };
}
