import { describe, expect, test } from "vitest";
import { decode } from "./support/chat.mjs";
import { groundEvent, onTheLines, square } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

const handouts = (game) => game.all("handout").map((each) => [each.get("name"), each.get("inplayerjournals")]);

describe("a roster in a handout", () => {
  const UPLOADED = "https://files.d20.io/images/1/abc/max.png?17";
  const ROWS = [
    ["name", "side", "type", "player", "consent", "combat"],
    ["Zoë &amp; Co", "Allies", "Tank", "Alice", "yes", "3"],
    ["Kestrel", "Allies", "Infantry", "Sam", "yes", ""],
    ["Raider", "Pirates", "Artillery", "", "", "1"],
  ];
  const lines = (delimiter) => ROWS.map((cells) => cells.join(delimiter));
  const table = (cell) =>
    ROWS.map((cells) => `<tr style="height:21px">\n${cells.map(cell).join("\n")}</tr>`).join("\n");

  function paste(notes, game = new Game({ page: { width: 12, height: 10 } })) {
    game.place({ name: "zoë & co", at: square("C3"), imgsrc: UPLOADED });
    game.place({ name: "Bought", imgsrc: "https://files.d20.io/marketplace/2/abc/max.png?3" });
    game.gm.say("!bz").follow("Intrepid Ground Grid", "Page setup…", "Import a roster…");
    game.all("handout")[0].set({ notes });
    game.gm.click("Read the handout");
    game.wait();
    return game;
  }

  test.each([
    ["paragraphs", `<p>${lines(",").join("</p><p>")}</p><p><br></p>`],
    ["line breaks", `<p>${lines(",&nbsp;").join("<br />")}</p>`],
    [
      "a first line and blocks",
      lines(";")
        .map((line, index) => (index ? `<div>${line}</div>` : line))
        .join(""),
    ],
    ["tabs", `<p>${lines('<span style="white-space:pre">\t</span>').join("</p>\n<p>")}</p>`],
    ["preformatted text", `<pre>${lines(",").join("\n")}</pre>`],
    [
      "an online spreadsheet's table",
      `<style>td {color: red}</style><p>Saturday</p><table><tbody><tr><td colspan="6">Sign-ups</td></tr>${table(
        (text) => `<td data-value="{a>b}">${text.replace("ë", "&#235;") || "<br>"}</td>`,
      )}</tbody></table><p>Bring dice</p>`,
    ],
    [
      "a word processor's table",
      `<!--[if mso]><tr><![endif]--><TABLE>${table((text) => `<TD><p><b>${text || "&nbsp;"}</b></p></TD>`)}</TABLE>`,
    ],
  ])("pasted as %s makes the same units", (_name, notes) => {
    const game = paste(notes);
    game.gm.select("zoë & co").click("Enlist 3 units").select().say("!bz").click("Start the fight");
    expect(["zoë & co", "Kestrel", "Raider"].map((name) => game.unit(name))).toMatchObject([
      { type: "tank", side: "allies", player: game.alice.id, consent: true, masteries: [["combat", 3]] },
      { type: "infantry", side: "allies", player: "Sam", consent: true },
      { type: "artillery", side: "Pirates", player: null, consent: false },
    ]);
    expect(game.token("zoë & co").get("controlledby")).toBe(game.alice.id);
    expect([game.all("graphic").length, handouts(game)]).toEqual([4, [["Battle Zones roster", ""]]]);
  });

  test.each([[[]], [["Bought"]]])("imports nothing while a new token would have no picture", (selected) => {
    const game = paste(lines(",").join("<br>"));
    game.gm.select(...selected).click("Enlist 3 units");
    expect(game.gm.last.text).toContain("Kestrel has no token on this page");
    expect([game.rows, game.all("graphic").length]).toEqual([[], 2]);
  });

  test("names a bad row, and offers no import", () => {
    const { gm } = paste("<p>name,type</p><p>Kestrel,Dragon</p>");
    expect(gm.last.text).toContain('Row 2: "Dragon" is not a unit type');
    expect(gm.last.text).not.toContain("Enlist");
  });

  test("brings reinforcements into a running event, but not twice", () => {
    const game = groundEvent(() => [
      ["Ram", "Tank", "E2"],
      ["Squad", "Infantry", "K8"],
    ]);
    game.place({ name: "Raider" });
    game.add("handout", { name: "Battle Zones roster", notes: "name,type<br>Raider,Artillery" });
    game.gm.say(`!bz roster (page=${game.page.id})`);
    game.wait();
    const enlist = game.gm.button("Enlist one unit");
    game.gm.click(enlist);
    expect(game.unit("Raider").type).toBe("artillery");
    expect(game.gm.click(enlist).last.text).toContain("Raider is in the fight already");
    expect(game.alice.say(`!bz roster (page=${game.page.id})`).last.text).not.toContain("Raider");
  });
});

describe("the report as a handout", () => {
  const textOf = (handout) => decode(handout.get("notes").replace(/(<[^>]*>)+/g, "|"));

  function fought() {
    const game = onTheLines();
    game.alice.click(game.alice.button("Goblin", "type=attack"));
    game.change(game.token("Goblin"), { bar1_value: 3 });
    game.wait();
    game.change(game.token("Archer"), { layer: "gmlayer" });
    game.change(game.token("Archer"), { bar1_value: 0 });
    game.wait();
    for (let turn = 0; turn < 70; turn++) game.step();
    game.gm.say("!bz").follow("End the fight…", "Success", "End it", "After-action report…");
    return game;
  }

  test("has figures that the log has forgotten, and the players' copy has nothing that was hidden", () => {
    const game = fought();
    game.gm.follow("Keep it in the journal", "Share it with the players");
    const [own, shared] = game.all("handout").map(textOf);
    expect(own).toMatch(/It ends in success.*Enemies: 1 of 2 down or out \(Archer\).*\|Alice\|Brenna\|1\|4\|/);
    expect(own).not.toContain("too long");
    expect(shared).toMatch(/Enemies: all still standing.*\|Alice\|Brenna\|1\|/);
    expect(game.bob.news()).toContain('the handout "After-action report: fight 1 (shared)"');
  });

  test("is written once however often it is asked for, unless the GM has deleted it", () => {
    const game = fought();
    const press = () => game.gm.follow("Keep it in the journal", "Share it with the players");
    press();
    game.all("handout")[0].set({ notes: "Mine" });
    game.all("handout")[1].remove();
    game.restart();
    game.gm.say("!bz").click("After-action report…");
    press();
    press();
    expect(handouts(game)).toEqual([
      ["After-action report: Forest road", ""],
      ["After-action report: fight 1 (shared)", "all"],
    ]);
    expect(game.all("handout")[0].get("notes")).toBe("Mine");
    expect(game.bob.click(game.gm.button("Keep it in the journal")).last.text).not.toContain("Forest road");
  });
});
