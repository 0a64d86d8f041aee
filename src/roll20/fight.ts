import * as v from "valibot";
import { hasLedger, KnownUnits, openLedger, type Ledger } from "../authority/ledger";
import { readOr, readRecord, type Records } from "../authority/records";
import type { Battle } from "../engine/battle";
import { memoize } from "../engine/memoize";
import { refuse, type Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import type { FightOnScene } from "../presentation/gridless/following";
import type { Perspective } from "../presentation/perspective";
import { pageContextOf, pageRecords, type PageContext } from "./pages";
import type { Cast } from "./sheets/characters";
import { recordsOn } from "./store";

export const BARS = [1, 2, 3] as const;
const barSchema = v.picklist(BARS);

/** Buttons carry the fight's `number`, so that one left in the chat does nothing to a later fight. */
const headingSchema = v.object({ number: wholeNumber(1), page: v.string(), bar: barSchema });

/** For when the battle itself is not needed, since opening a large one is slow. */
export const headingIn = (records: Records): v.InferOutput<typeof headingSchema> =>
  readOr(headingSchema, records, "fight", { number: 0, page: "", bar: 1 as const });

/** The running battle as of this moment. Roll20 has one turn tracker, so there is one at most. A unit's id is its token's. */
export interface Fight extends PageContext, Cast {
  readonly number: number;
  /** The token bar that holds HP. */
  readonly bar: Roll20.Bar;
  readonly ledger: Ledger;
}

/** A fight as one person sees it. */
export interface FightView<B extends Battle = Battle> {
  readonly fight: Fight;
  readonly view: Perspective<B>;
}

export const chosenBar = (): Roll20.Bar => readOr(barSchema, recordsOn("game"), "bar", 1);

const knownUnits = new KnownUnits();
/** One click opens the fight many times. A write replaces the records, and never changes them in place. */
const ledgerIn = memoize((records: Records) => openLedger(records, knownUnits));

export function openFight(): Result<{ fight: Fight }> {
  const records = recordsOn("battle");
  if (!hasLedger(records)) return refuse({ code: "noBattle" });
  const opened = ledgerIn(records);
  if (!opened.ok) return opened;
  const heading = readRecord(headingSchema, records, "fight");
  if (!heading.ok) return heading;
  const found = pageContextOf(heading.value.page);
  if (!found.ok) return found;
  const { ledger } = opened;
  const { page, setup } = found.context;
  const { battle } = ledger;
  return {
    ok: true,
    fight: { ...heading.value, page, setup: { ...setup, rules: battle.rules }, ledger, battle, characters: new Map() },
  };
}

export function currentFight(): Fight | undefined {
  const opened = openFight();
  return opened.ok ? opened.fight : undefined;
}

export function fightOn(pageId: string): Fight | undefined {
  const fight = currentFight();
  return fight?.page.id === pageId ? fight : undefined;
}

export const fightOnPage = (fight: Fight): FightOnScene => ({
  id: String(fight.number),
  ledger: fight.ledger,
  records: pageRecords(fight),
});
