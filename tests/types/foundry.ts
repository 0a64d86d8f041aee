// Typos that must not compile. `npm run typecheck` checks this file with src/foundry, and fails if one does.
import type { FightPanel, PanelContext } from "../../src/foundry/apps/panel-context";
import { renderSection } from "../../src/foundry/core/templates";

declare const rest: Omit<FightPanel, "status">;

export const panel: PanelContext = { ...rest, status: "Ann's turn" };
// @ts-expect-error A misspelt field of a window's context.
export const misspelt: PanelContext = { ...rest, statsu: "Ann's turn" };

renderSection({ template: "chat-card", data: { steps: [] } });
// @ts-expect-error A misspelt optional field of a card's context.
renderSection({ template: "chat-card", data: { stpes: [] } });
// @ts-expect-error A misspelt template.
renderSection({ template: "chat-crad", data: { steps: [] } });
// @ts-expect-error Another template's context.
renderSection({ template: "waiting-hits", data: { steps: [] } });
