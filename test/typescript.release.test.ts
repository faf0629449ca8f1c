import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { checkout } from '../scripts/workspaces.js';
import { run } from './support/release/commands.js';
import { scratchFolder } from './support/release/projects.js';

// An enum, and `.js` for a `.ts` file, need more than stripping types.
const FILES = {
  'views.ts': 'export enum Views { Count = 3 }',
  'pipeline.ts': `import { collator } from '@maskline/collate';
    import { definePipeline, type Sample, transform } from '@maskline/core';
    import { Views } from './views.js';
    const transforms = transform('views', (sample: Sample) => Array<Sample>(Views.Count).fill(sample));
    export default definePipeline(() => ({ transforms, collate: collator() }));`,
};

it.each([
  ['under --import tsx', 'module', ['--import', 'tsx']],
  ['with no flag, as CommonJS', 'commonjs', []],
])('runs a pipeline in TypeScript in a worker, %s', async (_, type, flags) => {
  const project = scratchFolder('typescript');
  symlinkSync(join(checkout, 'node_modules'), join(project, 'node_modules'), 'junction');
  writeFileSync(join(project, 'package.json'), JSON.stringify({ type }));
  for (const [name, code] of Object.entries(FILES)) writeFileSync(join(project, name), code);
  const command = 'run --pipeline pipeline.ts --workers 1 --batch-size 1 --max-batches 1 --json'.split(' ');
  const printed = await run(project, 'node', ...flags, join(checkout, 'apps/cli/bin/maskline.cjs'), ...command);
  expect(JSON.parse(printed)).toMatchObject({ samples: 3 });
});
