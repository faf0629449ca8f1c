import type { Category } from '@maskline/core';
import { toId } from '@maskline/core/plugin';
import { statOf } from '../files.js';
import { JsonFault, JsonParser } from '../json/parser.js';
import { isObject } from '../options.js';
import { readPart } from '../text-files.js';
import { toCategory } from './entries.js';

const KEY = '"categories"';
/** From the end, from the start, and then further from the start, past a list of images. */
const WINDOWS = [-(2 ** 20), 2 ** 20, 2 ** 25];
/** Images may have a key of that name too. */
const TRIES = 4;

/** Another split's categories, without parsing it: a training file may be a hundred times as large. None if not found. */
export async function peekCategories(file: string): Promise<Category[]> {
  const size = statOf(file)?.size ?? 0;
  for (const window of WINDOWS) {
    const length = Math.min(Math.abs(window), size);
    const part = await readPart(file, window < 0 ? size - length : 0, length);
    const categories = categoriesIn(part, window < 0);
    if (categories || length === size) return categories ?? [];
  }
  return [];
}

function categoriesIn(part: Buffer, fromEnd: boolean): Category[] | undefined {
  let place = fromEnd ? part.lastIndexOf(KEY) : part.indexOf(KEY);
  for (let tries = 0; place >= 0 && tries < TRIES; tries++) {
    const list = valueOfKey(part.subarray(place));
    const categories = (Array.isArray(list) ? (list as unknown[]) : []).filter(isObject).flatMap((entry) => {
      const id = toId(entry.id);
      return id === undefined ? [] : [toCategory(id, entry)];
    });
    if (categories.length > 0) return [...new Map(categories.map((each) => [each.id, each])).values()];
    place = fromEnd ? part.subarray(0, place).lastIndexOf(KEY) : part.indexOf(KEY, place + 1);
  }
  return undefined;
}

function valueOfKey(text: Buffer): unknown {
  const parser = new JsonParser(Buffer.concat([text.subarray(0, 2 ** 22), Buffer.of(0)]));
  try {
    parser.key();
    return parser.value();
  } catch (error) {
    if (error instanceof JsonFault) return undefined;
    throw error;
  }
}
