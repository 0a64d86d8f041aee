import { CONST } from "../../shared/constants";
import type { Activity } from "../../shared/protocol";
import { Color } from "../color";
import { session } from "../session";
import { ClientDocument } from "./document";
import type { Actor, Token } from "./instances";
import { world } from "./registry";

export class User extends ClientDocument {
  static override readonly documentName = "User";
  declare readonly role: number;
  readonly targets = new Set<Token>();

  get _activity(): Activity | undefined {
    return session().online[this.id];
  }

  get color(): Color {
    return Color.from(this._source.color);
  }

  get active(): boolean {
    return !!this._activity;
  }

  get viewedScene(): string | null {
    return this._activity?.scene ?? null;
  }

  get isGM(): boolean {
    return this.role >= CONST.USER_ROLES.ASSISTANT;
  }

  get isActiveGM(): boolean {
    return activeGM() === this;
  }

  get isSelf(): boolean {
    return this.id === session().userId;
  }

  get character(): Actor | null {
    return world.of("Actor").get(String(this._source.character)) ?? null;
  }
}

export function activeGM(): User | null {
  const candidates = world.of("User").filter((user) => user.isGM && user.active);
  return candidates.sort((a, b) => b.role - a.role || (a.id > b.id ? 1 : -1))[0] ?? null;
}

export const playersOwning = (document: ClientDocument): User[] =>
  world.of("User").filter((user) => !user.isGM && document.testUserPermission(user, "OWNER"));

export class Setting extends ClientDocument {
  static override readonly documentName = "Setting";
  declare readonly key: string;

  get value(): unknown {
    return JSON.parse(String(this._source.value));
  }
}
