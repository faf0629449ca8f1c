// TypeScript's option types and doc comments, said in Python.
import ts from 'typescript';

/** @param {string} name */
export const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const KEYWORDS = new Map([
  [ts.SyntaxKind.NumberKeyword, 'float'],
  [ts.SyntaxKind.BooleanKeyword, 'bool'],
  [ts.SyntaxKind.StringKeyword, 'str'],
]);

/** Types that are not spelled out. `_steps.py` defines these names. */
const NAMED = new Map([
  ['Range', 'Range'],
  ['SizeOption', 'Size'],
  ['ColorOption', 'Color'],
  ['Transform', 'Sequence[Step]'],
]);

/** @param {string[]} values */
const literal = (values) => `Literal[${values.map((value) => JSON.stringify(value)).join(', ')}]`;

/**
 * Read from the declaration, since the checker's types have lost their aliases.
 * @param {ts.TypeChecker} checker
 * @param {ts.TypeNode} node
 * @returns {string}
 */
export function pythonType(checker, node) {
  /** @param {ts.TypeNode} inner */
  const convert = (inner) => pythonType(checker, inner);
  /** @param {ts.TypeNode} inner */
  const textOf = (inner) =>
    ts.isLiteralTypeNode(inner) && ts.isStringLiteral(inner.literal) ? [inner.literal.text] : [];

  const keyword = KEYWORDS.get(node.kind);
  if (keyword) return keyword;
  if (textOf(node).length > 0) return literal(textOf(node));
  if (ts.isTypeOperatorNode(node) || ts.isParenthesizedTypeNode(node) || ts.isNamedTupleMember(node)) {
    return convert(node.type);
  }
  if (ts.isUnionTypeNode(node)) {
    const texts = node.types.flatMap(textOf);
    const others = node.types.filter((each) => textOf(each).length === 0).map(convert);
    return [...others, ...(texts.length > 0 ? [literal(texts)] : [])].join(' | ');
  }
  if (ts.isArrayTypeNode(node)) {
    // In data, one transform is a list of steps already.
    return node.elementType.getText() === 'Transform'
      ? convert(node.elementType)
      : `Sequence[${convert(node.elementType)}]`;
  }
  if (ts.isTupleTypeNode(node)) {
    const parts = node.elements.map(convert).join(', ');
    return parts === 'float, float' ? 'Range' : `Sequence[${convert(node.elements[0])}]`;
  }
  const named = NAMED.get(node.getText());
  if (named) return named;
  const type = checker.getTypeFromTypeNode(node);
  const members = type.flags & ts.TypeFlags.Object ? type.getProperties() : [];
  /** @param {ts.Symbol} member */
  const isNumber = (member) => checker.getNonNullableType(checker.getTypeOfSymbol(member)).flags & ts.TypeFlags.Number;
  if (members.length > 0 && members.every(isNumber))
    return `Mapping[${literal(members.map(({ name }) => name))}, float]`;
  const alias = type.aliasSymbol?.declarations?.find(ts.isTypeAliasDeclaration);
  if (alias && ts.isTypeReferenceNode(node)) return convert(alias.type);
  throw new Error(`${node.getSourceFile().fileName}: scripts/python-types.js knows no Python for ${node.getText()}`);
}

/**
 * @param {string} comment
 * @param {ReadonlySet<string>} names Those that Python spells in snake case.
 */
export const pythonWords = (comment, names) =>
  comment
    .replace(/`(\w+)`/g, (whole, name) => (names.has(name) ? `\`${snakeCase(name)}\`` : whole))
    .replace(/(?<=Default:? |`)(true|false)\b/g, (word) => (word === 'true' ? 'True' : 'False'))
    .replace(/\s+/g, ' ')
    .replaceAll('\\', '\\\\');
