// Typos that must not compile. `npm run typecheck` checks this file with src/roll20, and fails if one does.
import { fightLink, pageLink } from "../../src/roll20/cards/controls";
import { askText, link, SELECTED } from "../../src/roll20/chat/links";
import type { Fight } from "../../src/roll20/fight";
import { send } from "../../src/screens/actions";

declare const fight: Fight;

fightLink(fight, "selected", { units: SELECTED });
// @ts-expect-error A misspelt verb.
fightLink(fight, "selcted", { units: SELECTED });
// @ts-expect-error A required value is missing.
fightLink(fight, "selected");

fightLink(fight, "side", { units: ["ann"], side: askText("Side") });
// @ts-expect-error A value of the wrong type.
fightLink(fight, "side", { units: ["ann"], side: 2 });

fightLink(fight, "units", { awaited: true });
// @ts-expect-error A misspelt optional value.
fightLink(fight, "units", { awaited: true, pageNumbr: 1 });

pageLink(fight, "start");
// @ts-expect-error A page's verb in a fight's link.
fightLink(fight, "start");

link("menu");
// @ts-expect-error A value for a verb that takes none.
link("menu", { sure: true });

send({ type: "remove", unit: "ann" });
// @ts-expect-error A misspelt field of a command.
send({ type: "remove", unit: "ann", overide: true });

declare const definition: Extract<Parameters<typeof send>[0], { type: "defineType" }>;
send({ ...definition, type: "defineType", id: "tank" });
// @ts-expect-error A misspelt field of a command.
send({ ...definition, type: "defineType", idd: "tank" });
