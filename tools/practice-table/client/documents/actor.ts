import { asData, type Data } from "../../shared/data";
import { completeSource } from "../../shared/schema";
import { session } from "../session";
import { view } from "../view";
import type { Collection } from "./collection";
import { ClientDocument } from "./document";
import type { Combat, Token, TokenDocument } from "./instances";
import { construct, world } from "./registry";
import { playersOwning, type User } from "./user";

export const DEFEATED = "dead";

/** `statuses` are those that it implies. */
type Status = { id: string; name: string; img: string; statuses?: string[] };

/** A few of Foundry's statuses, with icons of our own. A game system may replace the list in `CONFIG`. */
export const STATUS_EFFECTS: Status[] = [
  { id: "sleep", name: "Asleep", img: "art/moon.svg" },
  { id: "stun", name: "Stunned", img: "art/spiral.svg" },
  { id: "restrain", name: "Restrained", img: "art/net.svg" },
  { id: "poison", name: "Poisoned", img: "art/drop.svg" },
];

export const statusEffects = (): Status[] => Object.values(Reflect.get(globalThis, "CONFIG").statusEffects);

/** What any wildcard in a prototype token's picture stands for. */
const WILDCARD_PICTURES = ["art/rogue.svg", "art/ranger.svg"];

export class Actor extends ClientDocument {
  static override readonly documentName = "Actor";
  /** Set only for the actor of an unlinked token. */
  declare readonly parent: TokenDocument | null;
  declare readonly img: string;
  declare readonly system: Data;
  declare readonly items: Collection<Item>;
  declare readonly effects: Collection<ActiveEffect>;
  #draws = 0;

  /** The compendium that holds it. */
  get pack(): string | null {
    return null;
  }

  get isToken(): boolean {
    return !!this.parent;
  }

  get token(): TokenDocument | null {
    return this.parent;
  }

  get statuses(): Set<string> {
    return new Set(this.effects.filter((effect) => !effect.disabled).flatMap((effect) => [...effect.statuses]));
  }

  get hasPlayerOwner(): boolean {
    return playersOwning(this).length > 0;
  }

  override getUserLevel(user: User): number {
    const ownership = asData(this._source.ownership);
    return Number(ownership[user.id] ?? ownership.default);
  }

  async toggleStatusEffect(status: string, { active }: { active?: boolean } = {}): Promise<unknown> {
    const ids = this.effects.filter(({ statuses: [own] }) => own === status).map((effect) => effect.id);
    if (ids.length) {
      if (!active) await this.deleteEmbeddedDocuments("ActiveEffect", ids);
      return !!active;
    }
    if (active === false) return undefined;
    const { name = status, img = null, statuses = [] } = statusEffects().find(({ id }) => id === status) ?? {};
    return (await this.createEmbeddedDocuments("ActiveEffect", [{ name, img, statuses: [status, ...statuses] }]))[0];
  }

  /** Only those on the canvas, so none where there is no canvas. */
  getActiveTokens(linked = false, asDocuments = false): (Token | TokenDocument)[] {
    const tokens = [...view.tokens.values()].filter(({ document }) =>
      this.parent ? document === this.parent : document.actorId === this.id && (document.actorLink || !linked),
    );
    return asDocuments ? tokens.map((token) => token.document) : tokens;
  }

  async getTokenDocument(data: Data = {}): Promise<ClientDocument> {
    const { randomImg, appendNumber, ...prototype } = asData(this._source.prototypeToken);
    const base = { name: this.name, texture: { src: this.img }, ...prototype };
    if (randomImg) base.texture = { src: WILDCARD_PICTURES[this.#draws++ % WILDCARD_PICTURES.length] ?? "" };
    // Only tokens that are saved already count, so a whole batch gets the same number.
    if (appendNumber) base.name += ` (${this.getActiveTokens().length + 1})`;
    return construct("Token", completeSource("Token", { ...base, actorId: this.id, ...data }), null);
  }

  override _prepare(): void {
    if (this.parent) return this.parent._prepare();
    for (const scene of world.of("Scene")) {
      for (const token of scene.tokens) if (token.actorId === this.id) token._prepare();
    }
  }
}

export class Item extends ClientDocument {
  static override readonly documentName = "Item";
  declare readonly system: Data;

  get actor(): ClientDocument | null {
    return this.parent;
  }
}

/** Knows only the expiry at a turn's start or end, and goes by whose turn the combat shows, or showed last. */
const effectRegistry = {
  async refresh(event: string, { combat }: { combat: Combat }): Promise<void> {
    const owner = event === "turnEnd" ? combat.combatants.get(combat.previous.combatantId) : combat.combatant;
    const isDue = ({ duration }: ActiveEffect): boolean => duration.expiry === event && !duration.expired;
    for (const effect of owner?.actor?.effects.filter(isDue) ?? []) await effect.update({ "duration.expired": true });
  },
};

export class ActiveEffect extends ClientDocument {
  static override readonly documentName = "ActiveEffect";
  declare readonly disabled: boolean;
  declare readonly duration: { expiry?: string; expired?: boolean };

  /** Version 14 only. */
  static get registry(): typeof effectRegistry | undefined {
    return session().generation >= 14 ? effectRegistry : undefined;
  }

  get statuses(): Set<string> {
    const { statuses } = this._source;
    return new Set(Array.isArray(statuses) ? statuses : []);
  }
}
