import { execFileSync, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { finished, LAUNCHER, scratchFolder, start, words } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();

describe.runIf(process.platform === 'linux')('on Linux', () => {
  it.each([0, 1])('ends after a pipe that nobody writes (%i workers)', async (workers) => {
    const dataset = await writeSmallCoco(at(`pipe-${workers}`), 2);
    rmSync(at(`pipe-${workers}`, 'images', '1.jpg'));
    execFileSync('mkfifo', [at(`pipe-${workers}`, 'images', '1.jpg')]);
    const outcome = await finished(start('run', dataset, words(`--recipe identity --timeout 1 --workers ${workers}`)));
    expect(outcome).toMatchObject({ status: 1, stderr: expect.stringMatching(/TIMEOUT.*1\.jpg/) });
  });

  it('names a limit on address space, with a way out that works', async () => {
    const dataset = await writeSmallCoco(at('limited'), 2);
    const flags = words('--recipe identity --workers 0 --on-error skip');
    const args = ['-c', 'ulimit -v 16000000; exec "$@"', 'sh', process.execPath, LAUNCHER, 'run', dataset, ...flags];
    const run = (NODE_OPTIONS: string) => finished(spawn('sh', args, { env: { ...process.env, NODE_OPTIONS } }));
    const { status, stderr } = await run('');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/NO_ADDRESS_SPACE.*ulimit -v/)]);
    expect(await run(/NODE_OPTIONS=([\w-]+)/.exec(stderr)![1])).toMatchObject({ status: 0 });
  });
});
