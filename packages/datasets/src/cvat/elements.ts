import { MasklineError } from '@maskline/core';
import { statOf } from '../files.js';
import { readInTurn } from '../many-files.js';
import type { DatasetOptions } from '../options.js';
import { decodeText, readPart } from '../text-files.js';
import { decoderFor } from '../voc/xml.js';

const MIB = 2 ** 20;
/** As for one entry of a COCO file. */
const [MAX_ELEMENT_MIB, MAX_NESTING] = [64, 100];

export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: XmlElement[];
  text: string;
}

export const childrenOf = (parent: XmlElement | undefined, name: string): XmlElement[] =>
  parent?.children.filter((child) => child.name === name) ?? [];
export const childOf = (parent: XmlElement, name: string): XmlElement | undefined => childrenOf(parent, name).at(0);
export const textOf = (parent: XmlElement, name: string): string => childOf(parent, name)?.text.trim() ?? '';

/** Gives each child of <annotations> to `visit`, and keeps none, so the file may be of any size. */
export async function scanAnnotations(
  file: string,
  options: DatasetOptions,
  visit: (element: XmlElement) => 'stop' | void,
): Promise<void> {
  const { SaxesParser } = await import('saxes');
  const parser = new SaxesParser();
  const refuse = (code: string, reason: string): never => {
    throw new MasklineError(code, reason, { file });
  };
  const open: XmlElement[] = [];
  let isStopped = false;
  let mibInElement = 0;

  parser.on('error', ({ message }) => {
    if (!isStopped) refuse('BAD_XML', `not valid XML, at line and column ${message}`);
  });
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length === 0 && name !== 'annotations')
      refuse('BAD_XML', `a CVAT file holds <annotations>, but this holds <${name}>`);
    if (open.length === 1 && name === 'track') {
      refuse(
        'UNREAD_LABELS',
        'this is "CVAT for video", whose tracks Maskline does not read; export the task as "CVAT for images"',
      );
    }
    if (open.length >= MAX_NESTING) refuse('BAD_XML', `nesting is past the limit of ${MAX_NESTING} levels`);
    const element = { name, attributes, children: [], text: '' };
    if (open.length > 1) open[open.length - 1].children.push(element);
    open.push(element);
  });
  const addText = (text: string): void => {
    if (open.length > 1) open[open.length - 1].text += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    const element = open.pop();
    if (!element || open.length !== 1 || isStopped) return;
    mibInElement = 0;
    isStopped = visit(element) === 'stop';
  });

  const head = await readPart(file, 0, 200);
  const decoder = decoderFor(head) ?? new TextDecoder('utf-8', { fatal: true });
  const pieces = Array.from({ length: Math.ceil((statOf(file)?.size ?? 0) / MIB) }, (_, piece) => piece);
  if (pieces.length === 0) refuse('BAD_XML', 'the file is empty');
  await readInTurn(options, 'MiB of XML', pieces, async (piece) => {
    if (isStopped) return;
    if (mibInElement++ > MAX_ELEMENT_MIB)
      refuse('FILE_TOO_LARGE', `one element is past the limit of ${MAX_ELEMENT_MIB} MiB`);
    const isLast = piece === pieces.length - 1;
    const inPieces = {
      encoding: decoder.encoding,
      decode: (bytes: Uint8Array) => decoder.decode(bytes, { stream: !isLast }),
    };
    const text = decodeText(file, await readPart(file, piece * MIB, MIB), inPieces as typeof decoder);
    parser.write(piece === 0 ? text.trimStart() : text);
    if (isLast) parser.close();
  });
}
