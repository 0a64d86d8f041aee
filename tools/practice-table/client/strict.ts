/** Names that promises, JSON, Handlebars and test tools probe for on any object. */
const PROBES = /^(then|toJSON|toHTML|nodeType|tagName|asymmetricMatch|_isMockFunction|\$\$.*|@@.*|__.*)$/;

/**
 * Makes an object, or every instance of a base class's prototype, throw when asked for a member that it lacks.
 * The trap is its prototype, so members that exist cost nothing.
 */
export function strict<T extends object>(label: string, target: T): T {
  const trap = new Proxy(Object.create(Object.getPrototypeOf(target)), {
    get(base, key, receiver): unknown {
      if (typeof key === "symbol" || key in base || PROBES.test(key)) return Reflect.get(base, key, receiver);
      throw new Error(`The practice table does not offer ${label}.${key}.`);
    },
  });
  return Object.setPrototypeOf(target, trap);
}
