import { describe, expect, test } from "vitest";
import { COUNTER, down, rotated, TrackedGame, up } from "./support/tracker.mjs";

const FRESH = { Bryn: 17, Wolf: 11, Anwen: 9, Ogre: 3 };
const inRound = (round, ...names) => names.map((name) => `${round} ${name}`);

function after(turns, game = new TrackedGame().begin()) {
  for (let ended = 0; ended < turns; ended++) game.endTurn();
  return game;
}

function withCounter() {
  const game = new TrackedGame();
  game.rows = [...game.rows, COUNTER];
  return game.begin();
}

const countIn = (game) => game.rows.find(({ id }) => id === "-1").pr;

describe("the order at the start", () => {
  test.each([
    ["sorted upwards", { Wolf: 1, Anwen: 4, Ogre: 4, Bryn: 9 }],
    ["of playing cards", { Wolf: "RJo", Anwen: "AS", Ogre: "10D", Bryn: "3♣" }],
    ["of cards with aces low", { Wolf: "KH", Anwen: "9S", Ogre: "2D", Bryn: "AC" }],
    ["of words", { Wolf: "fast", Anwen: "fast", Ogre: "slow", Bryn: "slow" }],
  ])("of a tracker %s is as it stands", (_how, initiatives) => {
    const game = new TrackedGame(initiatives);
    const { rows } = game;
    game.setUp().gm.click("Start the fight");
    expect([game.rows, game.awaiting]).toEqual([rows, ["Bryn"]]);
    expect(game.seat().play(5)).toEqual([...inRound(1, "Wolf", "Anwen", "Ogre", "Bryn"), "2 Wolf"]);
  });

  test("is the one that the GM has dragged, whatever the numbers", () => {
    const game = new TrackedGame();
    game.rows = game.rowsOf("Anwen", "Wolf", "Ogre", "Bryn");
    expect(game.begin().play(4)).toEqual(inRound(1, "Anwen", "Wolf", "Ogre", "Bryn"));
  });

  test("follows a sort during seating, even of two rows", () => {
    const game = new TrackedGame({ Anwen: 18, Ogre: 3 }).setUp();
    game.gm.click("Start the fight");
    game.rows = up(game.rows);
    expect(game.seat().play(3)).toEqual(["1 Ogre", "1 Anwen", "2 Ogre"]);
  });

  test("takes a latecomer in upwards, if it runs upwards", () => {
    const game = new TrackedGame({ Wolf: 1, Anwen: 4, Bryn: 9 }).begin();
    game.enter("Ogre", 6);
    expect(game.play(4)).toEqual(inRound(1, "Wolf", "Anwen", "Ogre", "Bryn"));
  });
});

describe("dragging a row", () => {
  test("settles a tie, and the order lasts", () => {
    const game = new TrackedGame({ Anwen: 18, Ogre: 14, Bryn: 14, Wolf: 5 }).begin();
    game.rows = game.rowsOf("Anwen", "Bryn", "Ogre", "Wolf");
    game.restart();
    expect(game.play(6)).toEqual([...inRound(1, "Anwen", "Bryn", "Ogre", "Wolf"), "2 Anwen", "2 Bryn"]);
  });

  test("down from the top delays its turn", () => {
    const game = after(1);
    game.rows = game.rowsOf("Bryn", "Wolf", "Ogre", "Anwen");
    expect(game.play(4)).toEqual([...inRound(1, "Bryn", "Wolf", "Ogre"), "2 Anwen"]);
  });

  test("to the top lets it go first", () => {
    const game = after(0);
    game.rows = game.rowsOf("Bryn", "Anwen", "Ogre", "Wolf");
    expect(game.play(5)).toEqual([...inRound(1, "Bryn", "Anwen", "Ogre", "Wolf"), "2 Bryn"]);
  });

  test("down from the round's last turn moves no round", () => {
    const game = after(3);
    game.rows = game.rowsOf("Anwen", "Ogre", "Wolf", "Bryn");
    expect(game.play(5)).toEqual(["1 Wolf", ...inRound(2, "Anwen", "Ogre", "Wolf", "Bryn")]);
  });
});

describe("a reroll", () => {
  const WAYS = {
    "by a script": (game) => game.byScript("!group-init --reroll", down(game.rowsWith(FRESH))),
    "one roll at a time": (game) => {
      for (const [name, pr] of Object.entries(FRESH)) game.rows = game.rowsWith({ [name]: pr });
    },
    "into a cleared tracker": (game) => {
      game.rows = [];
      for (const name of ["Wolf", "Ogre", "Bryn", "Anwen"]) game.addRow(name, FRESH[name]);
    },
  };
  const NEW_ORDER = ["Bryn", "Wolf", "Anwen", "Ogre"];

  describe.each(Object.entries(WAYS))("%s", (_how, reroll) => {
    test("as a round opens gives that round its order, and everyone a fresh turn", () => {
      const game = after(4);
      reroll(game);
      expect([game.tracker, game.unit("Anwen").lastTurn]).toEqual([NEW_ORDER, 1]);
      expect(game.play(5)).toEqual([...inRound(2, ...NEW_ORDER), "3 Bryn"]);
    });

    test("in a round's last turn orders the next round", () => {
      const game = after(3);
      reroll(game);
      expect(game.play(6)).toEqual(["1 Wolf", ...inRound(2, ...NEW_ORDER), "3 Bryn"]);
    });

    test("in mid-round takes no turn away and repeats none", () => {
      const game = after(1);
      reroll(game);
      expect(game.play(7)).toEqual([...inRound(1, "Ogre", "Bryn", "Wolf"), ...inRound(2, ...NEW_ORDER)]);
    });
  });

  test("that puts the round's last unit first gives it the next round's first turn", () => {
    const game = after(3);
    game.byScript("!group-init --reroll", down(game.rowsWith({ Wolf: 20, Anwen: 2 })));
    expect(game.play(3)).toEqual(["1 Wolf", "2 Wolf", "2 Ogre"]);
    expect(game.unit("Anwen").lastTurn).toBe(1);
  });

  test("that comes with a script's step out of the last turn opens the next round", () => {
    const game = after(3).byScript("!cmaster --turn,next", down(after(0).rowsWith(FRESH)));
    expect(game.play(4)).toEqual(inRound(2, ...NEW_ORDER));
  });

  test("of cards is followed once it is sorted, though that looks like a step", () => {
    const game = after(4, new TrackedGame({ Anwen: "AS", Ogre: "KH", Bryn: "10D", Wolf: "3C" }).begin());
    game.rows = game.rowsWith({ Anwen: "2S", Ogre: "QH", Bryn: "JD", Wolf: "8C" });
    game.rows = rotated(game.rows, 1);
    expect(game.play(5)).toEqual([...inRound(2, "Ogre", "Bryn", "Wolf", "Anwen"), "3 Ogre"]);
  });

  test("under sides gives the round to the side that is now first, and the other still has its phase", () => {
    const game = new TrackedGame().begin("sides");
    game.byScript("!group-init --reroll", down(game.rowsWith({ Wolf: 20 })));
    expect(game.play(5)).toEqual(["1 Wolf+Ogre", "1 Ogre", "1 Anwen+Bryn", "1 Bryn", "2 Wolf+Ogre"]);
  });
});

describe("sorting", () => {
  test("the other way plays the round out, and turns the next one round", () => {
    const game = after(1, withCounter());
    game.rows = up(game.rows);
    const turns = game.play(7, () => game.endTurn());
    expect(turns).toEqual([...inRound(1, "Ogre", "Wolf", "Bryn"), ...inRound(2, "Wolf", "Bryn", "Ogre", "Anwen")]);
    expect(countIn(game)).toBe(2);
  });

  test("the other way is played out by the tracker's own button too", () => {
    const game = after(1);
    game.rows = up(game.rows);
    expect(game.play(5, () => game.step())).toEqual([...inRound(1, "Ogre", "Wolf", "Bryn"), "2 Wolf", "2 Bryn"]);
  });

  test("in the last turn moves neither the round nor its counter", () => {
    const game = after(3, withCounter());
    game.rows = down(game.rows);
    expect([game.turn, game.tracker[0], countIn(game)]).toEqual(["1 Wolf", "Wolf", 1]);
  });

  test.each([1, 2, 3])("by a script after %i turns moves nothing", (turns) => {
    const game = after(turns);
    const { turn, tracker } = game;
    game.byScript("!group-init --sort", down(game.rows));
    expect([game.turn, game.tracker]).toEqual([turn, tracker]);
  });
});

describe("another script's step", () => {
  test.each([
    [0, 2, "!eot", "1 Bryn"],
    [0, 3, "!other", "1 Wolf"],
    [2, 2, "!eot", "2 Anwen"],
    [3, 2, "!other", "2 Ogre"],
    [2, 3, "!eot", "2 Ogre"],
    [4, -2, "!pot", "1 Bryn"],
  ])("after %i turns, over %i rows on %s, leads to %s", (turns, rows, command, turn) => {
    const game = after(turns);
    expect(game.byScript(command, rotated(game.rows, rows)).turn).toBe(turn);
  });

  test("past a hidden unit into the next round is no sort", () => {
    const game = after(2);
    game.change(game.token("Wolf"), { layer: "gmlayer" });
    expect(game.byScript("!other", rotated(game.rows, 2)).turn).toBe("2 Anwen");
  });

  test("in answer to the GM's own is noticed with no command", () => {
    const game = after(0);
    game.step();
    game.campaign.set({ turnorder: JSON.stringify(rotated(game.rows, 1)) });
    game.wait();
    expect(game.turn).toBe("1 Bryn");
  });
});

describe("a boss with two rows", () => {
  const withBoss = (pr) => new TrackedGame().addRow("Ogre", pr).begin();

  test.each([
    [8, ["Anwen", "Ogre", "Bryn", "Ogre", "Wolf"]],
    [14, ["Anwen", "Ogre", "Ogre", "Bryn", "Wolf"]],
    [20, ["Ogre", "Anwen", "Ogre", "Bryn", "Wolf"]],
  ])("of which one is at %i has two turns, by button or by tracker", (pr, order) => {
    const turns = [...inRound(1, ...order), `2 ${order[0]}`];
    const [clicked, stepped] = [withBoss(pr), withBoss(pr)];
    expect([clicked.play(6), stepped.play(6, () => stepped.step())]).toEqual([turns, turns]);
  });

  test("has a fresh action in each, and shows the row whose turn it is", () => {
    const game = after(1, withBoss(8));
    game.gm.click("Other");
    expect([game.unit("Ogre").budget.actions, game.rows[0].pr]).toEqual([0, 14]);
    after(2, game);
    expect([game.unit("Ogre").budget.actions, game.rows[0].pr]).toEqual([1, 8]);
  });

  test("keeps one turn when a row is taken out", () => {
    const game = withBoss(8);
    game.rows = game.rows.filter(({ pr }) => pr !== 14);
    expect(game.play(5)).toEqual([...inRound(1, "Anwen", "Bryn", "Ogre", "Wolf"), "2 Anwen"]);
  });
});

test.each(["initiative", "popcorn"])("under %s, a round that is opened by mistake costs nothing", (turnOrder) => {
  const game = after(3, new TrackedGame().begin(turnOrder));
  const { units } = game.summary;
  game.step();
  expect(game.turn).toBe("2 Anwen");
  game.step(-1);
  expect([game.turn, game.summary.units, game.unit("Anwen").lastTurn]).toEqual(["1 Wolf", units, 1]);
  expect([game.endTurn().turn, game.unit("Anwen").lastTurn]).toEqual(["2 Anwen", 2]);
});

test("under sides, a step back takes back a round that has only just opened", () => {
  const game = after(4, new TrackedGame().begin("sides"));
  game.step(-1);
  expect([game.turn, game.unit("Anwen").lastTurn]).toEqual(["1 Ogre+Wolf", 1]);
});

describe("with no initiative", () => {
  function unrolled(turnOrder) {
    const game = new TrackedGame({ Anwen: undefined, Ogre: undefined, Bryn: undefined, Wolf: undefined });
    game.setUp(turnOrder).gm.select("Anwen", "Ogre", "Bryn", "Wolf").click("Start the fight").select();
    expect(game.rows.map(({ pr }) => pr)).toEqual(["", "", "", ""]);
    return game.seat();
  }

  test("popcorn shows who was named, and a step passes over those who have acted", () => {
    const game = unrolled("popcorn");
    game.alice.click(game.alice.button("Bryn", "type=endTurn"));
    expect(game.tracker).toEqual(["Bryn", "Wolf", "Anwen", "Ogre"]);
    expect(game.play(4, () => game.step())).toEqual(["1 Bryn", "1 Wolf", "1 Ogre", "2 Bryn"]);
  });

  test("under popcorn a row dragged to the top goes first, and costs nobody a turn", () => {
    const game = unrolled("popcorn");
    game.rows = game.rowsOf("Bryn", "Anwen", "Ogre", "Wolf");
    expect(game.play(4, () => game.step())).toEqual(inRound(1, "Bryn", "Anwen", "Ogre", "Wolf"));
  });

  test("a free turn is taken by a click or given by the tracker, which also moves the round", () => {
    const game = unrolled("free");
    expect(game.turn).toBe("1 nobody");
    game.bob.click(game.bob.button(/./, "type=takeTurn"));
    expect([game.turn, game.tracker[0]]).toEqual(["1 Bryn", "Bryn"]);
    game.bob.click("End turn");
    game.wait();
    expect(game.play(3, () => game.step())).toEqual(["1 nobody", "1 Wolf", "2 Anwen"]);
    game.rows = game.rowsOf("Bryn", "Anwen", "Ogre", "Wolf");
    expect(game.turn).toBe("2 Bryn");
  });
});

describe("an NPC that is down", () => {
  function withFallen(game) {
    for (const name of ["Ogre", "Bryn"]) game.change(game.token(name), { bar1_value: 0 });
    game.wait();
    return game;
  }

  test("loses its turn without a click, and a player's unit does not", () => {
    const [clicked, stepped] = [0, 1].map(() => withFallen(after(0)));
    clicked.alice.click("End turn");
    stepped.step();
    expect([clicked.turn, stepped.turn, clicked.tracker[0], stepped.tracker[0]]).toEqual([
      "1 Bryn",
      "1 Bryn",
      "Bryn",
      "Bryn",
    ]);
    stepped.step(-1);
    expect(stepped.turn).toBe("1 Anwen");
  });

  test("keeps it if the GM says so", () => {
    const game = new TrackedGame().setUp();
    game.gm
      .click("Options…")
      .click(/NPCs that are down/)
      .click("Start the fight");
    expect(withFallen(game.seat()).endTurn().turn).toBe("1 Ogre");
  });
});
