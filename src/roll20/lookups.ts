// Each of Roll20's searches goes through all of a game's objects, and one click asks the same of every token.
import { groupBy } from "../presentation/group-by";

const answered: Map<string, unknown>[] = [];

/** For what the script itself never adds to or removes: players, characters and what characters have. */
export function oncePerEvent<Value>(find: (key: string) => Value): (key?: string) => Value {
  const answers = new Map<string, Value>();
  answered.push(answers);
  return (key = "") => {
    const answer = answers.get(key) ?? find(key);
    answers.set(key, answer);
    return answer;
  };
}

export const forgetLookups = (): void => answered.forEach((answers) => answers.clear());

export const everyPlayer = oncePerEvent((): readonly Roll20.Player[] => findObjs({ _type: "player" }));
export const everyCharacter = oncePerEvent((): readonly Roll20.Thing<"character">[] =>
  findObjs({ _type: "character" }),
);

export const attributesOf = oncePerEvent((id): readonly Roll20.Thing<"attribute">[] =>
  findObjs({ _type: "attribute", _characterid: id }),
);

export const abilitiesByCharacter = oncePerEvent((): ReadonlyMap<string, readonly Roll20.Thing<"ability">[]> =>
  groupBy(findObjs({ _type: "ability" }), (ability) => ability.get("_characterid")),
);

/** The attributes of that name, by character. If a character has several, the first counts. */
export const attributesNamed = oncePerEvent((name): ReadonlyMap<string, Roll20.Thing<"attribute">> => {
  const attributes = findObjs({ _type: "attribute", name }).reverse();
  return new Map(attributes.map((attribute) => [attribute.get("_characterid"), attribute]));
});
