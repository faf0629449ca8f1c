import { createRuns, decodeCounts, encodeCounts, runsArea, runsBox } from '@maskline/masks';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pictures, SEEDED, slowRuns, thrownBy } from './reference.js';

const BLOB =
  '\\`>>c5<F9I:F<Eg0YOo0QO8H7J3L5L2N2N2O1N2O1N2O1O1O001O000000O10001N100O2O0O2N2N1O2M3N3M2M3N3K5K5I7G9C>^Oa0E<F;G9F>@b\\>';

/** In exact integers. Gives nothing for a string that is not a list of 32-bit numbers. */
function slowDecode(text: string): number[] | undefined {
  if (!/^([P-o]{0,6}[0-O])*$/.test(text)) return undefined;
  const counts: bigint[] = [];
  for (const word of text.match(/[P-o]*[0-O]/g) ?? []) {
    const digits = [...word].map((character) => (character.charCodeAt(0) - 48) & 31);
    const bits = digits.reduceRight((sum, digit) => sum * 32n + BigInt(digit), 0n);
    counts.push(BigInt.asIntN(5 * word.length, bits) + (counts.length > 2 ? counts.at(-2)! : 0n));
  }
  return counts.every((count) => count === BigInt.asIntN(32, count)) ? counts.map(Number) : undefined;
}

describe('the string codec', () => {
  it('reads a known mask and writes the same string', () => {
    const runs = createRuns(decodeCounts(BLOB), { width: 200, height: 200 });
    expect(runsArea(runs)).toBe(5917);
    expect(runsBox(runs)).toEqual([74, 26, 126, 175]);
    expect(encodeCounts(runs.counts)).toBe(BLOB);
  });

  it('round-trips any counts up to the limit', () => {
    const count = fc.oneof(fc.nat(40), fc.nat(2000), fc.nat(2 ** 31 - 1));
    const roundTrip = (counts: number[]) => {
      expect(slowDecode(encodeCounts(counts))).toEqual(counts);
      expect([...decodeCounts(encodeCounts(counts))]).toEqual(counts);
    };
    fc.assert(fc.property(fc.array(count, { maxLength: 1500, size: 'medium' }), roundTrip), SEEDED);
    roundTrip(Array.from({ length: 5000 }, (_, index) => (index % 4 < 2 ? 0 : 2 ** 31 - 1)));
  });

  it('gives the right answer or a coded error for mutated strings', () => {
    const character = fc.oneof(fc.integer({ min: 40, max: 120 }), fc.nat(0xffff)).map((c) => String.fromCharCode(c));
    const edit = fc.tuple(fc.nat(BLOB.length), fc.nat(30), character, fc.nat(9));
    const outcomes = { decoded: 0, refused: 0 };
    const check = (edits: [number, number, string, number][]) => {
      const text = edits.reduce((s, [at, cut, c, times]) => s.slice(0, at) + c.repeat(times) + s.slice(at + cut), BLOB);
      const expected = slowDecode(text);
      outcomes[expected ? 'decoded' : 'refused']++;
      if (expected) expect([...decodeCounts(text)]).toEqual(expected);
      else expect(thrownBy(() => decodeCounts(text)).code).toBe('BAD_RLE');
    };
    fc.assert(fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), check), { seed: 1, numRuns: 3000 });
    expect(Math.min(outcomes.decoded, outcomes.refused)).toBeGreaterThan(300);
  });

  it.each([-1, 0.5, NaN, 2 ** 31])('refuses to write a run of %d', (count) => {
    expect(thrownBy(() => encodeCounts([1, count]))).toMatchObject({ code: 'BAD_RLE', actual: count });
  });
});

describe('createRuns', () => {
  const size = { width: 4, height: 3 };

  it('pads short runs with background', () => {
    expect([...createRuns([4, 2], size).counts]).toEqual([4, 2, 6]);
    expect([...createRuns([4, 2, 1], size).counts]).toEqual([4, 2, 6]);
    expect([...createRuns([], size).counts]).toEqual([12]);
    expect(runsArea(createRuns(decodeCounts('PQRQ2[1\\Y2f0gNVNRhMg2'), { width: 2400, height: 2400 }))).toBe(209);
  });

  it('removes empty runs, into a buffer of its own', () => {
    const check = (picture: Parameters<typeof slowRuns>[0]) => {
      const expected = slowRuns(picture);
      const split = [...expected.counts].flatMap((count) => [count >> 1, 0, count - (count >> 1)]);
      const runs = createRuns([...split, 0, 0], picture);
      expect(runs).toEqual(expected);
      expect(runs.counts.buffer.byteLength).toBe(4 * runs.counts.length);
    };
    fc.assert(fc.property(pictures, check), SEEDED);
  });

  it('treats an Int32Array as it does a list, and copies it', () => {
    const outcome = (counts: ArrayLike<number>) => {
      try {
        return createRuns(counts, size);
      } catch (error) {
        return (error as Error).message;
      }
    };
    const check = (counts: number[]) => void expect(outcome(Int32Array.from(counts))).toEqual(outcome(counts));
    const toTwelve = (counts: number[]) => [...counts, counts.reduce((left, count) => left - count, 12)];
    const lists = fc.array(fc.integer({ min: -1, max: 6 }), { maxLength: 5 });
    fc.assert(fc.property(fc.oneof(lists, lists.map(toTwelve)), check), SEEDED);
    const given = Int32Array.of(4, 2, 6);
    expect(createRuns(given, size).counts.buffer).not.toBe(given.buffer);
  });

  it.each([
    [[4, 2, 9], 15],
    [[4, -2, 6], 8],
    [[4, 2.5, 5.5], 12],
    [[4, 2 ** 32 + 2, 6], 2 ** 32 + 12],
  ])('refuses %j with both totals', (counts, actual) => {
    const error = thrownBy(() => createRuns(counts, size));
    expect(error).toMatchObject({ code: 'BAD_RLE', expected: 12, actual });
    expect(error.message).toMatch(new RegExp(`sum to ${actual} .* has 12`));
  });

  it.each([0, -1, 1.5, NaN, 2 ** 30])('refuses a width of %d', (width) => {
    expect(thrownBy(() => createRuns([], { width, height: 2 })).code).toBe('BAD_SIZE');
  });
});
