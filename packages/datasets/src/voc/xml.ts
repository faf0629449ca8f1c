import { type Box, MasklineError } from '@maskline/core';
import { toFlag, toNumber } from '@maskline/core/plugin';
import { XMLParser } from 'fast-xml-parser';
import { readText } from '../files.js';
import { show, showSome } from '../findings.js';
import { isObject } from '../options.js';
import { toName } from '../names.js';

type Element = Record<string, unknown>;

export interface VocObject {
  readonly name: string;
  readonly box: Box;
  readonly difficult: boolean;
  readonly element: Element;
}

export interface VocFile {
  readonly fileName?: string;
  readonly size: Element;
  readonly objects: readonly VocObject[];
  readonly element: Element;
}

/** Values stay text, so that a class named 007 keeps its zeros. `htmlEntities` turns on `&#233;`. */
const parser = new XMLParser({ parseTagValue: false, removeNSPrefix: true, ignorePiTags: true, htmlEntities: true });

const elementOf = (value: unknown): Element => (isObject(value) ? value : {});

export function readVocFile(file: string): VocFile {
  const text = readText(file).trim();
  if (text === '') throw new MasklineError('BAD_XML', 'the file is empty', { file });
  let document: Element;
  try {
    document = parser.parse(text, true) as Element;
  } catch (cause) {
    throw new MasklineError('BAD_XML', `not valid XML: ${(cause as Error).message}`, { file, cause });
  }
  if (!('annotation' in document)) {
    const reason = `a Pascal VOC file holds an <annotation>, but this holds <${showSome(Object.keys(document))}>`;
    throw new MasklineError('BAD_XML', reason, { file });
  }
  const element = elementOf(document.annotation);
  const objects = [element.object ?? []].flat().map((object, i) => readObject(elementOf(object), i + 1, file));
  const fileName = typeof element.filename === 'string' ? element.filename : undefined;
  return { fileName, size: elementOf(element.size), objects, element };
}

function readObject(element: Element, number: number, file: string): VocObject {
  const refuse = (code: string, rule: string, actual: unknown): never => {
    throw new MasklineError(code, `object ${number}: ${rule}, but has ${show(actual ?? 'none')}`, { file });
  };
  const { name, bndbox } = element;
  if (typeof name !== 'string' || name === '') return refuse('BAD_ANNOTATION', 'it needs one <name>', name);
  const [left, top, right, bottom] = ['xmin', 'ymin', 'xmax', 'ymax'].map((key) => toNumber(elementOf(bndbox)[key]));
  if (![left, top, right, bottom].every(Number.isFinite)) {
    refuse('BAD_BOX', 'it needs one <bndbox> with the numbers xmin, ymin, xmax and ymax', bndbox);
  }
  const difficult = element.difficult === 'Unspecified' ? false : toFlag(element.difficult);
  if (difficult === undefined) return refuse('BAD_ANNOTATION', 'it needs 0 or 1 as <difficult>', element.difficult);
  // VOC counts pixels from 1 and includes the last one.
  return { name: toName(name), box: [left - 1, top - 1, right, bottom], difficult, element };
}
