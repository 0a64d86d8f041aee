import type { ActionOption } from "../../presentation/action-menu";
import type { Health, Notice } from "../../presentation/controls";
import type { Card } from "../../presentation/turn-card";
import type { Opened } from "../../screens/actions";
import type { Part } from "../../screens/parts";
import type { Use } from "../../systems/adapter";
import { templatePath } from "./module";

// What the templates of chat cards and of the plugins' sections are given. A window types its own context.

/** For the partial `bz-option`: an option, with its target's portrait, place and HP. */
export interface PortraitOption extends ActionOption {
  readonly image?: string;
  readonly color?: string;
  readonly status?: string;
  readonly where?: string;
  readonly chance?: string;
  readonly health?: Health;
}

/** With `targets`, which is JSON, the button uses the item at once. `variant` tells apart items of one name. */
export interface ItemRow extends Partial<ActionOption> {
  readonly key: string;
  readonly name: string;
  readonly variant: string | undefined;
  readonly image: string | undefined;
  readonly uses: readonly Use[];
  readonly open: boolean;
  readonly targets: string | undefined;
}

export interface Contexts {
  "chat-card": Partial<Card> & { turn?: { name: string; image: string | undefined; color: string; round: string } };
  "notice-card": Notice & { uuid: string | undefined };
  "partials/screen": { opened: Opened; sceneId: string | null; parts: Part[] };
  "gridless/panel": Record<"accept" | "tools", Section | undefined>;
  "waiting-hits": { hits: { key: string; text: string; working: string; ticked: boolean }[] };
  "systems/health": Health & { unit: string | undefined; editable: boolean };
  "systems/items": {
    unit: string;
    /** The name of the unit that may be struck as it leaves. */
    mover: string | undefined;
    acting: boolean;
    measured: boolean;
    searchable: boolean;
    groups: { title: string; open: boolean; rows: ItemRow[] }[];
  };
  "systems/item-options": {
    unit: string;
    key: string;
    name: string;
    options: (PortraitOption & { way: string | false })[];
    strikes: boolean | undefined;
  };
}

/** A template with the context that it takes. */
export type Section = { [Name in keyof Contexts]: { template: Name; data: Contexts[Name] } }[keyof Contexts];

export const renderSection = ({ template, data }: Section): Promise<string> =>
  foundry.applications.handlebars.renderTemplate(templatePath(template), { ...data });
