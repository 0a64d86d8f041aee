import { RULE_SETS } from "../encounters/own-world";
import { markup, type Markup } from "../shared/html";
import type { Manifest } from "../shared/protocol";
import { sourcesIn } from "../shared/schema";
import { gamePath, page, PREFIX } from "./pages";
import { isGM } from "./permissions";
import type { SaveFolder } from "./saves";
import type { World } from "./world";
import { isOwn, isUnderWay } from "./worlds";

export const MAX_TITLE_LENGTH = 60;

const icon = (name: string): Markup => markup`<i class="fa-solid fa-${name}" aria-hidden="true"></i>`;
const addressOf = (path: string, { encounter }: World): string =>
  `${PREFIX}${path}?${new URLSearchParams({ world: encounter.id })}`;
const pictureOf = (world: World): Markup => markup`<img src="${addressOf("board.svg", world)}" alt="">`;
const alertOf = (problem: string | undefined): Markup => markup`${problem && markup`<p role="alert">${problem}</p>`}`;

function firstFightCard(world: World, problem: string | undefined): Markup {
  return markup`<section class="encounter lead" aria-labelledby="${world.encounter.id}">${pictureOf(world)}
    <div>
      <h2 id="${world.encounter.id}">${world.encounter.title}</h2>
      <p>${world.encounter.description}</p>${alertOf(problem)}
      <form method="post" action="${addressOf("play", world)}">
        <button class="bright">${icon("play")}${isUnderWay(world) ? "Go on with the fight" : "Play a fight now"}</button>
        ${isUnderWay(world) && markup`<button formaction="${addressOf("reset", world)}">${icon("rotate-left")}Reset</button>`}
      </form>
    </div>
  </section>`;
}

function worldCard(world: World, problem: string | undefined): Markup {
  const { encounter, users, documents } = world;
  const links = users.map(
    (user) => markup`<a class="button" target="_blank" href="${gamePath(encounter.id, String(user.name))}">
      ${icon(isGM(user) ? "crown" : "user")}Open as ${user.name}</a>`,
  );
  const cast = sourcesIn(documents, "Actor").map(({ name }) => name);
  const deletion = markup`<details><summary>Delete…</summary><button formaction="${addressOf("reset", world)}&confirmed">Delete ${encounter.title} for good</button></details>`;
  return markup`<section class="encounter" aria-labelledby="${encounter.id}">${pictureOf(world)}
    <div>
      <h3 id="${encounter.id}">${encounter.title}</h3>
      <p>${encounter.description || cast.join(", ") || "No characters yet."}</p>${alertOf(problem)}
      <form method="post" action="${addressOf("reset", world)}">
        ${links}${isOwn(world) ? !problem && deletion : markup`<button>${icon("rotate-left")}Reset</button>`}
      </form>
    </div>
  </section>`;
}

const NEW_WORLD = markup`<form class="new-world" method="post" action="${PREFIX}worlds">
  <label>Name <input type="text" name="title" required pattern=".*\\S.*" maxlength="${MAX_TITLE_LENGTH}"></label>
  <label>Rule set <select name="rules">
    ${Object.entries(RULE_SETS).map(([id, name]) => markup`<option value="${id}">${name}</option>`)}</select></label>
  <button>${icon("plus")}Make a world</button>
</form>`;

function questionPage(title: string, question: Markup, action: string, answer: string): string {
  const body = markup`<main>
    <p class="practice-mark">Practice table: this is not Foundry</p>
    <h1>${title}</h1>${question}
    <form method="post" action="${action}">
      <a class="button" href="/">Back to the front page</a>${answer && markup`<button>${answer}</button>`}
    </form>
  </main>`;
  return page(title, "landing theme-dark", null, body);
}

export function resetQuestion(world: World): string {
  const question = markup`<p>A fight is under way in ${world.encounter.title}. It will be lost, with all else in that world.</p>`;
  return questionPage("Wipe the fight?", question, `${addressOf("reset", world)}&confirmed`, "Wipe it for good");
}

/** Stands in the place of a game whose file cannot be read. Only the GM is offered a fresh one. */
export function damagedQuestion(world: World, problem: string, isForGM: boolean): string {
  const advice = isForGM
    ? "Mend the file and reload this page, or start afresh. The file is then kept whole in its folder, with “.damaged” added to its name."
    : "The GM must mend the file or start afresh. Then reload this page.";
  const question = markup`${alertOf(problem)}<p>${advice}</p>`;
  const answer = isForGM ? "Set it aside and start afresh" : "";
  return questionPage("This world cannot be opened", question, addressOf("afresh", world), answer);
}

export function landingPage(manifest: Manifest, worlds: World[], saves: SaveFolder | undefined): string {
  const problemOf = ({ encounter }: World): string | undefined => saves?.problems.get(encounter.id);
  const cards = (list: World[]): Markup[] => list.map((world) => worldCard(world, problemOf(world)));
  const first = worlds.find(({ encounter }) => encounter.opening);
  const body = markup`<main>
    <p class="practice-mark">Practice table: this is not Foundry</p>
    <h1>${manifest.title}</h1>
    ${first && firstFightCard(first, problemOf(first))}
    <h2>Your own worlds</h2>
    <p>${saves ? `Every change is saved in ${saves.path}.` : "Nothing is saved when the table stops."}</p>
    ${NEW_WORLD}${cards(worlds.filter(isOwn))}
    <h2>Ready encounters</h2>
    <p>Open one as the GM, then as a player in another tab. Keep the GM's tab open while you play.</p>
    ${cards(worlds.filter((world) => world !== first && !isOwn(world)))}
  </main>`;
  return page(`${manifest.title}: practice table`, "landing theme-dark", null, body);
}
