import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

const examples = new URL('../examples/', import.meta.url);

const OUTPUTS: Record<string, unknown[]> = {
  'many-instances.js': [
    '513 instances; the last box is 60, 25, 64, 29',
    '5000 instances; the last box is 495, 245, 499, 249',
  ],
  'mixed-sizes.js': [
    'images: 3 x 3 x 416 x 608',
    'image 0: 100.00, 50.00, 300.00, 250.00',
    'image 1: 10.00, 20.00, 600.00, 470.00',
    'image 2: 333.00, 111.00, 444.00, 222.00',
  ],
  'mask-forms.js': Array(3).fill('area 9, box 1, 1, 3, 3, counts 935000o0'),
  'empty-samples.js': [
    expect.stringMatching(/^skipEmpty false: .*sample(?=.*0)( [01]{4}){4}$/),
    'skipEmpty true: instances in each sample 1111 1111 1111 1111',
  ],
  'multi-crop.js': ['float32 [16,224,224,3]', expect.stringMatching(/^SCALE_MISMATCH: .*set `scale: '0-1'`/)],
};

it.each(Object.entries(OUTPUTS))('examples/%s prints what it should', (name, lines) => {
  const output = execFileSync(process.execPath, [fileURLToPath(new URL(name, examples))], { encoding: 'utf8' });
  expect(output.trimEnd().split('\n')).toEqual(lines);
});
