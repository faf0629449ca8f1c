import type { SaxesParser } from 'saxes';
import type { Element } from './object.js';

const MAX_NESTING = 100;
/** The characters that a file's own entities may stand for, in all. */
const MAX_EXPANSION = 100_000;

/** Breaches of XML's rules that scripts commit, and that leave no doubt about the elements. */
const HARMLESS = [
  /: (undefined entity|disallowed character\.|the string "]]>"|inappropriately located doctype)/,
  // These are all about the declaration.
  /XML declaration|without a target|: (expected (the name|one of)|did not expect|whitespace required)|must match|be quoted/,
];

/** HTML's entities that files are read with, though XML does not have them. */
// prettier-ignore
const HTML_ENTITIES = {
  nbsp: '\u00a0', copy: '©', reg: '®', trade: '™', mdash: '—', ndash: '–', hellip: '…', laquo: '«', raquo: '»',
  lsquo: '‘', rsquo: '’', ldquo: '“', rdquo: '”', bull: '•', para: '¶', sect: '§', deg: '°', frac12: '½', frac14: '¼',
  frac34: '¾', cent: '¢', pound: '£', curren: '¤', yen: '¥', euro: '€', dollar: '$', fnof: 'ƒ', inr: '₹', af: '؋',
  birr: 'ብር', peso: '₱', rub: '₽', won: '₩', yuan: '¥', cedil: '¸',
};

interface OpenElement {
  children?: Element;
  text: string;
}

/**
 * The root element under its name. An element is its trimmed text, or else an object of its children, in which a
 * repeated name is a list. Values stay text, so that a class named 007 keeps its zeros. Attributes are left out.
 */
export function readTree(parser: SaxesParser, xml: string): Element {
  const parents: OpenElement[] = [];
  let current: OpenElement = { children: {}, text: '' };
  let pending = '';
  let hasBadReference = false;
  // Dashes in a comment do no harm, but the parser reads on past an end that has one too many.
  const refuseOverrun = (comment: string): unknown => comment.includes('-->') && parser.fail('a comment ends in --->.');
  const endText = (): void => {
    current.text += pending.trim();
    pending = '';
  };
  if (xml.includes('&')) defineEntities(parser);
  parser.on('error', (error) => {
    if (error.message.endsWith('malformed character entity.')) hasBadReference = true;
    else if (error.message.endsWith('malformed comment.')) parser.on('comment', refuseOverrun);
    else if (!HARMLESS.some((kind) => kind.test(error.message))) throw error;
  });
  parser.on('text', (text) => {
    // A reference to a character that XML forbids comes as it was written, and stands for nothing.
    pending += hasBadReference ? text.replace(/&#x?[\da-f]+;/gi, '') : text;
    hasBadReference = false;
  });
  parser.on('cdata', (text) => {
    endText();
    current.text += text;
  });
  parser.on('opentag', () => {
    endText();
    if (parents.push(current) > MAX_NESTING + 1) parser.fail(`nesting is past the limit of ${MAX_NESTING} levels.`);
    current = { children: undefined, text: '' };
  });
  parser.on('closetag', ({ name }) => {
    endText();
    const { children, text } = current;
    if (children && text) children['#text'] = text;
    current = parents.pop()!;
    const withoutPrefix = name.slice(name.indexOf(':') + 1);
    if (withoutPrefix === '__proto__') parser.fail('no element may be named __proto__.');
    addChild((current.children ??= {}), withoutPrefix, children ?? text);
  });
  parser.write(xml).close();
  return current.children!;
}

function addChild(children: Element, name: string, child: unknown): void {
  if (!Object.hasOwn(children, name)) children[name] = child;
  else if (Array.isArray(children[name])) children[name].push(child);
  else children[name] = [children[name], child];
}

/** An entity of the file's own is plain text: it names no other entity, and no file. */
function defineEntities(parser: SaxesParser): void {
  Object.assign(parser.ENTITIES, HTML_ENTITIES);
  let expanded = 0;
  parser.on('doctype', (doctype) => {
    if (/<!ENTITY[^"'>]*\s(SYSTEM|PUBLIC)\s/.test(doctype)) parser.fail('entities from other files are not read.');
    for (const [, name, , value] of doctype.matchAll(/<!ENTITY\s+([\w.-]+)\s+(["'])([^&<]*?)\2/g)) {
      const get = (): string => {
        if ((expanded += value.length) > MAX_EXPANSION)
          parser.fail(`entities expand past ${MAX_EXPANSION} characters.`);
        return value;
      };
      Object.defineProperty(parser.ENTITIES, name, { get, configurable: true });
    }
  });
}
