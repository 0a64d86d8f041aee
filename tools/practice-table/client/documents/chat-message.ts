import type { Data } from "../../shared/data";
import type { Token } from "../canvas/token";
import { Roll } from "../roll";
import { session } from "../session";
import { settings } from "../settings";
import { view } from "../view";
import type { Actor } from "./actor";
import type { Options } from "./database";
import { ClientDocument } from "./document";
import { currentUser, world } from "./registry";
import type { Scene } from "./scene";
import type { TokenDocument } from "./token";
import type { User } from "./user";

interface Speaking {
  scene?: Scene;
  actor?: Actor;
  token?: TokenDocument | Token;
  alias?: string;
}

export const modeSetting = (): string => (session().generation >= 14 ? "messageMode" : "rollMode");
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export class ChatMessage extends ClientDocument {
  static override readonly documentName = "ChatMessage";
  declare readonly content: string;
  declare readonly flavor: string;
  declare readonly speaker: { alias?: string };
  declare readonly whisper: string[];
  declare readonly blind: boolean;

  static getSpeaker({ scene, actor, token, alias }: Speaking = {}): Data {
    const given = token && "document" in token ? token.document : token;
    // With nobody named, Foundry speaks as whichever token this client has selected.
    const speaker = given ?? (actor ? actor.token : [...view.tokens.values()].find((one) => one.controlled)?.document);
    return {
      scene: (speaker?.parent ?? scene ?? view.scene)?.id ?? null,
      token: speaker?.id ?? null,
      actor: speaker?.actorId ?? actor?.id ?? null,
      alias: alias ?? (speaker ?? actor ?? currentUser()).name,
    };
  }

  static getWhisperRecipients(name: string): User[] {
    const wanted = name.toLowerCase();
    const group = (user: User): string[] => (user.isGM ? ["gm", "dm"] : ["players"]);
    return world.of("User").filter((user) => [...group(user), user.name.toLowerCase()].includes(wanted));
  }

  get author(): User | null {
    return world.of("User").get(String(this._source.author)) ?? null;
  }

  get alias(): string {
    return this.speaker.alias || (this.author?.name ?? "");
  }

  get rolls(): Roll[] {
    return listOf(this._source.rolls).map((json) => Roll.fromJSON(String(json)));
  }

  get isRoll(): boolean {
    return listOf(this._source.rolls).length > 0;
  }

  get isAuthor(): boolean {
    return this._source.author === session().userId;
  }

  /** Everyone sees that a whispered roll was made, though not what it says. */
  get visible(): boolean {
    return this.isRoll || this.isContentVisible;
  }

  get isContentVisible(): boolean {
    return !this.whisper.length || this.whisper.includes(session().userId) || (this.isAuthor && !this.blind);
  }

  override getUserLevel(user: User): number {
    return user === this.author ? 3 : 0;
  }

  override _preCreate(options: Options): void {
    const source = this._source;
    const idOf = (user: unknown): unknown => (user instanceof ClientDocument ? user.id : user);
    source.author = idOf(source.author) ?? session().userId;
    source.timestamp = Date.now();
    source.whisper = listOf(source.whisper).map(idOf);
    source.rolls = listOf(source.rolls).map((roll) => {
      if (roll instanceof Roll && roll.total === undefined) throw new Error("A message's rolls must be evaluated.");
      return typeof roll === "string" ? roll : JSON.stringify(roll);
    });
    const asked = options[modeSetting()];
    const mode = asked ?? (this.isRoll && !this.whisper.length ? settings.get("core", modeSetting()) : undefined);
    if (typeof mode !== "string") return;
    source.blind = mode.startsWith("blind");
    if (mode.startsWith("public")) source.whisper = [];
    else if (mode.startsWith("self")) source.whisper = [session().userId];
    else if (!this.whisper.length) source.whisper = ChatMessage.getWhisperRecipients("GM").map(idOf);
  }
}
