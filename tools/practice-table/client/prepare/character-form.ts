import type { Reach } from "../../game/rules";
import { asData, expandObject, type Data } from "../../shared/data";
import { markup, type Markup } from "../../shared/html";
import { PICTURE_TYPES } from "../../shared/pictures";
import type { FormDataExtended } from "../applications/form-data";
import type { Actor } from "../documents/actor";
import { world } from "../documents/registry";
import type { Scene } from "../documents/scene";
import { icon, toElement } from "../dom";
import { characterOf, saveCharacter } from "./cast";
import { GM_SIDES, MAX_NAME_LENGTH, readCharacter, type Character, type NamedAttack } from "./character";
import { ALERT, PrepareForm } from "./form";
import { loadPicture } from "./pictures";

const PORTRAITS = ["goblin", "harpy", "fighter", "cleric", "wizard", "rogue", "ranger", "stranger"];

const REACH_NAMES: Record<Reach, string> = {
  melee: "Melee weapon",
  thrown: "Thrown weapon",
  ranged: "Ranged weapon",
  touch: "Touch spell",
  spell: "Ranged spell",
  area: "Area spell",
};

const NEW_CHARACTER: Character = {
  name: "",
  copies: 1,
  img: "art/goblin.svg",
  hp: 10,
  defence: 12,
  flies: false,
  owner: "enemy",
  attacks: [{ name: "Sword", reach: "melee", bonus: 4, damage: "1d6+2", heals: false }],
};

const options = (choices: Record<string, string>, chosen: string | undefined): Markup[] =>
  Object.entries(choices).map(
    ([id, name]) => markup`<option value="${id}" ${id === chosen && "selected"}>${name}</option>`,
  );

const portrait = (src: string, name: string, isChosen: boolean): Markup =>
  markup`<label><input type="radio" name="img" value="${src}" ${isChosen && "checked"}><img src="${src}" alt="${name}"></label>`;

function attackRow({ name, reach, bonus, damage, heals }: Partial<NamedAttack>, index: number): Markup {
  const field = (key: string, label: string): Markup =>
    markup`name="attacks.${index}.${key}" aria-label="${label} of attack ${index + 1}"`;
  return markup`<div class="attack-row">
    <input type="text" ${field("name", "Name")} value="${name}" maxlength="${MAX_NAME_LENGTH}">
    <select ${field("reach", "Kind")}>${options(REACH_NAMES, reach)}</select>
    <input type="text" ${field("bonus", "Bonus")} value="${bonus}">
    <input type="text" ${field("damage", "Damage")} value="${damage}">
    <input type="checkbox" ${field("heals", "Healing")} ${heals && "checked"}></div>`;
}

export class CharacterForm extends PrepareForm {
  static override DEFAULT_OPTIONS = {
    tag: "form",
    classes: ["character-form"],
    position: { width: 560, left: 470, top: 60 },
    form: {
      handler(this: CharacterForm, _event: Event, _form: HTMLFormElement, { object }: FormDataExtended): unknown {
        return this.attempt("save", () => this.#save(object));
      },
    },
  };

  #isSaved = false;
  #isEdited = false;

  constructor(
    private readonly scene: Scene,
    private readonly actor: Actor | undefined,
  ) {
    super({ id: `character-${actor?.id ?? "new"}`, window: { title: actor ? "Edit a character" : "Add a character" } });
  }

  override _markup(): Markup {
    const character = this.actor ? characterOf(this.scene, this.actor) : NEW_CHARACTER;
    const { name, copies, img, hp, defence, flies, owner, attacks } = character;
    const players = Object.fromEntries(
      world
        .of("User")
        .filter(({ isGM }) => !isGM)
        .map(({ id, name }) => [id, name]),
    );
    const ready = PORTRAITS.map((art) => [`art/${art}.svg`, art] as const);
    const pictures = new Map([[img, "Its present picture"], ...ready]);
    return markup`<div class="scrollable">
      <div class="fields">
        <label class="wide">Name <input type="text" name="name" value="${name}${copies > 1 && ` x${copies}`}"
          placeholder="Goblin x8" maxlength="${MAX_NAME_LENGTH}" autocomplete="off"></label>
        <label class="wide">Played by <select name="owner">${options({ ...GM_SIDES, ...players }, owner)}</select></label>
        <label>HP <input type="text" inputmode="numeric" name="hp" value="${hp}"></label>
        <label>Defence <input type="text" inputmode="numeric" name="defence" value="${defence}"></label>
        <label class="tick"><input type="checkbox" name="flies" ${flies && "checked"}>Can fly</label>
      </div>
      <fieldset><legend>Picture</legend>
        <div class="portraits">${[...pictures].map(([src, name]) => portrait(src, name, src === img))}</div>
        <label>Or load your own <input type="file" accept="${PICTURE_TYPES.join()}"></label></fieldset>
      <fieldset><legend>Attacks</legend>
        <div class="attack-row" aria-hidden="true"><b>Name</b><b>Kind</b><b>To hit</b><b>Damage</b><b>Heals</b></div>
        <div class="attacks">${attacks.map(attackRow)}</div>
        <p class="hint">With nothing in To hit, it never misses. Clear its name and damage to remove it.</p>
        <button type="button" data-action="addAttack">${icon("plus")}Add an attack</button></fieldset>
      </div>${ALERT}<button type="submit" class="bright">${icon("floppy-disk")}Save</button>`;
  }

  protected override isHalfTyped(): boolean {
    return this.#isEdited;
  }

  override async _onRender(): Promise<void> {
    this.element?.addEventListener("input", () => (this.#isEdited = true));
    this.element?.querySelector("input")?.focus();
    const picker = this.element?.querySelector<HTMLInputElement>("[type=file]");
    picker?.addEventListener("change", () => {
      const [file] = picker.files ?? [];
      picker.value = "";
      if (file) void this.attempt(file.name, () => this.#addPortrait(file));
    });
  }

  override _onClickAction(): void {
    const rows = this.element?.querySelector(".attacks");
    rows
      ?.appendChild(toElement(attackRow({ bonus: 4 }, rows.children.length)))
      .querySelector("input")
      ?.focus();
  }

  async #addPortrait(file: File): Promise<void> {
    const { src } = await loadPicture(file);
    this.element?.querySelector(".portraits")?.append(toElement(portrait(src, file.name, true)));
  }

  async #save(typed: Data): Promise<void> {
    if (this.#isSaved) return;
    // A picture may have finished loading since Save was pressed.
    const img = this.element?.querySelector<HTMLInputElement>("[name=img]:checked")?.value;
    const fields = expandObject({ ...typed, img });
    await saveCharacter(
      this.scene,
      readCharacter(fields, Object.values(asData(fields.attacks)).map(asData)),
      this.actor,
    );
    this.#isSaved = true;
    await this.close();
  }
}
