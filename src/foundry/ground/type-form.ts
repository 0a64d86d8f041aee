import { signed, typeName } from "../../presentation/ground/words";
import { typesOf } from "../../rules/ground/stats";
import { ANY_RANGE, BUILT_IN_TYPES, CLASSES, TRAITS, type Trait, type UnitType } from "../../rules/ground/unit-types";
import { filledIn } from "../core/filled-in";
import { t } from "../core/module";
import type { Client } from "../ui/client";
import { editedFields } from "./edited-fields";
import { battleOn, changeEvent } from "./event";
import { openForm, type Entries } from "./form-window";

const NEW_TYPE: UnitType = {
  id: "",
  name: "",
  class: "vehicle",
  move: 2,
  hp: 3,
  attacks: 1,
  range: [0, 1],
  traits: [],
};

/** A type as the form has it, one field to an input. A `most` of null is any range. */
interface TypeFields extends Partial<Record<Trait, boolean>> {
  readonly name?: string;
  readonly class?: string;
  readonly public?: boolean;
  readonly move: number | null;
  readonly hp: number | null;
  readonly attacks: number | null;
  readonly least: number | null;
  readonly most: number | null;
}

const ticksOf = (traits: readonly string[]): Partial<Record<Trait, boolean>> =>
  Object.fromEntries(TRAITS.map((trait) => [trait, traits.includes(trait)]));

function fieldsOf(type: UnitType): TypeFields {
  const { id, name = id, move, hp, attacks } = type;
  const [least, most] = type.range;
  const kind = { name: name.trim(), class: type.class, public: type.public ?? false, ...ticksOf(type.traits) };
  return { ...kind, move, hp, attacks, least, most: most < ANY_RANGE ? most : null };
}

/** The form for a variant of a built-in type has only the figures. */
function fieldsIn(entries: Entries, isVariant: boolean): TypeFields {
  const { number, text } = entries;
  return {
    move: number("move"),
    hp: number("hp"),
    attacks: number("attacks"),
    least: number("least"),
    most: number("most"),
    ...(!isVariant && {
      name: text("name"),
      class: text("class"),
      public: entries.has("public"),
      ...ticksOf(entries.all("traits")),
    }),
  };
}

function definitionOf(fields: TypeFields): object {
  const { name, move, hp, attacks, least, most } = fields;
  const kind = { name, class: fields.class, public: fields.public, traits: TRAITS.filter((trait) => fields[trait]) };
  return { ...kind, move, hp, attacks, range: [least, most ?? ANY_RANGE] };
}

/** With no id, a new custom type. */
export function openType(client: Client, scene: Scene, id: string): void {
  const isVariant = BUILT_IN_TYPES.has(id);
  const typeNow = (): UnitType | undefined => {
    const battle = battleOn(client, scene);
    return battle && typesOf(battle).get(id);
  };
  let shown = typeNow() ?? NEW_TYPE;
  openForm(client, {
    name: "type",
    isWanted: () => battleOn(client, scene) !== undefined,

    fields() {
      const battle = battleOn(client, scene);
      shown = typeNow() ?? shown;
      return {
        ...fieldsOf(shown),
        variantOf: isVariant && typeName(t, shown),
        isStored: battle?.unitTypes.some((each) => each.id === id),
        bonus: signed(battle?.options.speederBonus ?? 0),
        classes: CLASSES,
        traits: TRAITS.map((key) => ({ key, ticked: shown.traits.includes(key) })),
      };
    },

    async submit(entries, action) {
      if (action === "remove")
        return (await changeEvent(client, scene, { type: "defineType", id, definition: null })) ?? "close";
      const edits = editedFields(fieldsOf(shown), fieldsIn(entries, isVariant));
      const current = typeNow();
      const fields = { ...fieldsOf(current ?? shown), ...edits };
      if ((fields.most ?? ANY_RANGE) < (fields.least ?? 0)) return { code: "rangeBackwards" };
      const edited = Object.keys(edits);
      if (current && edited.length === 0) return "close";
      const command =
        current && edited.every((name) => name === "public")
          ? filledIn("setTypePublic", { id, public: fields.public })
          : filledIn("defineType", { id: id || foundry.utils.randomID(), definition: definitionOf(fields) });
      return (await changeEvent(client, scene, command)) ?? "close";
    },
  });
}
