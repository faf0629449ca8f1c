import { MasklineError } from '@maskline/core';
import type * as Saxes from 'saxes';
import { showSome } from '../findings.js';
import { decodeText, readBytes } from '../text-files.js';
import { type Element, elementOf, readObject, type VocObject } from './object.js';
import { readTree } from './xml-tree.js';

export interface VocFile {
  readonly fileName?: string;
  readonly size: Element;
  readonly objects: readonly VocObject[];
  readonly element: Element;
}

/** Loaded for the first file, so that other formats do not wait for it. */
let library: Promise<typeof Saxes> | undefined;

/** The parser takes all that follows one for an entity's name, and so fails far from it. */
function hintOfAmpersand(text: string): string {
  const at = text.search(/&(?![\w#.-]+;)/);
  return at < 0 ? '' : `; the & in line ${text.slice(0, at).split('\n').length} must be written as &amp;`;
}

/** The encoding that the file states: by a byte order mark, or else in its declaration. Otherwise it is UTF-8. */
export function decoderFor(bytes: Buffer): InstanceType<typeof TextDecoder> | undefined {
  const start = bytes.toString('latin1', 0, 200);
  const mark = { '\xff\xfe': 'utf-16le', '\xfe\xff': 'utf-16be' }[start.slice(0, 2)];
  // A declaration that can be read byte by byte is not in UTF-16, whatever it says, and ASCII is part of UTF-8.
  const declared = /^\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!utf|unicode|(?:us-)?ascii)([^"']+)/i.exec(start)?.[1];
  if (!mark && !declared) return undefined;
  try {
    return new TextDecoder(mark ?? declared, { fatal: true });
  } catch {
    // It is no encoding's name, so it states nothing.
    return undefined;
  }
}

export async function readVocFile(file: string): Promise<VocFile> {
  const bytes = await readBytes(file);
  const text = decodeText(file, bytes, decoderFor(bytes)).trim();
  if (text === '') throw new MasklineError('BAD_XML', 'the file is empty', { file });
  const { SaxesParser } = await (library ??= import('saxes'));
  let document: Element;
  try {
    document = readTree(new SaxesParser(), text);
  } catch (cause) {
    const fault = (cause as Error).message.replace(/\.$/, '') + hintOfAmpersand(text);
    throw new MasklineError('BAD_XML', `not valid XML, at line and column ${fault}`, { file, cause });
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
