import { describe, expect, it } from 'vitest';
import { inPython } from '../dist/languages/python.js';

describe('a message for Python', () => {
  const steps = { isRecipe: false, stepPositions: [0, 2] };

  it.each([
    [
      'BAD_OPTION',
      "train[1].steps[0] (randomCrop): ifSmaller must be 'padIt', but is myWay",
      "transforms[2].steps[0] (random_crop): if_smaller must be 'padIt', but is myWay",
    ],
    [
      'ORDER_MISMATCH',
      'train[1] (normalize): set `allowUnusual: true`',
      'transforms[2] (normalize): set allow_unusual=True',
    ],
    [
      'UNKNOWN_OPTION',
      'train[0] (resize): unknown option max_size; did you mean maxSize?',
      'transforms[0] (resize): unknown option max_size; did you mean maxSize?',
    ],
    ['BAD_OPTION', 'collate: maskStride must be an integer', 'collate: mask_stride must be an integer'],
    ['BAD_OPTION', "train[0] (erase): not with `labels: 'keep'`", 'transforms[0] (erase): not with labels="keep"'],
    ['NORMALIZED_BYTES', 'set `deferNormalization`', 'set collate={"defer_normalization": ...}'],
    ['CHECKPOINT_MISMATCH', 'options.eval[1].size was 3 and is 4', 'transforms[2].size was 3 and is 4'],
  ])('names steps as they stand in transforms: %s %s', (code, text, expected) => {
    expect(inPython(text, 'pipeline', { ...steps, code })).toBe(expected);
  });

  it("has a recipe's options in snake case, but an unknown one as it was typed", () => {
    const about = { code: 'UNKNOWN_OPTION', isRecipe: true, typedKeys: ['skipEmty'] };
    expect(inPython('unknown option skipEmty; did you mean skipEmpty?', 'pipeline', about)).toBe(
      'unknown option skipEmty; did you mean skip_empty?',
    );
  });

  it("leaves the options of a user's module and of a JSON file as they are", () => {
    const about = { code: 'BAD_OPTION', isRecipe: false, hasModules: true };
    for (const text of ['noiseLevel must be 1', 'train[1] (resize): maxSize must be 1']) {
      expect(inPython(text, 'pipeline', about)).toBe(text);
    }
    expect(inPython('train[0] (./mine.mjs#addNoise): set `noiseLevel`', 'pipeline', { ...about, ...steps })).toBe(
      'transforms[0] (./mine.mjs#addNoise): set `noiseLevel`',
    );
  });
});
