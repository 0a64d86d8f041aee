// Shortcuts through the parts of jsdom that cost the headless tests most. None changes what a page does.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { JSDOM, VirtualConsole } = require("jsdom");
const inside = (path) => require(`jsdom/lib/jsdom/living/${path}.js`);
const { implForWrapper, implSymbol, wrapperSymbol, ctorRegistrySymbol } = inside("generated/utils");
const { domSymbolTree } = inside("helpers/internal-constants");
const { createElement } = inside("helpers/create-element");
const parse5 = createRequire(require.resolve("jsdom"))("parse5");

const HTML = "http://www.w3.org/1999/xhtml";
const attributeOf = (element, name) => element._attributesByNameMap.get(name)?.[0]._value;

// jsdom builds a style declaration for every element, and few are ever read.
for (const name of ["HTMLElement", "SVGElement"]) {
  const { prototype } = inside(`nodes/${name}-impl`).implementation;
  const build = prototype._initElementCSSInlineStyle;
  prototype._initElementCSSInlineStyle = () => {};
  Object.defineProperty(prototype, "_style", {
    get() {
      const wasSetting = this._settingCssText;
      build.call(this);
      this._settingCssText = true;
      this._style.cssText = attributeOf(this, "style") ?? "";
      this._settingCssText = wasSetting;
      return this._style;
    },
    set(value) {
      Object.defineProperty(this, "_style", { value });
    },
  });
}

const { prototype: nodePrototype } = inside("nodes/Node-impl").implementation;
const { _liveRanges, _detach, isEqualNode } = nodePrototype;
const NO_RANGES = [];

nodePrototype._liveRanges = function () {
  return this._referencedRanges.size === 0 ? NO_RANGES : _liveRanges.call(this);
};

nodePrototype._detach = function () {
  if (this._attached) _detach.call(this);
};

function isSameTree(one, other) {
  if (one.nodeType !== other.nodeType) return false;
  if (one.nodeType === 3) return one._data === other._data;
  if (one.nodeType !== 1) return isEqualNode.call(one, other);
  const attributes = one._attributeList;
  if (one._localName !== other._localName || one._namespaceURI !== other._namespaceURI) return false;
  if (attributes.length !== other._attributeList.length) return false;
  for (const each of attributes) if (attributeOf(other, each._qualifiedName) !== each._value) return false;
  let [child, twin] = [domSymbolTree.firstChild(one), domSymbolTree.firstChild(other)];
  for (; child && twin; child = domSymbolTree.nextSibling(child), twin = domSymbolTree.nextSibling(twin)) {
    if (!isSameTree(child, twin)) return false;
  }
  return child === twin;
}

nodePrototype.isEqualNode = function (other) {
  return other !== null && isSameTree(this, other);
};

/** Makes the object that a page sees only when a page asks for the node, as it does for few attributes and texts. */
function wrapOnDemand(Class, name) {
  Object.defineProperty(Class.prototype, wrapperSymbol, {
    get() {
      const { prototype } = this._globalObject[ctorRegistrySymbol][name];
      return (this._wrapper ??= Object.create(prototype, { [implSymbol]: { value: this, configurable: true } }));
    },
  });
}

class ParsedText extends inside("nodes/Text-impl").implementation {}
wrapOnDemand(ParsedText, "Text");

/** jsdom's attribute, without what only a node in a tree needs. */
class ParsedAttribute {
  nodeType = 2;
  specified = true;

  constructor(element, document, { name, value, prefix, namespace }) {
    this._globalObject = document._globalObject;
    this._ownerDocument = document;
    this._element = element;
    this._namespace = namespace ?? null;
    this._namespacePrefix = prefix || null;
    this._localName = name;
    this._value = value;
  }
}
Object.setPrototypeOf(ParsedAttribute.prototype, inside("attributes/Attr-impl").implementation.prototype);
wrapOnDemand(ParsedAttribute, "Attr");

/** These act on their attributes as they get them. */
const WATCHING_ATTRIBUTES = new Set(["input", "option", "select", "details", "img", "canvas"]);
/** Markup that jsdom must build itself, since the parser does more for it than put nodes in a tree. */
const NOT_PLAIN = /<(!|template|form|style|script|slot|iframe|link|base)|\sis=/i;

/** Builds new nodes under a parent that is in no page. jsdom would tell each ancestor of each node and attribute. */
function build(parent, nodes, document) {
  for (const { tagName, namespaceURI, attrs, childNodes, value } of nodes) {
    if (!tagName) {
      domSymbolTree.appendChild(parent, new ParsedText(document._globalObject, [value], { ownerDocument: document }));
      continue;
    }
    const element = createElement(document, tagName, namespaceURI);
    const isWatching = WATCHING_ATTRIBUTES.has(tagName);
    for (const parsed of attrs) {
      const attribute = new ParsedAttribute(element, document, parsed);
      element._attributeList.push(attribute);
      element._attributesByNameMap.set(attribute._qualifiedName, [attribute]);
      if (isWatching || parsed.name.startsWith("on")) element._attrModified(parsed.name, parsed.value, null);
    }
    build(element, childNodes, document);
    // A list that the element has made of its children is out of date.
    element._version++;
    if (tagName === "select") element._askedForAReset();
    if (tagName === "textarea") element._childTextContentChangeSteps();
    domSymbolTree.appendChild(parent, element);
  }
}

const MAX_PARSED = 200;
const parsed = new Map();

/** Tests draw the same few windows again and again, so the latest are kept. */
function parse(markup, tag) {
  const key = `${tag} ${markup}`;
  const context = parse5.defaultTreeAdapter.createElement(tag, HTML, []);
  const nodes = parsed.get(key) ?? parse5.parseFragment(context, markup, { scriptingEnabled: false }).childNodes;
  parsed.delete(key);
  parsed.set(key, nodes);
  if (parsed.size > MAX_PARSED) parsed.delete(parsed.keys().next().value);
  return nodes;
}

const { prototype: elementPrototype } = inside("nodes/Element-impl").implementation;
const innerHTML = Object.getOwnPropertyDescriptor(elementPrototype, "innerHTML");

function setInnerHTML(markup) {
  if (this._namespaceURI !== HTML || NOT_PLAIN.test(markup)) return innerHTML.set.call(this, markup);
  const target = this._templateContents ?? this;
  const document = target._ownerDocument;
  const nodes = parse(markup, this._localName);
  const isAlone = !domSymbolTree.parent(target) && !domSymbolTree.hasChildren(target);
  if (isAlone && ["div", "template"].includes(this._localName)) {
    build(target, nodes, document);
    return target._modified();
  }
  const fragment = document.createDocumentFragment();
  build(fragment, nodes, document);
  target._replaceAll(fragment);
}

Object.defineProperty(elementPrototype, "innerHTML", { ...innerHTML, set: setInnerHTML });

/** A tag, a class, an id, or an `id` or `data-` attribute with or without a value. */
const PART = /^([a-z][a-z\d]*)|\.([a-z][\w-]*)|#([a-z][\w-]*)|\[(id|data-[a-z-]+)(?:="([\w-]+)")?\]/g;

function testOfPart([, tag, className, id, name, value]) {
  if (tag) return (element) => element._localName === tag;
  if (id) return (element) => attributeOf(element, "id") === id;
  if (value) return (element) => attributeOf(element, name) === value;
  if (name) return (element) => attributeOf(element, name) !== undefined;
  const word = new RegExp(`(^|[ \\t\\n\\f\\r])${className}($|[ \\t\\n\\f\\r])`);
  return (element) => word.test(attributeOf(element, "class") ?? "");
}

const both = (one, other) => (node) => one(node) && other(node);
const either = (one, other) => (node) => one(node) || other(node);
const isElement = (node) => node.nodeType === 1;

const within = (isAncestor, test) =>
  both(test, (node) => {
    for (let above = domSymbolTree.parent(node); above; above = domSymbolTree.parent(above)) {
      if (isAncestor(above)) return true;
    }
    return false;
  });

/** Undefined unless each selector of the list is made of such parts alone, with spaces for descendants. */
function compile(selectors) {
  const list = selectors.split(", ").map((selector) => selector.split(" "));
  if (list.flat().some((step) => step === "" || step.replace(PART, "") !== "")) return undefined;
  const testOfStep = (step) => [...step.matchAll(PART)].map(testOfPart).reduce(both, isElement);
  return list.map((steps) => steps.map(testOfStep).reduce(within)).reduce(either);
}

const compiled = new Map();

function testOf(selectors) {
  if (!compiled.has(selectors)) compiled.set(selectors, compile(selectors));
  return compiled.get(selectors);
}

function descendants(parent, test, limit, found = []) {
  let node = domSymbolTree.firstChild(parent);
  for (; node && found.length < limit; node = domSymbolTree.nextSibling(node)) {
    if (test(node)) found.push(node);
    if (node.nodeType === 1) descendants(node, test, limit, found);
  }
  return found;
}

/** jsdom's own engine, which walks the tree through its public wrappers, still answers every other selector. */
function answerPlainSelectors(document) {
  const engine = document._domSelector;
  const { matches, querySelector, querySelectorAll } = engine;
  engine.matches = (selectors, node) => testOf(selectors)?.(node) ?? matches(selectors, node);
  engine.querySelector = (selectors, root) => {
    const test = testOf(selectors);
    if (test) return descendants(root, test, 1)[0] ?? null;
    const isChild = selectors.startsWith(":scope > ") && !/[ ,]/.test(selectors.slice(9)) && testOf(selectors.slice(9));
    if (isChild) return domSymbolTree.childrenToArray(root).find(isChild) ?? null;
    const isFocusElsewhere = selectors === ":focus" && !root.contains(document.activeElement);
    return isFocusElsewhere ? null : querySelector(selectors, root);
  };
  engine.querySelectorAll = (selectors, root) => {
    const test = testOf(selectors);
    return test ? descendants(root, test, Infinity) : querySelectorAll(selectors, root);
  };
}

const PAGE = '<head><title>Practice table</title></head><body class="theme-dark">';

/** Makes a window that has been used like a new one. */
export function emptyWindow(window) {
  const { document, customElements } = window;
  for (const target of [window, document]) implForWrapper(target)._eventListeners = Object.create(null);
  implForWrapper(customElements)._customElementDefinitions = [];
  const page = Object.assign(document.createElement("html"), { lang: "en" });
  document.documentElement.replaceWith(page);
  page.innerHTML = PAGE;
}

export function createWindow(onError) {
  const virtualConsole = new VirtualConsole().on("jsdomError", (error) => onError(error.cause ?? error));
  const dom = new JSDOM(`<!doctype html><html lang="en">${PAGE}`, { runScripts: "outside-only", virtualConsole });
  answerPlainSelectors(implForWrapper(dom.window.document));
  return dom.getInternalVMContext();
}
