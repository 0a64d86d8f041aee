// Version 14 can move a window into another browser window. Its elements are then no instances of this one's classes.

type Tag = keyof HTMLElementTagNameMap;

export function isElement(target: EventTarget | null | undefined): target is HTMLElement {
  return !!target && "tagName" in target;
}

export function isTag<Name extends Tag>(
  target: EventTarget | null | undefined,
  ...names: Name[]
): target is HTMLElementTagNameMap[Name] {
  return isElement(target) && names.some((name) => name === target.localName);
}
