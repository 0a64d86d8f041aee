// A seeded game in the tests' stand-in for Roll20's sandbox, which runs the built script.
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { now } from "./timing";
import { loadDriver } from "./world";

export interface Thing {
  readonly id: string;
  get(name: string): string | number;
  set(changes: object): void;
}

export interface Button {
  readonly label: string;
  readonly command: string;
}

export interface Person {
  readonly id: string;
  readonly last: { readonly buttons: readonly Button[] };
  say(text: string): Person;
  select(...things: Thing[]): Person;
  button(label: string | RegExp): Button;
  click(button: Button | string | RegExp): Person;
  follow(...steps: (string | Record<string, string>)[]): Person;
}

interface Sandbox {
  readonly campaign: Thing;
  readonly gms: Set<string>;
  readonly calls: Readonly<Record<string, number>>;
  readonly records: { readonly head: string };
  readonly faults: readonly string[];
  rollDie(sides: number): number;
  serve(name: string, answer: () => unknown): unknown;
  add(type: string, properties: object, id?: string): Thing;
  change(thing: Thing, changes: object): void;
  restart(): void;
  wait(milliseconds: number): void;
}

/** The script's CPU milliseconds without the stand-in's, and the dear calls that it made. */
export interface Cost {
  readonly time: number;
  readonly calls: Readonly<Record<string, number>>;
}

export interface Game {
  readonly sandbox: Sandbox;
  readonly gm: Person;
  readonly tokens: readonly Thing[];
  /** A whole number from 0 up to, but not including, `count`. */
  draw(count: number): number;
  /** The token on top of the tracker, and who plays it. */
  turn(): { token: Thing; person: Person };
  costOf(work: () => unknown): Cost;
}

const { Sandbox } = await loadDriver<{ Sandbox: new (release: string) => Sandbox }>("tests/roll20/support/sandbox.mjs");
const { Person } = await loadDriver<{ Person: new (sandbox: Sandbox, player: Thing) => Person }>(
  "tests/roll20/support/person.mjs",
);

export const CELL = 70;
const PICTURE = "https://files.d20.io/images/1/abc/med.png";
const PLAYERS = ["Alice", "Bob", "Carol", "Dan", "Eve"];
const MONSTERS = ["Goblin", "Orc", "Wolf", "Cultist"];

/** In squares. */
export const edgeOf = (size: number): number => Math.max(10, Math.ceil(Math.sqrt(size * 3)));

function meterOf(sandbox: Sandbox): Game["costOf"] {
  const serve = sandbox.serve.bind(sandbox);
  let served = 0;
  sandbox.serve = (name, answer) => {
    const start = now();
    const result = serve(name, answer);
    served += now() - start;
    return result;
  };
  return (work) => {
    const [before, start] = [{ ...sandbox.calls }, now() - served];
    work();
    const time = (now() - served - start) / 1000;
    if (sandbox.faults.length > 0) throw new Error(sandbox.faults[0]);
    const calls = Object.entries(sandbox.calls).map(([name, count]) => [name, count - (before[name] ?? 0)]);
    return { time, calls: Object.fromEntries(calls) };
  };
}

/**
 * Two in five tokens are the characters of five players, and the rest are monsters that share a few names, some of them
 * secret. The sides are mingled in the middle of the page. Ids are as long as Roll20's.
 */
export function scatteredGame(size: number, seed: number): Game {
  const generator = xoroshiro128plus(seed);
  const draw = (count: number): number => uniformInt(generator, 0, count - 1);
  const sandbox = new Sandbox("jumpgate");
  sandbox.rollDie = (sides) => 1 + draw(sides);
  const edge = edgeOf(size);
  const page = sandbox.add("page", { name: "Field", width: edge, height: edge });
  sandbox.campaign.set({ playerpageid: page.id });
  const join = (name: string): Person =>
    new Person(sandbox, sandbox.add("player", { _displayname: name, _lastpage: page.id }));
  const [gm, players] = [join("Morgan"), PLAYERS.map(join)];
  sandbox.gms.add(gm.id);

  const taken = new Set<string>();
  function freeSpot(isAlly: boolean): { left: number; top: number } {
    const column = draw(Math.ceil(edge * 0.6));
    const square = [isAlly ? column : edge - 1 - column, draw(edge)] as const;
    if (taken.has(String(square))) return freeSpot(isAlly);
    taken.add(String(square));
    return { left: (square[0] + 0.5) * CELL, top: (square[1] + 0.5) * CELL };
  }

  const seats = Array.from({ length: size }, (_, index) => {
    const player = index % 5 < 2 ? players[draw(players.length)] : undefined;
    const name = player ? `Hero ${index}` : MONSTERS[draw(MONSTERS.length)];
    const represents = sandbox.add("character", { name, controlledby: player?.id ?? "" }).id;
    const hp = 5 + draw(30);
    const link = player && sandbox.add("attribute", { _characterid: represents, name: "hp", current: hp }).id;
    const bar = { bar1_value: hp, bar1_max: hp, bar1_link: link ?? "" };
    const look = { imgsrc: PICTURE, width: CELL, height: CELL, showname: true, showplayers_name: draw(8) > 0 };
    const facts = { name, represents, ...bar, statusmarkers: draw(10) ? "" : "skull" };
    const properties = { _pageid: page.id, layer: "objects", ...freeSpot(!!player), ...look, ...facts };
    return { token: sandbox.add("graphic", properties, `-O${String(index).padStart(18, "x")}`), person: player ?? gm };
  });

  function turn(): { token: Thing; person: Person } {
    const [top]: { id: string }[] = JSON.parse(String(sandbox.campaign.get("turnorder")));
    const seat = seats.find(({ token }) => token.id === top?.id);
    if (!seat) throw new Error("No token is on top of the tracker.");
    return seat;
  }

  return { sandbox, gm, tokens: seats.map(({ token }) => token), draw, turn, costOf: meterOf(sandbox) };
}
