import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { assigning } from "../../src/screens/ground/declarations";
import { eventScreen } from "../../src/screens/ground/event";
import { defineRosterScreen } from "../../src/screens/ground/roster";
import { requestScreen, rulingScreen } from "../../src/screens/ground/special";
import { groundPanelScreen, groundSheetScreen, termsScreen } from "../../src/screens/ground/tools";
import { GM, player, Table } from "./table.mjs";

const alice = player("alice", "Kestrel");
const TITAN = { name: "Titan", class: "vehicle", move: 1, hp: 12, range: [0, 3] };
const UNITS = [
  { id: "Kestrel", side: "allies", masteries: { combat: 3, medicine: 4 }, player: "alice", approved: false },
  { id: "Ram", side: "enemies", type: "tank", masteries: { piloting: 2 } },
  { id: "Bastion", side: "enemies", type: "heavyTank", masteries: { engineering: 3 } },
  { id: "Guest", side: "allies", type: "tank", player: "Cy", consent: true },
];

function declaring() {
  const table = new Table({ rules: "ground" });
  table.users = [
    { id: "alice", name: "Alice", character: "Kestrel" },
    { id: "bob", name: "Bob" },
  ];
  table.players = { Kestrel: table.users[0] };
  table.tokens = new Map(UNITS.map(({ id }, index) => [id, { x: index * 300, y: 0, width: 100, height: 100 }]));
  return table.begin(UNITS.map((unit, index) => ({ name: unit.id, type: "infantry", initiative: 9 - index, ...unit })));
}

const unitOf = (table, name) => table.battle.units.find(({ id }) => id === name);
const send = (table, command, viewer) => expect(table.keeper.send(command, viewer ?? GM).error).toBeUndefined();

/** Presses buttons, and fills in the fields of each object. */
function play(screen, ...steps) {
  for (const step of steps) {
    const presses = step.constructor === Object ? Object.entries(step) : [[step]];
    for (const [label, value] of presses) expect(screen.press(label, value), String(label)).toBeUndefined();
  }
  return screen;
}

const panel = (table, viewer, ...steps) => play(table.open(groundPanelScreen(), viewer), ...steps);

function startRoundOne(table) {
  send(table, { type: "approve" });
  panel(table, GM, /^Accept tokens/);
  expect(table.battle.round).toBe(1);
  return table;
}

describe("the GM's declarations", () => {
  const SAVE = "Set the ticked units";

  test("two tanks whose side alone is set keep their types and masteries", () => {
    const table = declaring();
    panel(table, GM, "Units", { Units: "Ram" }, { Units: "Bastion", Side: "Pirates" }, SAVE);
    expect(table.sent).toEqual(["Ram", "Bastion"].map((unit) => ({ type: "setSide", unit, side: "Pirates" })));
  });

  test("the fields show what the ticked units share, and one mastery is set without the others", () => {
    const table = Object.assign(declaring(), { selected: ["Ram", "a tree"] });
    const form = panel(table, GM, "Units");
    const shown = () => ["Type", "Piloting", "Combat"].map((label) => form.control(label).value);
    expect(shown()).toEqual(["tank", 2, 0]);
    play(form, { Units: "Bastion" });
    expect(shown()).toEqual(["", undefined, 0]);
    play(form, { Engineering: 1, HP: 5 }, { Engineering: undefined, HP: undefined, Piloting: 5 }, SAVE);
    expect(unitOf(table, "Ram")).toMatchObject({ type: "tank", hp: 3, masteries: [["piloting", 5]] });
    expect(unitOf(table, "Bastion").type).toBe("heavyTank");
    expect(Object.fromEntries(unitOf(table, "Bastion").masteries)).toEqual({ engineering: 3, piloting: 5 });
  });

  test("with no unit ticked it says so, and stays open", () => {
    const form = panel(declaring(), GM, "Units");
    expect([form.press(SAVE), form.isOpen]).toEqual([expect.stringContaining("No unit is ticked"), true]);
  });

  test("a declaration that arrives while the GM edits HP is kept, and still waits for approval", () => {
    const table = declaring();
    const form = panel(table, GM, "Change Kestrel");
    panel(table, alice, "Declare Kestrel", { Type: "Walker", Piloting: 4 }, "Send to the GM");
    expect(form.text).toContain("Kestrel has been declared anew: Walker");
    play(form, { HP: 7 }, SAVE);
    expect(unitOf(table, "Kestrel")).toMatchObject({ type: "walker", hp: 7, approved: false });
    expect(Object.fromEntries(unitOf(table, "Kestrel").masteries)).toEqual({ combat: 3, medicine: 4, piloting: 4 });
    panel(table, GM, "Units", { Units: "Kestrel", HP: 6 }, SAVE);
    expect(unitOf(table, "Kestrel")).toMatchObject({ hp: 6, approved: true });
  });

  test("a guest who is matched to a user keeps their consent, and another player starts without", () => {
    const table = declaring();
    const give = (Player) => (panel(table, GM, "Units", { Units: "Guest", Player }, SAVE), unitOf(table, "Guest"));
    expect(give("Bob")).toMatchObject({ player: "bob", consent: true });
    expect(give("Alice")).toMatchObject({ player: "alice", consent: false });
    expect(give("Nobody: an NPC").player).toBeNull();
  });

  test("a player is refused the GM's forms, and another's declaration", () => {
    const table = declaring();
    for (const opened of [assigning([]), eventScreen(), rulingScreen({ unit: "Kestrel" })])
      expect(table.open(opened, alice).shown.error.code).toBe("gmOnly");
    for (const screen of ["declare", "request", "groundSheet"])
      expect(table.open({ screen, draft: { unit: "Ram" } }, alice).shown).toBeUndefined();
  });
});

describe("a player's declaration", () => {
  const SEND = "Send to the GM";

  test("does not take back the GM's change, and consent alone is never too late", () => {
    const table = declaring();
    const first = panel(table, alice, "Declare Kestrel");
    send(table, { type: "assign", units: ["Kestrel"], hp: 9 });
    play(first, { Type: "Tank" }, SEND);
    expect(unitOf(table, "Kestrel")).toMatchObject({ type: "tank", hp: 9, approved: false });

    const late = panel(table, alice, "Declare Kestrel");
    startRoundOne(table);
    expect(late.text).toContain("Declarations locked");
    play(late, { "I consent to fight other players": true }, SEND);
    expect(table.sent.at(-1)).toEqual({ type: "setConsent", unit: "Kestrel", consent: true });
  });

  test("previews its figures, and has a bike's boxes only for a bike", () => {
    const table = declaring();
    const form = panel(table, alice, "Declare Kestrel", { Combat: 5 });
    expect(form.text).toContain("+3, Combat 5");
    expect(form.control(/^Lone rider/)).toBeUndefined();
    play(form, { Type: "Speeder Bike", "Lone rider (1 HP)": true, "Counts as infantry": true }, SEND);
    expect(unitOf(table, "Kestrel")).toMatchObject({ hp: 1, countsAs: "infantry" });
  });

  test("takes other masteries, added or only typed, and one of them may count as Combat", () => {
    const table = declaring();
    const form = panel(table, alice, "Declare Kestrel", { "Other mastery": " Lightsaber ", Ranks: 6 }, "Add");
    play(form, { "Other mastery": "constructor", "Counts as Combat": "Lightsaber", Medicine: undefined }, SEND);
    const { masteries, combatMastery } = unitOf(table, "Kestrel");
    expect(masteries).toEqual(Object.entries({ combat: 3, lightsaber: 6, constructor: 1 }));
    expect(combatMastery).toBe("lightsaber");
  });

  test("offers a custom type only once it is public, or in sight", () => {
    const table = declaring();
    for (const name of ["Titan", "Gunship"])
      send(table, { type: "defineType", id: name, definition: { ...TITAN, name } });
    const form = panel(table, alice, "Declare Kestrel");
    send(table, { type: "setHidden", units: ["Ram"], hidden: true });
    send(table, { type: "assign", units: ["Ram"], unitType: "Gunship" });
    expect(form.text).toContain("Heavy Tank");
    expect(form.text).not.toMatch(/Titan|Gunship/);
    panel(table, GM, "Event", /^Titan:/, { "Players can see this type and declare it": true }, "Save");
    expect(table.sent).toEqual([{ type: "setTypePublic", id: "Titan", public: true }]);
    send(table, { type: "setHidden", units: ["Ram"], hidden: false });
    expect(form.text).toMatch(/Gunship\nTitan|Titan\nGunship/);
  });
});

describe("a unit's sheet", () => {
  test("lets the GM give consent for a player who has no user, and for nobody else", () => {
    const table = startRoundOne(declaring());
    for (const unit of ["Kestrel", "Ram"])
      expect(table.open(groundSheetScreen({ unit })).text).not.toContain("consents");
    play(table.open(groundSheetScreen({ unit: "Guest" })), /^Its player consents/);
    expect(unitOf(table, "Guest")).toMatchObject({ player: "Cy", consent: false });
  });

  test("saves each of the GM's fields by itself, and shows a player none", () => {
    const table = startRoundOne(declaring());
    send(table, { type: "setNote", units: ["Ram"], public: true });
    const fields = { "GM's note": "Out of fuel", "Lasting consequence": "Scrapped", "Place it on": "c4" };
    play(table.open(groundSheetScreen({ unit: "Ram" })), fields);
    expect(unitOf(table, "Ram")).toMatchObject({
      note: "Out of fuel",
      noteIsPublic: true,
      lasting: "Scrapped",
      at: [2, 3],
    });
    expect(table.open(groundSheetScreen({ unit: "Kestrel" }), alice).text).not.toContain("GM's note");
  });
});

describe("the event", () => {
  const SQUARES = "Squares (such as C4 D5-E8)";

  test("between events, blocked squares and objectives can be taken back", () => {
    const table = new Table({ rules: "ground" });
    const form = play(table.open(eventScreen()), { Objective: "Hold the pass", Goal: 2 }, "Add");
    const before = table.layout;
    expect([before.objectives, form.control("Objective").value]).toEqual([[{ name: "Hold the pass", goal: 2 }], ""]);
    play(form, { [SQUARES]: "A1-B1" }, "Block", "Remove Hold the pass");
    expect(table.layout).not.toEqual(before);
    play(form, "Undo deleting Hold the pass", "Undo blocking A1, B1");
    expect(table.layout).toEqual(before);
    play(form, "Redo blocking A1, B1");
    expect(table.layout.blocked).toContainEqual([1, 0]);
  });

  test("in a fight its changes are commands", () => {
    const table = declaring();
    panel(table, GM, "Event", { [SQUARES]: "b2" }, "Cover", { "At 0 HP on foot": "Retreat" });
    expect([table.battle.board.cover, table.battle.options.consequence]).toEqual([[[1, 1]], "retreat"]);
  });

  test("only the edited figures of a type change", () => {
    const table = declaring();
    send(table, { type: "defineType", id: "titan", definition: TITAN });
    const form = panel(table, GM, "Event", /^Titan:/, { "Greatest range": 5 });
    const changed = { ...TITAN, hp: 20, range: [1, 2], traits: ["carrier"] };
    send(table, { type: "defineType", id: "titan", definition: changed });
    play(form, "Save");
    expect(table.battle.unitTypes).toMatchObject([{ ...changed, range: [1, 5] }]);
  });

  test("a new type needs a name and a sound range, and never takes the place of another", () => {
    const table = declaring();
    const form = panel(table, GM, "Event", "New custom type", { "Least range": 3 });
    expect(form.press("Save")).toBe("Give it a name.");
    expect(play(form, { Name: "tank" }).press("Save")).toContain("Swap them");
    play(form, { "Greatest range": undefined }, "Save");
    expect(table.battle.unitTypes).toMatchObject([{ id: "tank 2", name: "tank", range: [3, 200_000] }]);
  });

  test("a variant can be restored", () => {
    const table = declaring();
    panel(table, GM, "Event", /^Tank:/, { HP: 9 }, "Save");
    expect(unitOf(table, "Ram").hp).toBe(9);
    panel(table, GM, "Event", /^Tank:.*9 HP.*this event/, "Restore the usual figures");
    expect(unitOf(table, "Ram").hp).toBe(3);
  });
});

test("the GM sees the chance before ruling on a request, and the form goes when the request does", () => {
  const table = startRoundOne(declaring());
  const request = table.open(requestScreen({ unit: "Kestrel" }), alice);
  expect(request.control("Ask the GM").disabled).toBe(true);
  play(request, { "What do you try?": "Pop smoke" }, "Ask the GM");
  const form = play(table.open(termsScreen({ unit: "Kestrel", name: "Kestrel" })), "Set the terms for Kestrel");
  play(form, { Mastery: "Medicine 4", Effect: "Raise or lower a figure", Figure: "Defense" });
  expect(form.text).toMatch(/Pop smoke.*No unit is ticked/s);
  expect(form.control("HP restored")).toBeUndefined();
  expect(play(form, { "Targets, nearest first": "Guest" }).text).toContain("75%: d20 +4 against DC 10");
  play(form, "Roll");
  const effect = { type: "buff", targets: ["Guest"], stat: "defense", amount: 1, rounds: 1 };
  expect(table.sent.at(-1)).toMatchObject({ type: "special", dc: 10, mastery: "medicine", effect });
  expect(form.shown).toBeUndefined();
});

describe("a roster", () => {
  const PASTE = "Paste the sign-up sheet";

  function pasted(text) {
    const made = [];
    const create = (_scene, _battle, units) => void made.push(...units);
    const opened = defineRosterScreen({ ownersOf: () => [], tokenNames: () => ["Ram"], create })();
    return { made, form: play(declaring().open(opened), { [PASTE]: text }) };
  }
  const chosenIn = (form, kind) =>
    form.parts
      .filter(({ key }) => key?.startsWith(kind))
      .map(({ options, value }) => options.find((option) => option.value === value).label);

  test("says how each column was read, marks a mastery without a bonus, and follows the GM's choice", () => {
    const { form, made } = pasted("Timestamp,Character name,Unit type,Combat (ranks),Driving\n1/2/2026,Ram,Tank,1,4");
    expect(chosenIn(form, "column")).toEqual([
      "Passed over",
      "Name",
      "Unit type",
      "Ranks in Combat",
      "Ranks in Driving",
    ]);
    expect(form.text).toMatch(/already on the scene.*Combat 1 \(no bonus\), Driving 4 \(no bonus\)/s);
    expect(play(form, { Driving: "piloting", "Combat (ranks)": "ignored" }).text).toContain("\nPiloting 4\n");
    play(form, /^Create /);
    expect(made.map(({ masteries }) => masteries)).toEqual([{ piloting: 4 }]);
  });

  test("puts reinforcements on their own side's edge of a running event", () => {
    const { form, made } = pasted("name,side,type\nMaul,Enemies,tank\nWren,Allies,tank");
    form.table.tokens.set("Guest", { x: 0, y: 600, width: 100, height: 100 });
    for (const id of ["Ram", "Bastion"]) form.table.tokens.set(id, { x: 1800, y: 600, width: 100, height: 100 });
    play(form, /^Create /);
    expect(made.map(({ side, edge }) => `${side} ${edge}`)).toEqual(["enemies right", "allies left"]);
    expect(made[0].box.x).toBeGreaterThan(made[1].box.x);
  });

  test("lists every bad row, and offers no import", () => {
    const { form } = pasted("name,type,piloting\nA,tank,lots\nB,tank,1\nC,<b>boat</b>,1");
    expect(form.text).toMatch(/Row 2: "lots" is not a rank.*Row 4: "<b>boat<\/b>" is not a unit type/s);
    expect(form.control(/^Create/)).toBeUndefined();
  });

  test("matches a form's signers by character or by menu, and shows no address", () => {
    const sheet = readFileSync("tests/fixtures/roster/google-form.csv", "utf8");
    const { form, made } = pasted(sheet.replace("Kestrel", "KESTREL"));
    const zoe = "No user: Zoë Varn";
    expect(chosenIn(form, "player")).toEqual([zoe, "Leave this row out", "Alice", "No user: Dax", zoe]);
    expect(form.text).toMatch(/^[^@]*sent again in row 5[^@]*same signer as row 2[^@]*$/);
    play(form, { "Player: Zoë Varn": "Bob" }, /^Create 4 units/);
    expect(made.slice(0, 3)).toMatchObject([
      { name: "Zoë Varn", userId: "bob", consent: true },
      { name: "KESTREL", userId: "alice" },
      { name: "dax", userId: undefined, player: "Dax", consent: false },
    ]);
  });
});
