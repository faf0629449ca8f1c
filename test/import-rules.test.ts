import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, it } from 'vitest';

const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });

it.each([
  ['crop-jitter', '@maskline/core', true],
  ['crop-jitter', '@maskline/resize-chunked', false],
  ['crop-jitter', '@maskline/pixels', false],
  ['crop-jitter', 'node:fs', false],
  ['crop-jitter', '../../core/src/place.js', false],
  ['loader', '@maskline/collate', false],
  ['masks', '@maskline/core', false],
  ['collate', 'sharp', false],
  ['pixels', 'sharp', true],
])('in %s, importing %s is allowed: %s', async (name, imported, allowed) => {
  const [{ messages }] = await eslint.lintText(`import '${imported}';\n`, { filePath: `packages/${name}/src/a.ts` });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(allowed ? [] : ['no-restricted-imports']);
});
