import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { readBatchFolder } from './support/batch-files.js';
import { finished, hashFolder, LAUNCHER, maskline, masklineJson, scratchFolder, words } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();

describe('a dataset with a missing image, a cut one and a malformed mask', () => {
  let dataset: string;
  beforeAll(async () => {
    dataset = await writeSmallCoco(at('bad'), 9, ({ annotations }) => {
      annotations[2].segmentation = { size: [40, 51], counts: [4, 2, 9000] };
    });
    rmSync(at('bad', 'images', '1.jpg'));
    writeFileSync(at('bad', 'images', '2.jpg'), readFileSync(at('bad', 'images', '2.jpg')).subarray(0, -150));
  });

  // Rank r of 3 evaluates image r + 1 first.
  const FAULTS = [/1\.jpg, image 1\)/, /2\.jpg, image 2\)/, /image 3, annotation 103\)/];
  it.each([0, 1, 2].flatMap((rank) => [0, 1].map((workers) => [rank, workers])))(
    'stops at fault %i with its file and id (%i workers)',
    async (rank, workers) => {
      const flags = words(`--recipe identity --eval --world-size 3 --rank ${rank} --workers ${workers} --json`);
      const { status, stdout, stderr } = await maskline('run', dataset, flags);
      expect([status, stdout]).toEqual([1, '']);
      const lastLine = stderr.trimEnd().split('\n').at(-1);
      expect(lastLine).toMatch(FAULTS[rank]);
      expect(lastLine).toMatch(/^error [A-Z_]+: .*\.(jpg|json)/);
    },
  );

  it('gives the same full batches with --on-error skip, within its budget', async () => {
    const flags = words('--recipe identity --on-error skip --batch-size 3');
    for (const workers of [0, 2]) {
      const options = ['--error-budget', '0.4', '--workers', String(workers), '--out', at(`skip${workers}`)];
      expect((await masklineJson('run', dataset, flags, options)).badFiles).toHaveLength(3);
    }
    expect(hashFolder(at('skip2'))).toEqual(hashFolder(at('skip0')));
    const ids = readBatchFolder(at('skip0')).flatMap(({ imageIds }) => imageIds);
    expect([ids.length, Math.min(...ids)]).toEqual([9, 4]);
    const overBudget = await maskline('run', dataset, flags, '--workers', 0);
    expect(overBudget).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/TOO_MANY_BAD_FILES.*--error-budget/),
    });
  });

  it('fails the check, which finds the cut file when it decodes', async () => {
    const quick = await maskline('check', dataset, '--json');
    const report = JSON.parse(quick.stdout);
    expect([quick.status, report.images, report.annotations]).toEqual([1, 9, 9]);
    expect(report.findings).toHaveLength(2);
    expect(report.findings).toContainEqual(expect.objectContaining({ code: 'BAD_RLE', severity: 'error', count: 1 }));
    const { stdout } = await maskline('check', dataset, '--decode');
    for (const part of ['1.jpg', '2.jpg', 'annotation 103', '3 errors and 0 warnings']) expect(stdout).toContain(part);
  });
});

describe('maskline check', () => {
  it('passes with warnings, counts classes, and keeps their names off the terminal', async () => {
    const dataset = await writeSmallCoco(at('warned'), 3, ({ annotations, categories }) => {
      annotations[0].bbox = [30, 6, 10, 10];
      categories[0].name = 'a\u001b[2Jb';
    });
    const { status, stdout } = await maskline('check', dataset);
    expect(status).toBe(0);
    expect(stdout).toMatch(/a\\u001b\[2Jb +2 instances on 2 images[^]*warning BOX_MASK_MISMATCH \(1\)/);
  });

  it('reports a file that is not JSON as a finding', async () => {
    writeFileSync(at('cut.json'), '{"images": [');
    const { status, stdout } = await maskline('check', at('cut.json'), '--json');
    expect([status, JSON.parse(stdout).findings]).toMatchObject([1, [{ code: 'BAD_JSON', severity: 'error' }]]);
  });
});

describe.runIf(process.platform === 'linux')('input past a limit, in a process capped at 1 GiB', () => {
  let kibibytes: number;
  // Node 24 maps 512 MiB for each thread's code, which count though they are never touched. Node 20 idles under 64 MiB.
  beforeAll(() => {
    const idle = `new worker_threads.Worker('setInterval(() => {}, 1000)', { eval: true }).on('online', () => {
      console.log(/VmData:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]);
      process.exit();
    })`;
    kibibytes = Number(execFileSync(process.execPath, ['--eval', idle], { encoding: 'utf8' })) + (1024 - 64) * 1024;
  });

  async function expectRefusal(code: string, ...args: string[]) {
    const node = [process.execPath, '--max-old-space-size=256', LAUNCHER, 'run', ...args, '--workers', '1'];
    const { status, stderr } = await finished(
      spawn('sh', ['-c', `ulimit -d ${kibibytes} && exec "$@"`, 'sh', ...node]),
    );
    expect([status, stderr.trimEnd().split('\n').at(-1)]).toEqual([1, expect.stringContaining(`error ${code}:`)]);
  }

  it('is refused for a header of 60,000 x 60,000', async () => {
    const dataset = await writeSmallCoco(at('huge'), 1);
    const jpeg = readFileSync(at('huge', 'images', '1.jpg'));
    const frame = jpeg.indexOf(Buffer.from([0xff, 0xc0]));
    for (const offset of [5, 7]) jpeg.writeUInt16BE(60_000, frame + offset);
    writeFileSync(at('huge', 'images', '1.jpg'), jpeg);
    await expectRefusal('TOO_MANY_PIXELS', dataset, '--recipe', 'identity');
  });

  it('is refused for a resize to 60,000 x 60,000', async () => {
    await expectRefusal(
      'TOO_MANY_PIXELS',
      await writeSmallCoco(at('small'), 1),
      ...words('--recipe ssd --set size=60000'),
    );
  });

  it('is refused for dense masks of 8 GiB', async () => {
    const dataset = await writeSmallCoco(at('dense'), 1, (coco) => {
      coco.annotations = Array.from({ length: 1024 }, (_, id) => ({ ...coco.annotations[0], id }));
    });
    await expectRefusal('BATCH_TOO_LARGE', dataset, ...words('--recipe yolact --set size=1024 --masks dense'));
  });

  it('is refused for a polygon of two million vertices', async () => {
    const dataset = await writeSmallCoco(at('vertices'), 1, ({ annotations }) => {
      annotations[0].segmentation = [Array.from({ length: 4_000_000 }, (_, i) => (7 * i) % 39)];
    });
    await expectRefusal('TOO_MANY_VERTICES', dataset);
  });

  it('is refused for lists nested a million deep', async () => {
    writeFileSync(at('deep.json'), `{"annotations":[${'['.repeat(1e6)}${']'.repeat(1e6)}]}`);
    await expectRefusal('JSON_LIMIT', at('deep.json'));
  });
});
