import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';

// V8 counts how often each block of code runs, which no load on the machine changes. It must do so from the start.
const SCRIPT = `
  import { Session } from 'node:inspector/promises';
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  const { applyTransform, createSample, seeded, settle } = await import('@maskline/core');
  const { copyPaste } = await import('@maskline/mix');

  const squares = (count, shift) => createSample({
    picture: { kind: 'encoded', file: 'unread.jpg', width: 400, height: 400 },
    instances: Array.from({ length: count }, (_, i) => {
      const [x, y] = [8 * (i % 49) + shift, 8 * Math.floor(i / 49) + shift];
      return { label: 0, shape: [[x, y, x + 4, y, x + 4, y + 4, x, y + 4]], keypoints: [x + 1, y + 1, 2] };
    }),
  });
  const steps = [];
  for (const count of [250, 1000]) {
    const [sample, donor] = [squares(count, 0), squares(count, 2)];
    const start = seeded(1, { partners: { length: 1, get: () => donor } });
    await session.post('Profiler.takePreciseCoverage');
    (await applyTransform((samples) => samples.pipe(start, copyPaste({ share: 1 })), sample)).map(settle);
    const { result } = await session.post('Profiler.takePreciseCoverage');
    const blocks = result.flatMap(({ functions }) => functions).flatMap(({ ranges }) => ranges);
    steps.push(blocks.reduce((sum, { count }) => sum + count, 0));
  }
  console.log(steps[1] / steps[0]);`;

it('takes about four times the steps for four times the instances, not sixteen', async () => {
  const flags = ['--input-type=module', '-e', SCRIPT];
  const { stdout } = await promisify(execFile)(process.execPath, flags, { cwd: import.meta.dirname });
  expect(Number(stdout)).toBeGreaterThan(3);
  expect(Number(stdout)).toBeLessThan(5.5);
});
