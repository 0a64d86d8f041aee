import { hasRecord } from "../authority/records";
import { link } from "./chat/links";
import { whisperGm } from "./chat/whisper";
import { button, card, line, section } from "./chat/widgets";
import { isFirstRun, recordsOn, write } from "./store";
import { t } from "./text";

/** The greeting is archived, since the GM installs the script from outside the game. */
export function greetOnce(): void {
  if (!isFirstRun()) return;
  write("game", { greeted: "true" });
  const begin = button(t("roll20.menu"), link("menu"), "primary");
  whisperGm(card({ title: t("title") }, section(line(t("roll20.greeting")), line(begin))));
}

/**
 * Macros show for every token, where an ability would need a character. They are made once in a game, so that the GM
 * can edit or delete them, and never over a macro of the same name.
 */
export function makeTokenActions(playerid: string): void {
  if (hasRecord(recordsOn("game"), "tokenActions")) return;
  write("game", { tokenActions: "true" });
  const taken = findObjs({ _type: "macro" }).map((macro) => String(macro.get("name")).toLowerCase());
  for (const verb of ["turn", "endturn"] as const) {
    const name = t(`roll20.tokenAction.${verb}`);
    if (!taken.includes(name.toLowerCase()))
      createObj("macro", { playerid, name, action: link(verb).markup, istokenaction: true, visibleto: "all" });
  }
}
