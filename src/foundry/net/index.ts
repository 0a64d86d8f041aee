import { refuse } from "../../engine/result";
import { keepUp } from "../sync/schedule";
import { receiveOrder } from "./executor";
import { notePong, thisTab } from "./lease";
import { emit, listen } from "./messages";
import { noteRefusal, reviewOutstanding } from "./submit";

export function connect(): void {
  listen((message, sender) => {
    if (message.kind === "refusal") return noteRefusal(message.id, refuse(message.error));
    if (!game.user.isGM) return;
    if (message.kind === "pong") return notePong(message.tab);
    const isForThisTab = message.tab === thisTab();
    if (message.kind === "ping") return isForThisTab ? emit({ kind: "pong", tab: message.tab }) : undefined;
    const combat = game.combats.get(message.combat);
    if (combat && isForThisTab) receiveOrder(combat, message.id, sender, message.command);
    else if (combat && message.retry) keepUp(combat);
  });
  Hooks.on("updateCombat", reviewOutstanding);
  Hooks.on("deleteCombat", reviewOutstanding);
  Hooks.on("userConnected", reviewOutstanding);
}
