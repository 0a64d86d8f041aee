// The part of Roll20's Mod sandbox that the script uses. Anything else fails to compile.

declare namespace Roll20 {
  /** Numbers that a person or another script has set may arrive as text. */
  type Amount = number | string;
  type Bar = 1 | 2 | 3;

  interface Placed {
    _pageid: string;
    layer: string;
    rotation: Amount;
  }

  interface Boxed extends Placed {
    /** With `top`, the centre. */
    left: Amount;
    top: Amount;
    width: Amount;
    height: Amount;
  }

  interface Stroked {
    fill: string;
    stroke: string;
    stroke_width: number;
  }

  interface Properties {
    campaign: {
      turnorder: string;
      initiativepage: string | boolean;
      playerpageid: string | false;
      release?: string;
      token_markers: string;
    };
    player: { _displayname: string; _online: boolean; _lastpage: string };
    character: { name: string; controlledby: string };
    macro: { name: string; action: string; istokenaction: boolean; visibleto: string };
    attribute: { _characterid: string; name: string; current: Amount };
    ability: { _characterid: string; name: Amount; action: string; istokenaction: boolean };
    page: {
      name: string;
      width: Amount;
      height: Amount;
      snapping_increment: Amount;
      grid_type: string;
      _zorder: string;
    };
    graphic: Boxed &
      Record<`bar${Bar}_${"value" | "max"}`, Amount> &
      Record<`showplayers_bar${Bar}` | "showname" | "showplayers_name", boolean> &
      Record<`bar${Bar}_link` | "represents" | "controlledby" | "statusmarkers" | "lastmove", string> & {
        name: Amount;
        imgsrc: string;
      };
    text: Boxed & { text: string; font_size: number; font_family: string; color: string };
    path: Boxed & Stroked & { _path: string; scaleX: Amount; scaleY: Amount };
    handout: { name: string; inplayerjournals: string; notes: string };
    pathv2: Placed & Stroked & { x: Amount; y: Amount; shape: string; points: string };
  }

  type Kind = keyof Properties;

  interface Thing<K extends Kind> {
    readonly id: string;
    get<Name extends keyof Properties[K]>(name: Name): Properties[K][Name];
    /** A handout's notes can be read only in this way. They are HTML, or may be null if there are none. */
    get(name: "notes", callback: (notes: unknown) => void): void;
    set(changes: Partial<Properties[K]>): void;
    remove(): void;
  }

  type Graphic = Thing<"graphic">;
  type Page = Thing<"page">;
  type Player = Thing<"player">;

  interface Message {
    readonly type: string;
    readonly content: string;
    readonly playerid: string;
    readonly rolltemplate?: string;
    /** Not every roll from a sheet has it. */
    readonly rolledByCharacterId?: string;
    readonly selected?: readonly { readonly _id: string }[];
  }
}

declare const state: Record<string, unknown>;

declare function on(event: "chat:message", handler: (message: Roll20.Message) => void): void;
declare function on(
  event: "change:graphic",
  handler: (token: Roll20.Graphic, before: Roll20.Properties["graphic"]) => void,
): void;
declare function on(event: "destroy:graphic", handler: (token: Roll20.Graphic) => void): void;
declare function on(event: "change:player:_online", handler: (player: Roll20.Player) => void): void;
declare function on(event: "change:page", handler: (page: Roll20.Page) => void): void;
declare function on(
  event: "change:campaign:turnorder",
  handler: (campaign: Roll20.Thing<"campaign">, before: Roll20.Properties["campaign"]) => void,
): void;
declare function on(event: "ready", handler: () => void): void;

declare function Campaign(): Roll20.Thing<"campaign">;
declare function getObj<K extends Roll20.Kind>(kind: K, id: string): Roll20.Thing<K> | undefined;
declare function findObjs<K extends Roll20.Kind>(
  match: { _type: K } & Partial<Roll20.Properties[K]>,
): Roll20.Thing<K>[];
declare function toFront(thing: { readonly id: string }): void;
declare function createObj(kind: "handout", properties: { name: string }): Roll20.Thing<"handout"> | undefined;
declare function createObj<K extends "path" | "pathv2" | "text" | "graphic">(
  kind: K,
  properties: Partial<Roll20.Properties[K]> & { pageid: string; path?: string },
): Roll20.Thing<K> | undefined;
declare function createObj(kind: "macro", properties: Roll20.Properties["macro"] & { playerid: string }): unknown;
declare function playerIsGM(playerId: string): boolean;
declare function randomInteger(sides: number): number;
declare function sendChat(speaker: string, text: string, callback?: null, options?: { noarchive: boolean }): void;
declare function log(message: string): void;
declare function setTimeout(callback: () => void, milliseconds: number): unknown;
declare function clearTimeout(timer: unknown): void;
