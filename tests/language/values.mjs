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

  /** The expressions that callers give for a parameter of a named function. */
  function passedFor(parameter) {
    const { parent: holder, parameters } = parameter.parent;
    const named = ts.isVariableDeclaration(holder) ? holder : parameter.parent;
    const isCaller = ({ expression }) =>
      ts.isIdentifier(expression) && expression.text === named.name?.text && declarationOf(expression) === named;
    const index = parameters.indexOf(parameter);
    return calls.filter(isCaller).flatMap((call) => call.arguments[index] ?? parameter.initializer ?? []);
  }

  /** What a named function is called with, or what `list.map(...)` gives its callback. */
  function argumentsFor(parameter) {
    const { parent: holder, parameters } = parameter.parent;
    if (ts.isCallExpression(holder) && ts.isPropertyAccessExpression(holder.expression)) {
      return parameter === parameters[0] ? itemsOf(holder.expression.expression) : [HOLE];
    }
    const passed = passedFor(parameter);
    return passed.length > 0 ? passed.flatMap(valuesOf) : [HOLE];
  }

  /** For `command.type`, if every caller spells the command out. That is often fewer values than its type allows. */
  function spelledOut({ expression, name }) {
    const declaration = ts.isIdentifier(expression) && declarationOf(expression);
    const passed = declaration && ts.isParameter(declaration) ? passedFor(declaration) : [];
    const fields = passed.map(
      ({ properties }) => properties?.find((field) => field.name?.text === name.text)?.initializer,
    );
    return fields.length > 0 && fields.every(Boolean) ? fields.flatMap(valuesOf) : undefined;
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
    const literals = (ts.isPropertyAccessExpression(node) && spelledOut(node)) || literalsOf(node);
    if (literals) return literals;
    const declaration = ts.isIdentifier(node) && declarationOf(node);
    if (declaration && ts.isParameter(declaration)) return once(declaration, argumentsFor);
    return declaration?.initializer && ts.isVariableDeclaration(declaration)
      ? valuesOf(declaration.initializer)
      : [HOLE];
  }

  return valuesOf;
}
