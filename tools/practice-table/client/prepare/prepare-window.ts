import { GAME_ID } from "../../game/rules";
import { markup, type Markup } from "../../shared/html";
import { PICTURE_TYPES } from "../../shared/pictures";
import { instances } from "../applications/application";
import { DialogV2 } from "../applications/dialog";
import type { Actor } from "../documents/actor";
import { viewedCombat } from "../documents/combat";
import { saveListeners } from "../documents/database";
import { currentUser, world } from "../documents/registry";
import type { Scene } from "../documents/scene";
import { User } from "../documents/user";
import { closest, icon, iconButton } from "../dom";
import { session } from "../session";
import { view } from "../view";
import { newFight, setMap } from "./battlefield";
import { characterOf, deleteCharacter } from "./cast";
import { MAX_NAME_LENGTH } from "./character";
import { CharacterForm } from "./character-form";
import { ALERT, PrepareForm } from "./form";
import { loadPicture } from "./pictures";

const ID = "prepare";
const PLAYER_COLORS = ["#5fb4f0", "#c88cf0", "#6fd6a0", "#f08c9c", "#e6dc6e"];

const sceneInView = (): Scene | undefined => view.scene ?? world.of("Scene").find(({ active }) => active);

const confirmed = async (title: string, question: string): Promise<boolean> =>
  (await DialogV2.confirm({ window: { title }, content: markup`<p>${question}</p>`.text })) === true;

function characterRow(scene: Scene, actor: Actor): Markup {
  const { name, copies, img, hp, owner } = characterOf(scene, actor);
  return markup`<li data-id="${actor.id}"><img src="${img}" alt="">
    <span><strong>${name}${copies !== 1 && ` ×${copies}`}</strong>
      <small>${hp} HP, ${world.of("User").get(owner)?.name ?? owner}</small></span>
    ${iconButton("edit", "pen", `Edit ${name}`)}${iconButton("deleteCharacter", "trash", `Delete ${name}`)}</li>`;
}

function playerRow({ id, name }: User): Markup {
  const search = new URLSearchParams({ world: new URLSearchParams(location.search).get("world") ?? "", user: name });
  return markup`<li data-id="${id}"><span>${name}</span>
    <a class="button" target="_blank" href="?${search}">Open as ${name}</a>
    ${iconButton("deletePlayer", "trash", `Remove ${name}`)}</li>`;
}

async function addPlayer(input: HTMLInputElement): Promise<void> {
  const name = input.value.trim();
  const users = world.of("User");
  if (!name) throw new Error("Type the player's name first.");
  if (users.some((user) => user.name.toLowerCase() === name.toLowerCase())) throw new Error(`${name} is here already.`);
  await User.create({ name, color: PLAYER_COLORS[(users.size - 1) % PLAYER_COLORS.length] });
  if (input.value.trim() === name) input.value = "";
}

async function deletePlayer(user: User): Promise<void> {
  if (user.active) throw new Error(`Close ${user.name}'s tab first.`);
  await user.delete();
}

async function startAfresh(scene: Scene): Promise<void> {
  if (viewedCombat()?.started && !(await confirmed("New fight", "This ends the fight that is under way."))) return;
  await newFight(scene);
}

/** Where the GM of a world with the practice game sets up its cast, players and map. */
class PrepareWindow extends PrepareForm {
  static override DEFAULT_OPTIONS = {
    id: ID,
    window: { title: "Prepare the fight", icon: "fa-solid fa-pen-ruler" },
    position: { width: 360, left: 96, top: 96 },
  };

  override _markup(): Markup {
    return markup`<div class="scrollable">
      <h2>Players</h2><ul data-list="players"></ul>
      <form><input type="text" aria-label="Player's name" placeholder="Name" maxlength="${MAX_NAME_LENGTH}">
        <button>${icon("plus")}Add a player</button></form>
      <h2>Characters</h2><ul data-list="characters"></ul>
      <button type="button" data-action="edit">${icon("plus")}Add a character</button>
      <h2>Map</h2><input type="file" aria-label="Map picture" accept="${PICTURE_TYPES.join()}">
      <h2>Fight</h2><p class="hint">Characters join the tracker as you add them. Then press Begin Combat.</p>
      <button type="button" data-action="newFight">${icon("rotate-left")}Heal everyone for a new fight</button>
      </div>${ALERT}`;
  }

  /** Only the lists are drawn again, so that typing is not disturbed. */
  showLists(): void {
    const scene = sceneInView();
    const lists = {
      players: world
        .of("User")
        .filter(({ isGM }) => !isGM)
        .map(playerRow),
      characters: scene ? world.of("Actor").map((actor) => characterRow(scene, actor)) : [],
    };
    for (const [name, rows] of Object.entries(lists)) {
      const list = this.element?.querySelector<HTMLElement>(`[data-list=${name}]`);
      const { text } = markup`${rows}`;
      if (list && list.dataset.shown !== text) [list.innerHTML, list.dataset.shown] = [text, text];
    }
  }

  override async _onFirstRender(): Promise<void> {
    this.showLists();
    const [name, picker] = this.element?.querySelectorAll("input") ?? [];
    name?.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.attempt(`add ${name.value}`, () => addPlayer(name));
    });
    picker?.addEventListener("change", () => {
      const [[file], scene] = [picker.files ?? [], sceneInView()];
      picker.value = "";
      if (file && scene) void this.attempt(file.name, async () => setMap(scene, await loadPicture(file)));
    });
  }

  override _onClickAction(_event: MouseEvent, target: HTMLElement): void {
    const { action = "" } = target.dataset;
    const id = closest(target, "[data-id]")?.dataset.id;
    const [scene, actor, user] = [sceneInView(), world.of("Actor").get(id), world.of("User").get(id)];
    void this.attempt(`${action} ${id}`, async () => {
      if (action === "deletePlayer" && user) await deletePlayer(user);
      if (action === "newFight" && scene) await startAfresh(scene);
      if (action === "edit" && scene) {
        const form = new CharacterForm(scene, actor);
        const open = instances.get(form.id);
        if (open?.rendered) return open.bringToFront();
        // One that is still closing would take the new one's id with it.
        await open?.close();
        await form.render({ force: true });
      }
      if (action !== "deleteCharacter" || !actor) return;
      if (await confirmed("Delete a character", `Delete ${actor.name} and its tokens?`)) await deleteCharacter(actor);
    });
  }
}

export const canPrepare = (): boolean => currentUser().isGM && session().system.id === GAME_ID;

export function openPrepareWindow(): void {
  const open = instances.get(ID);
  if (open) open.bringToFront();
  else void new PrepareWindow().render({ force: true });
}

/** A world with nobody in it opens with the window. */
export function offerPreparing(): void {
  if (!canPrepare()) return;
  saveListeners.push(() => {
    const open = instances.get(ID);
    if (open instanceof PrepareWindow) open.showLists();
  });
  if (world.of("Actor").size === 0) openPrepareWindow();
}
