import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { maskline, masklineJson, scratchFolder, words } from './support/cli.js';

const inScratch = scratchFolder();

function write(name: string, content: unknown) {
  writeFileSync(inScratch(name), JSON.stringify(content));
  return inScratch(name);
}

const found = { image_id: 1, category_id: 1, bbox: [10, 10, 20, 20], keypoints: [15, 15, 2] };
const missed = { ...found, category_id: 2 };
const truth = write('truth.json', {
  images: [{ id: 1, file_name: 'absent.jpg', width: 64, height: 64 }],
  categories: ['cat', 'dog\u001b[2J', 'eel'].map((name, i) => ({ id: i + 1, name })),
  annotations: [found, missed],
});
const half = write('half.json', [{ ...found, score: 0.5 }]);

it('prints the table and the worst classes, and needs no image', async () => {
  const { status, stdout, stderr } = await maskline('eval', truth, half);
  expect([status, stderr]).toEqual([0, '']);
  const lines = stdout.trimEnd().split('\n');
  expect(lines[1]).toBe(' Average Precision  (AP) @[ IoU=0.50:0.95 | area=   all | maxDets=100 ] = 0.500');
  expect(lines.slice(-2)).toEqual([
    expect.stringMatching(/^ {2}dog\\u001b\[2J +AP 0.000 .* 1 object, 0 detections$/),
    expect.stringMatching(/^ {2}cat +AP 1.000 .* 1 object, 1 detection$/),
  ]);
  const { stats } = await masklineJson('eval', truth, half, words('--type keypoints --sigmas 0.1'));
  expect(stats).toEqual([0.5, 0.5, 0.5, -1, -1, 0.5, 0.5, 0.5, -1, -1].map((value) => expect.closeTo(value, 12)));
});

it('fails under a given AP, and not at it', async () => {
  expect((await maskline('eval', truth, half, '--min-ap', 0.5)).status).toBe(0);
  const { status, stdout, stderr } = await maskline('eval', truth, half, '--min-ap', 0.51, '--json');
  expect([status, JSON.parse(stdout).stats.length]).toEqual([1, 12]);
  expect(stderr).toContain('is under --min-ap 0.51');
});

it.each([
  ['--select-categories dog\u001b[2J', 1, /UNKNOWN_CATEGORY: in result number 1, .* --skip-unknown \(.*half.json/],
  ['--type segm', 1, /NO_MASK: .* use --type bbox/],
  ['--type keypoints', 2, /give --sigmas one number for each/],
  ['--max-detections 5', 2, /--max-detections must be an integer of at least 10/],
])('names flags in its errors: %#', async (flags, status, message) => {
  expect(await maskline('eval', truth, half, words(flags))).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
