import { readFileSync } from 'node:fs';
import { MasklineError } from '@maskline/core';
import { looking } from '../faults.js';
import { parseWhole } from '../json/read-whole.js';
import { isObject } from '../options.js';

/** Some tools write a data URL. */
export const fromBase64 = (text: string): Buffer => Buffer.from(text.replace(/^data:[^,]{0,80},/, ''), 'base64');

/** The image file inside a LabelMe file. It is read anew each time, so that memory does not grow with the images. */
export function readEmbeddedImage(file: string): Uint8Array {
  const content = parseWhole(looking(file, () => readFileSync(file)));
  if (isObject(content) && typeof content.imageData === 'string') return fromBase64(content.imageData);
  throw new MasklineError('MISSING_IMAGE', 'the file has changed, and no longer holds its image', { file });
}
