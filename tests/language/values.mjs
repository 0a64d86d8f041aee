import ts from "./typescript.mjs";

/** Stands for a part of a string that cannot be worked out from the code. */
export const HOLE = "*";

const NOTHING = ts.TypeFlags.Undefined | ts.TypeFlags.Null | ts.TypeFlags.BooleanLiteral;

/** Every string made of one choice from each list, in order. */
export const joinings = (parts) => parts.reduce((heads, tails) => heads.flatMap((a) => tails.map((b) => a + b)), [""]);

/** Makes a function that lists the strings an expression may give. `calls` are all the calls in the program. */
export function valueFinder(checker, calls) {
  function declarationOf(node) {
    const symbol = checker.getSymbolAtLocation(node);
    const isImport = symbol && symbol.flags & ts.SymbolFlags.Alias;
    return (isImport ? checker.getAliasedSymbol(symbol) : symbol)?.valueDeclaration;
  }

  function literalsOf(node) {
    const type = checker.getTypeAtLocation(node);
    const members = (type.isUnion() ? type.types : [type]).filter(({ flags }) => !(flags & NOTHING));
    return members.every((member) => member.isLiteral()) ? members.map(({ value }) => String(value)) : undefined;
  }

  function itemsOf(node) {
    if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(valuesOf);
    if (ts.isSpreadElement(node)) return itemsOf(node.expression);
    const initializer = ts.isIdentifier(node) && declarationOf(node)?.initializer;
    return initializer ? itemsOf(initializer) : [HOLE];
  }

  /** What a named function is called with, or what `list.map(...)` gives its callback. */
  function argumentsFor(parameter) {
    const { parent: holder } = parameter.parent;
    const index = parameter.parent.parameters.indexOf(parameter);
    if (ts.isCallExpression(holder) && ts.isPropertyAccessExpression(holder.expression)) {
      return index === 0 ? itemsOf(holder.expression.expression) : [HOLE];
    }
    const named = ts.isVariableDeclaration(holder) ? holder : parameter.parent;
    const callers = calls.filter(({ expression }) => {
      return ts.isIdentifier(expression) && expression.text === named.name?.text && declarationOf(expression) === named;
    });
    const passed = callers.map((call) => call.arguments[index] ?? parameter.initializer).filter(Boolean);
    return passed.length > 0 ? passed.flatMap(valuesOf) : [HOLE];
  }

  const underWay = new Set();

  /** A function may hand a parameter on to itself. */
  function once(parameter, follow) {
    if (underWay.has(parameter)) return [];
    underWay.add(parameter);
    const values = follow(parameter);
    underWay.delete(parameter);
    return values;
  }

  function valuesOf(node) {
    if (ts.isStringLiteralLike(node)) return [node.text];
    if (ts.isSpreadElement(node)) return itemsOf(node.expression);
    if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(valuesOf);
    if (ts.isCallExpression(node) && node.expression.text === "String") return valuesOf(node.arguments[0]);
    if (ts.isTemplateExpression(node)) {
      const spans = node.templateSpans.flatMap(({ expression, literal }) => [valuesOf(expression), [literal.text]]);
      return joinings([[node.head.text], ...spans]);
    }
    const literals = literalsOf(node);
    if (literals) return literals;
    const declaration = ts.isIdentifier(node) && declarationOf(node);
    if (declaration && ts.isParameter(declaration)) return once(declaration, argumentsFor);
    return declaration?.initializer && ts.isVariableDeclaration(declaration)
      ? valuesOf(declaration.initializer)
      : [HOLE];
  }

  return valuesOf;
}
