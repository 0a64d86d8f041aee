import type { Fight } from "../combat/fight";
import { inBackground, MODULE_ID } from "../core/module";
import type { Client } from "../ui/client";
import { selectedView } from "../ui/selected-view";
import type { MainWindow } from "./main-window";
import { openSheet } from "./unit-sheet";

export function registerKeybindings(client: Client, mainWindow: MainWindow): void {
  function bind(name: string, key: string, act: (fight: Fight) => unknown, restricted: boolean = false): void {
    game.keybindings.register(MODULE_ID, name, {
      name: `BATTLEZONES.key.${name}`,
      editable: [{ key, modifiers: [foundry.helpers.interaction.KeyboardManager.MODIFIER_KEYS.ALT] }],
      restricted,
      onDown: () => {
        const fight = client.combats.fightInView();
        if (fight) inBackground(Promise.resolve(act(fight)));
        return fight !== undefined;
      },
    });
  }

  bind("focus", "KeyA", async () => {
    await mainWindow.current.render({ force: true });
    mainWindow.current.focusOn();
  });
  bind("endTurn", "KeyN", (fight) => {
    const { unit, actions } = selectedView(client, fight);
    // Pressed again, it leaves the choice to the order.
    const asks = actions.some(({ key, question }) => key === "endTurn" && question);
    if (asks && client.selection.opened !== "endTurn") return client.select({ opened: "endTurn" });
    return unit && client.send(fight, { type: "endTurn", unit: unit.id });
  });
  bind("sheet", "KeyU", (fight) => {
    const { unit } = selectedView(client, fight);
    return unit && openSheet(client, unit.id);
  });
  bind("board", "KeyB", () => mainWindow.toggleBoard());
  bind("undo", "KeyZ", (fight) => client.send(fight, { type: "undo" }), true);
  bind("redo", "KeyY", (fight) => client.send(fight, { type: "redo" }), true);
}
