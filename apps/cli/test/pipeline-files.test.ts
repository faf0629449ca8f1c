import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createLoader } from '@maskline/loader';
import { beforeAll, describe, expect, it } from 'vitest';
import { scratchFolder } from './support/cli.js';

const at = scratchFolder();

const pipelineWith = (transforms: string, top = '') => `import { collator, skipEmpty } from '@maskline/collate';
import { definePipeline, seeded } from '@maskline/core';
import { flip } from '@maskline/crop-jitter';
import { pipe } from 'rxjs';
${top}
export default definePipeline(() => ({ transforms: ${transforms}, collate: collator() }));`;

beforeAll(() => {
  symlinkSync(
    dirname(dirname(fileURLToPath(import.meta.resolve('rxjs/package.json')))),
    at('node_modules'),
    'junction',
  );
  writeFileSync(at('package.json'), '{ "type": "module" }');
});

describe('a pipeline that cannot be loaded', () => {
  const dataset = { length: 1, categories: [], fingerprint: '', get: () => expect.unreachable() };
  const failureOf = (name: string) =>
    createLoader({ dataset, pipeline: at(name), batchSize: 1, workers: 0 })
      .ready()
      .then(
        () => expect.unreachable(),
        (error) => error,
      );

  it.each([
    ['flip', /^flip: .*without its brackets; write flip\(\)/],
    ['pipe(flip(), flip)', /^flip: .*without its brackets/],
    ['pipe(seeded, flip())', /^seeded: .*without its brackets/],
    ['pipe(skipEmpty, flip())', /each needs its brackets/],
    ['pipe(flip(), skipEmpty)', /each needs its brackets/],
    ['pipe([flip(), flip()])', /is a list; .*pipe\(a, b\)/],
    ['pipe([flip()], flip())', /a step of pipe is a list/],
    ['pipe(flip(), false && flip())', /is no function/],
    ['flop()', /flop is not defined, at .*\.js:6 /],
  ])('with %s gives the cause and the file', async (transforms, cause) => {
    const name = `${Buffer.from(transforms).toString('hex')}.js`;
    writeFileSync(at(name), pipelineWith(transforms));
    const message = expect.stringMatching(cause);
    expect(await failureOf(name)).toMatchObject({ code: 'BAD_PIPELINE', kind: 'usage', file: at(name), message });
  });

  it('gives the line of a syntax error in a module that it imports', async () => {
    writeFileSync(at('my helper.js'), '// A helper.\n\nexport const a = (;\n');
    writeFileSync(at('syntax.js'), pipelineWith('flip()', "import './my helper.js';"));
    expect((await failureOf('syntax.js')).message).toContain(`Unexpected token ';', at ${at('my helper.js')}:3 `);
  });

  it('says that a file is missing, or is a folder', async () => {
    mkdirSync(at('pipelines'));
    writeFileSync(at('pipelines', 'train.mjs'), '');
    expect((await failureOf('pipelines/train.js')).message).toContain('no such file; did you mean train.mjs?');
    expect((await failureOf('pipelines')).message).toContain('it is a folder');
  });
});
