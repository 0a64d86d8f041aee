import fc from "fast-check";
import { expect, test } from "vitest";
import { placesOf } from "../../../src/rules/gridless/places";
import { RouteSearch } from "../../../src/rules/gridless/places";
import { seededRandom } from "../../support/virtual-clock.mjs";

/** Each zone is linked to the next five, and the longer a link the likelier it is a barrier. */
function chain(count, seed) {
  const random = seededRandom(seed);
  const ids = Array.from({ length: count }, (_, index) => `z${index}`);
  const links = [1, 2, 3, 4, 5].flatMap((span) =>
    ids.slice(span).map((id, index) => ({
      between: [ids[index], id],
      barrier: random() < 0.15 * span,
      exposes: random() < 0.5,
    })),
  );
  return { method: "zones", zones: ids.map((id) => ({ id })), links };
}

/** How many times a search looks at a place's exits. */
function work(board, speed, ask) {
  const places = placesOf(board);
  let looks = 0;
  const counting = { get: (id) => (looks++, places.get(id)) };
  const held = new Set(board.zones.filter((_, index) => index % 2).map(({ id }) => id));
  expect(ask(new RouteSearch(counting, "z0", { by: "feet", speed, held }))).toBeDefined();
  return looks;
}

test.each([1, 2, 4])("at speed %i, one step on 200 zones looks at no more than a few places", (speed) => {
  for (const seed of [1, 2, 3])
    expect(work(chain(200, seed), speed, (search) => search.to("z1"))).toBeLessThanOrEqual(15 * speed);
});

test.each([1, 2, 99])("at speed %i, the routes to every zone take a bounded look at each", (speed) => {
  expect(work(chain(200, 1), speed, (search) => search.toAll())).toBeLessThanOrEqual(200 * Math.min(speed, 20));
});

test("whatever has been asked before, a route is the cheapest and then the safest of all that there are", () => {
  const ids = [..."abcdefg"];
  const anId = fc.constantFrom(...ids);
  const aLink = fc.record({
    between: fc.uniqueArray(anId, { minLength: 2, maxLength: 2 }),
    barrier: fc.boolean(),
    exposes: fc.boolean(),
    oneWay: fc.boolean(),
  });
  const someLinks = fc.array(aLink, { minLength: 6, maxLength: 14 });
  const inOrder = (a, b) => a.map((figure, index) => figure - b[index]).find(Boolean) ?? 0;

  const property = fc.property(someLinks, fc.nat(3), fc.subarray(ids), fc.shuffledSubarray(ids), (...drawn) => {
    const [links, speed, held, asked] = [drawn[0], drawn[1] + 1, new Set(drawn[2]), drawn[3]];
    const places = placesOf({ method: "zones", zones: ids.map((id) => ({ id })), links });
    const figures = (steps, barriers, ...rest) => [Math.ceil(steps / speed) + barriers, barriers, ...rest, steps];
    function* walks(path, to, barriers = 0, exposures = 0, watched = 0) {
      const from = path.at(-1);
      if (from === to) yield figures(path.length - 1, barriers, exposures, watched);
      for (const edge of places.get(from).feet.filter((edge) => !path.includes(edge.to))) {
        const seen = edge.exposes ? held.has(from) + held.has(edge.to) : 0;
        yield* walks([...path, edge.to], to, barriers + edge.barrier, exposures + edge.exposes, watched + seen);
      }
    }
    const search = new RouteSearch(places, "a", { by: "feet", speed, held });
    for (const to of asked) {
      const route = search.to(to);
      const found = route && figures(route.steps, route.barriers, route.exposures, route.watched);
      expect(found).toEqual([...walks(["a"], to)].sort(inOrder)[0]);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 400 });
});
