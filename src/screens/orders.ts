import * as v from "valibot";
import { systemKeepsHp } from "../authority/health";
import { isBudgeted } from "../authority/order-routines";
import type { TargetedKind } from "../engine/attacks";
import { findUnit, idsOf, isActive, isSeating, takesTurns, type Battle, type Unit } from "../engine/battle";
import { paysOnceForAttacks } from "../engine/budget";
import { memoizeBy } from "../engine/memoize";
import { MAX_ORDERED_ATTACKS, npcOrderSchema, STANCES, type NpcOrder } from "../engine/npc-orders";
import { refuse, type Result } from "../engine/result";
import { idsSchema, textSchema, type Fields } from "../engine/schemas";
import { turnOrderOf } from "../engine/turn-orders";
import { turnKey } from "../engine/turns";
import { TARGETED_KINDS } from "../engine/vocabulary";
import { readSquares } from "../presentation/ground/words";
import { nameOf, visibleUnits, type Perspective } from "../presentation/perspective";
import { presenterOf } from "../presentation/presenters";
import { sideColor } from "../presentation/sides";
import { wordProblem } from "../presentation/wording";
import type { Command, CommandOf } from "../rules";
import { close, send, type FightOnTable } from "./actions";
import { drawPreview, intentionsDrawn, previewOf, previewSummary, wordIntention, type Preview } from "./order-preview";
import { button, choice, numberField, picks, row, textField, tick, words, type Part } from "./parts";
import { defineScreen } from "./screen";

/** An order as the GM fills it in. With no `kind`, each unit uses what it has. */
interface OrderDraft extends Partial<Omit<NpcOrder, "units" | "kinds">> {
  readonly units: readonly string[];
  readonly kind?: TargetedKind | undefined;
}

const unitsToOrder = (view: Perspective): Unit[] =>
  visibleUnits(view).filter((unit) => takesTurns(unit) && isActive(unit));

/** The NPCs that have not yet chosen a position or finished their turn. Under side turns, only the next side's. */
function npcsStillToAct(view: Perspective): Unit[] {
  const { battle } = view;
  const npcs = unitsToOrder(view).filter(({ id }) => view.isNpc(id));
  if (isSeating(battle)) return npcs.filter(({ at }) => at === null);
  const order = turnOrderOf(battle);
  const waiting = new Set(order.yetToAct(battle));
  const due = npcs.filter((unit) => unit.acting || waiting.has(unit));
  const { side } = due.find(({ acting }) => acting) ?? due[0] ?? {};
  return order.sharesTurns ? due.filter((unit) => unit.side === side) : due;
}

/** An order's default units. A standing order includes those that have acted, or the next round would stall. */
function npcsToOrder(view: Perspective, isStanding: boolean): Unit[] {
  const due = npcsStillToAct(view);
  if (!isStanding) return due;
  const side = turnOrderOf(view.battle).sharesTurns && !isSeating(view.battle) ? due[0]?.side : undefined;
  return unitsToOrder(view).filter((unit) => view.isNpc(unit.id) && unit.side === (side ?? unit.side));
}

function targetsFor(view: Perspective, ids: readonly string[]): Unit[] {
  const sides = new Set(ids.map((id) => findUnit(view.battle, id)?.side));
  const isTarget = (other: Unit): boolean => !!other.object || sides.size > (sides.has(other.side) ? 1 : 0);
  return visibleUnits(view).filter((other) => isActive(other) && !other.hidden && isTarget(other));
}

const hasFreeAttacks = (battle: Battle): boolean => isBudgeted(battle) && paysOnceForAttacks(battle.options);

const ordersCommand = ({ units, kind, ...order }: OrderDraft): CommandOf<"giveOrders"> => ({
  type: "giveOrders",
  orders: [{ ...order, units: [...units], ...(kind && { kinds: [kind] }) }],
});

const MAX_INTENTIONS_LISTED = 8;

const draft = {
  ...v.pick(npcOrderSchema, ["stance", "target", "attacks", "focus", "standing"]).entries,
  /** Left out, it is the usual choice of NPCs, whoever those are by now. */
  units: v.optional(idsSchema),
  /** A place's id, or a square as it was typed. */
  place: v.optional(textSchema, ""),
  kind: v.optional(v.picklist(TARGETED_KINDS)),
};

/** The form and the board both ask at every redraw, and a large side takes a while to rehearse. */
const rehearsed = memoizeBy(
  ([{ id, ledger }, command]: [FightOnTable, CommandOf<"giveOrders">]) =>
    JSON.stringify([id, ledger.head.logged, command]),
  ([{ view }, command]) => previewOf(view, command),
);

function planOf(
  fight: FightOnTable,
  { place, ...order }: Fields<typeof draft>,
  units: string[],
): Result<Preview & { command: Command }> {
  if (units.length === 0) return refuse({ code: "nobodyToOrder" });
  const squares = place.trim() && !systemKeepsHp(fight.view.battle) ? readSquares(place) : undefined;
  if (squares && !squares.ok) return squares;
  const command = ordersCommand({ ...order, units, at: squares ? squares.squares[0] : place.trim() || undefined });
  const preview = rehearsed([fight, command]);
  return preview.ok ? { ...preview, command } : preview;
}

/** The GM's form for an order, with its preview on the board. */
export const ordersScreen = defineScreen(
  {
    name: "orders",
    scope: "fight",
    draft,
    remembers: ["stance", "kind", "attacks", "focus"],
    window: { icon: "bullhorn" },
  },
  ({ t, scene, fight }, order, { redraft, bind }) => {
    const { view, boardFrame } = fight;
    const { battle } = view;
    const presenter = presenterOf(battle);
    const [all, ticked] = [unitsToOrder(view), order.units && new Set(order.units)];
    const units = idsOf(ticked ? all.filter(({ id }) => ticked.has(id)) : npcsToOrder(view, order.standing));
    const plan = planOf(fight, order, units);
    const any = t("orders.anyTarget");
    const targets = targetsFor(view, units).map(({ id }) => ({ value: id, label: nameOf(view, id) }));
    // A line has one name on either side.
    const places = [...new Set(presenter.terrain?.places(view).map(({ at }) => at))].map((at) => ({
      value: at,
      label: presenter.placeName(view, at),
    }));
    const stances = STANCES.map((value) => ({ value, label: t(`orders.stance.${value}`) }));
    const kinds = [undefined, ...TARGETED_KINDS].map((value) => ({
      value,
      label: t(value ? `deed.${value}` : "orders.ownWeapons"),
    }));
    const choices = all.map(({ id, side }) => ({ value: id, label: nameOf(view, id), color: sideColor(view, side) }));
    const pick = (key: "allNpcs" | "stillToAct" | "selected" | "none", units?: string[]): Part =>
      button({ key, label: t(`orders.${key}`), onPress: () => redraft({ units }) });

    const parts = [
      choice({ ...bind("stance"), label: t("orders.stance.title"), look: "row", options: stances }),
      choice({
        ...bind("target"),
        label: t("orders.target"),
        look: "units",
        options: [{ value: undefined, label: any }, ...targets],
      }),
      places.length > 0
        ? choice({ ...bind("place"), label: t("orders.place"), options: [{ value: "", label: any }, ...places] })
        : textField({ ...bind("place"), label: t("orders.place"), placeholder: "C4" }),
      systemKeepsHp(battle) && choice({ ...bind("kind"), label: t("orders.kind"), options: kinds }),
      hasFreeAttacks(battle) &&
        numberField({
          ...bind("attacks"),
          label: t("orders.attacks"),
          placeholder: t("orders.ownAttacks"),
          min: 1,
          max: MAX_ORDERED_ATTACKS,
        }),
      systemKeepsHp(battle) && tick({ ...bind("focus"), value: !!order.focus, label: t("orders.focus") }),
      tick({ ...bind("standing"), label: t("orders.standing") }),
      row(pick(order.standing ? "allNpcs" : "stillToAct"), pick("selected", [...scene.selected]), pick("none", [])),
      picks({ ...bind("units"), value: units, label: t("orders.units", { count: units.length }), options: choices }),
    ];
    const drawn = plan.ok ? intentionsDrawn(plan, fight.mostMarks) : [];
    const foot = [
      words(plan.ok ? previewSummary(view, plan) : wordProblem(view, plan.error), "status"),
      plan.ok && plan.isPartial && words(t("orders.previewsFirst", { count: plan.intentions.length }), "note"),
      plan.ok &&
        drawn.length < plan.intentions.length &&
        words(t("orders.drawsFirst", { count: drawn.length }), "note"),
      plan.ok &&
        plan.intentions.slice(0, MAX_INTENTIONS_LISTED).map((each) => words(wordIntention(view, each), "detail")),
      button({
        key: "carryOut",
        label: t("orders.carryOut"),
        icon: "play",
        look: "primary",
        disabled: !plan.ok,
        stamp: turnKey(battle),
        // The panel beneath says why, if it is refused.
        onPress: () => plan.ok && [close, send(plan.command)],
      }),
    ];
    return {
      parts,
      foot,
      marks: (tokens) => (plan.ok ? drawPreview({ ...plan, intentions: drawn }, boardFrame, tokens) : []),
    };
  },
);
