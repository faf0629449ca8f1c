import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { inFlags } from '../dist/languages/flags.js';
import { inPython } from '../dist/languages/python.js';

describe('an option in a message', () => {
  it.each([
    ['set `clearCrowds: true`', 'set --clear-crowds', 'set data_options={"clear_crowds": True}'],
    ["pass `split: 'val'`", 'pass --split val', 'pass split="val"'],
    ["use `onError: 'skip'`", 'use --on-error skip', 'use on_error="skip"'],
    ['a higher `memoryBudget`', 'a higher --memory-budget', 'a higher memory_budget'],
    ['`whiteLevel: 4095`', '--white-level 4095', 'data_options={"white_level": 4095}'],
    ['a higher `maxBytes`', 'a higher --set maxBytes=...', 'a higher options={"max_bytes": ...}'],
    ["`masks: 'rle'`", '--masks rle', 'masks="rle"'],
    ['a file named `cat`', 'a file named `cat`', 'a file named `cat`'],
  ])('%s', (text, flags, python) => {
    expect([inFlags(text), inPython(text)]).toEqual([flags, python]);
  });

  it('is found at the start of a refusal by the loader, but not of one by a transform', () => {
    expect(inPython('batchSize must be an integer', 'loader')).toBe('batch_size must be an integer');
    expect(inFlags('loader: worldSize must be 1', 'loader')).toBe('loader: --world-size must be 1');
    expect(inFlags('loader: host must be a module', 'loader')).toBe('loader: host must be a module');
    expect(inFlags('mine: seed must be 1', 'mine')).toBe('mine: seed must be 1');
  });

  it.skipIf(process.platform === 'win32')('stays one word of text for a shell', () => {
    const name = "it's $(echo odd); a *";
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${inFlags(`\`split: '${name}'\``)}`], { encoding: 'utf8' });
    expect(words).toBe(`--split\n${name}\n`);
  });
});
