import { MasklineError } from '@maskline/core';
import { XMLParser } from 'fast-xml-parser';
import { showSome } from '../findings.js';
import { decodeText, readBytes } from '../text-files.js';
import { type Element, elementOf, readObject, type VocObject } from './object.js';

export interface VocFile {
  readonly fileName?: string;
  readonly size: Element;
  readonly objects: readonly VocObject[];
  readonly element: Element;
}

/** Values stay text, so that a class named 007 keeps its zeros. `htmlEntities` turns on `&#233;`. */
const parser = new XMLParser({ parseTagValue: false, removeNSPrefix: true, ignorePiTags: true, htmlEntities: true });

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
