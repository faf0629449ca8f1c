import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom, isMasklineError } from '@maskline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseJson } from '../dist/json/parser.js';
import { MAX_ELEMENT_BYTES, scanJson } from '../dist/json/scan.js';
import { cocoText, errorOf, folderOf, openText, SQUARE } from './support.js';

/** Puts together what the scanner hands over. */
async function scanned(file: string, content: string | Uint8Array, windowBytes?: number): Promise<unknown> {
  writeFileSync(file, content);
  const members: [string, unknown][] = [];
  let whole: unknown[] | undefined;
  const list = (key?: string) => {
    const elements: unknown[] = [];
    if (key === undefined) whole = elements;
    else members.push([key, elements]);
    return (element: unknown) => void elements.push(element);
  };
  await scanJson(file, { list, member: (key, value) => void members.push([key, value]) }, windowBytes);
  return whole ?? Object.fromEntries(members);
}

const scratchFile = () => join(folderOf({}), 'file.json');
const plain = (value: unknown) => JSON.stringify(value, (_, each) => (typeof each === 'bigint' ? Number(each) : each));

describe('the JSON scanner', () => {
  it('equals JSON.parse wherever its window ends', async () => {
    const file = scratchFile();
    const value = fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 });
    const documents = fc.dictionary(fc.string(), fc.oneof(value, fc.array(value, { maxLength: 4 })), { maxKeys: 3 });
    await fc.assert(
      fc.asyncProperty(documents, fc.integer({ min: 1, max: 40 }), fc.boolean(), async (document, window, indented) => {
        const text = JSON.stringify(document, null, indented ? '\t' : undefined);
        expect(plain(await scanned(file, text, window))).toBe(plain(JSON.parse(text)));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('rounds every decimal as JSON.parse does', () => {
    const numbers = fc.stringMatching(/^-?(0|[1-9]\d{0,9})\.\d{1,12}(e-?\d{1,2})?$/);
    fc.assert(
      fc.property(numbers, (text) => Object.is(parseJson(text), JSON.parse(text))),
      { seed: 2, numRuns: 5000 },
    );
  });

  it("gives JSON.parse's answer or a coded error for mutated text", async () => {
    const file = scratchFile();
    const original = cocoText([{ segmentation: [SQUARE], area: '=-1.5e3', note: 'a\\"é', seen: [true, null, {}] }]);
    const random = createRandom(3);
    const outcomes = { parsed: 0, refused: 0 };
    for (let round = 0; round < 1500; round++) {
      const letters = [...original];
      for (let edits = random.integer(1, 2); edits > 0; edits--) {
        const inserted = random.chance(0.7) ? [random.pick([...'{}[]",:\\ \n\0-+.e019tu'])] : [];
        letters.splice(random.integer(0, letters.length), random.pick([0, 1, 1, 2, 500]), ...inserted);
      }
      const text = letters.join('');
      const actual = await scanned(file, text, random.integer(30, 400)).catch((error) => error);
      let expected;
      try {
        expected = JSON.parse(text);
      } catch {
        expect(isMasklineError(actual) && actual.code, text).toMatch(/^BAD_(JSON|ENCODING)$/);
        outcomes.refused++;
        continue;
      }
      expect(plain(actual), text).toBe(plain(expected));
      outcomes.parsed++;
    }
    expect(Math.min(outcomes.parsed, outcomes.refused)).toBeGreaterThan(200);
  });

  it("reads Python's words, long integers and a byte order mark across any window", async () => {
    const file = scratchFile();
    const text = '\ufeff{"a":[NaN,-Infinity,Infinity,9007199254740993,-9007199254740993,9007199254740991],"b":-0}';
    for (let window = 1; window < 30; window++) {
      expect(await scanned(file, text, window)).toEqual({
        a: [NaN, -Infinity, Infinity, 9007199254740993n, -9007199254740993n, 9007199254740991],
        b: -0,
      });
    }
  });

  it('keeps __proto__ as a plain key', () => {
    const value = parseJson('{"__proto__":{"bbox":1}}') as object;
    expect([Object.keys(value), 'bbox' in value]).toEqual([['__proto__'], false]);
  });

  it.each([
    ['', 'BAD_JSON', /file is empty/],
    ['{"images":[{"id":1', 'BAD_JSON', /cut short after 18 bytes/],
    ['{"images":[{"id":1,}]}', 'BAD_JSON', /at byte 19/],
    ['{"images":[]}\n{"images":[]}', 'BAD_JSON', /text follows the end/],
    ['{"images":[],"images":[]}', 'BAD_JSON', /given twice/],
    [`{"info":${'['.repeat(1e6)}`, 'JSON_LIMIT', /100 levels/],
    [Buffer.from('\ufeff{}', 'utf16le'), 'BAD_ENCODING', /UTF-16/],
    [Buffer.from('{"info":"café"}', 'latin1'), 'BAD_ENCODING', /UTF-8/],
  ])('explains bad text %#', async (text, code, message) => {
    const error = await errorOf(() => openText(text));
    expect(error).toMatchObject({ code, kind: 'data', message: expect.stringMatching(message) });
    expect(error.file).toMatch(/instances\.json$/);
  });

  it('refuses an element past the size limit', async () => {
    const error = await errorOf(() => openText(`{"annotations":[{"note":"${'x'.repeat(MAX_ELEMENT_BYTES)}"}]}`));
    expect(error).toMatchObject({ code: 'JSON_LIMIT', message: expect.stringContaining('64 MiB') });
  });
});
