import fs, { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { hashFolder, maskline, masklineJson, scratchFolder, words } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();
let one: string;
let two: string;
beforeAll(async () => {
  [one, two] = [await writeSmallCoco(at('one'), 1), await writeSmallCoco(at('two'), 2)];
});

/** Puts `replacement` in the place of a function of `fs`, also for those who import it by name. */
function intercept(owner: object, name: string, replacement: (real, ...args) => unknown) {
  const real = owner[name];
  vi.spyOn(owner as never, name as never).mockImplementation(((...args) => replacement(real, ...args)) as never);
  syncBuiltinESMExports();
}

function restore() {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
}
afterEach(restore);

const diskFull = (syscall: string) =>
  Object.assign(new Error(`ENOSPC: no space left on device, ${syscall}`), { code: 'ENOSPC', syscall });

const exportIn = (folder: string) =>
  existsSync(join(folder, 'instances.json')) && existsSync(join(folder, 'images'))
    ? { json: readFileSync(join(folder, 'instances.json'), 'utf8'), images: hashFolder(join(folder, 'images')) }
    : undefined;

describe('export --overwrite', () => {
  it('has a whole export before each step of its swap, and the next run puts that in order', async () => {
    await masklineJson('export', one, '--out', at('swap'));
    const earlier = exportIn(at('swap'));
    // A copy of the folder is what a kill at that moment would leave.
    const killed: string[] = [];
    intercept(fs, 'renameSync', (real, ...args) => {
      killed.push(at(`killed-${killed.length}`));
      cpSync(at('swap'), killed.at(-1)!, { recursive: true });
      return real(...args);
    });
    await masklineJson('export', two, '--out', at('swap'), '--overwrite');
    restore();
    const either = [earlier, exportIn(at('swap'))];
    expect(either.map((each) => Object.keys(each!.images).length)).toEqual([1, 2]);
    expect(killed).toHaveLength(5);

    for (const out of killed) {
      const found = ['.', '.earlier-export', '.partial-export'].map((folder) => exportIn(join(out, folder)));
      expect(either).toContainEqual(found.find(Boolean));
      expect((await maskline('export', one, '--out', out)).stderr).toContain('OUTPUT_EXISTS');
      expect(readdirSync(out)).toEqual(['images', 'instances.json']);
      expect(either).toContainEqual(exportIn(out));
    }
  });

  it.each([1, 2, 3, 4])('puts the earlier export back if rename %d fails', async (failing) => {
    const out = at(`failed-${failing}`);
    await masklineJson('export', one, '--out', out);
    const earlier = exportIn(out);
    let calls = 0;
    intercept(fs, 'renameSync', (real, ...args) => {
      if (++calls === failing) throw diskFull('rename');
      return real(...args);
    });
    expect((await maskline('export', two, '--out', out, '--overwrite')).stderr).toContain('WRITE_FAILED');
    expect([readdirSync(out), exportIn(out)]).toEqual([['images', 'instances.json'], earlier]);
  });
});

describe('a file that cannot be written', () => {
  const RUN = words('--recipe identity --workers 0');

  it.each([
    ['export', [], 'out', /images.1\.jpg/],
    ['run', RUN, 'out', /batch-000000\.safetensors/],
    ['run', [...RUN, '--world-size', '2'], 'out', /\.maskline-rank/],
    ['preview', words('--recipe identity --count 1'), 'out/sheet.png', /sheet\.png/],
  ])('by %s on a full disk is named, and no part of it stays (%#)', async (command, flags, name, file) => {
    const folder = at(`full-${command}-${flags.length}`);
    intercept(fs.promises, 'writeFile', async (real, path, ...rest) => {
      if (!String(path).startsWith(folder)) return real(path, ...rest);
      await real(path, '');
      throw diskFull('write');
    });
    const { status, stderr } = await maskline(command, one, flags, '--out', join(folder, name));
    expect(stderr).toMatch(new RegExp(`error WRITE_FAILED: .*no space left.*${file.source}\\)`));
    expect([status, readdirSync(join(folder, 'out'))]).toEqual([1, []]);
  });

  it.each(['export', 'run', 'preview', 'demo'])('by %s below another file is named', async (command) => {
    writeFileSync(at('file'), '');
    const flags = { export: [one], run: [one, ...RUN], preview: [one, ...words('--recipe identity --count 1')] };
    const { status, stderr } = await maskline(command, flags[command] ?? [], '--out', at('file', 'below', 'a.png'));
    expect(status).toBe(1);
    expect(stderr).toMatch(/error WRITE_FAILED: .*\(.*below.a\.png/);
  });
});

it.each(['a'.repeat(251), `abc${'😀'.repeat(62)}`])(
  'shortens a name of 255 bytes that needs a number (%#)',
  async (stem) => {
    const [folder, name] = [at(`long-${stem.length}`), `${stem}.jpg`];
    const dataset = await writeSmallCoco(folder, 1, ({ images }) => (images[0].file_name = name));
    renameSync(join(folder, 'images', '1.jpg'), join(folder, 'images', name));
    await masklineJson('export', dataset, '--epochs', 3, '--out', join(folder, 'out'));
    const { json, images } = exportIn(join(folder, 'out'))!;
    const names = JSON.parse(json).images.map((image) => image.file_name);
    const cut = stem.slice(0, -2);
    expect(names).toEqual([name, `${cut}-2.jpg`, `${cut}-3.jpg`]);
    expect(Object.keys(images).sort()).toEqual(names.sort());
  },
);
