import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { pythonTransforms, TRANSFORMS_FILE } from '../scripts/python-transforms.js';

it("has Python's transforms as the option types now give them", async () => {
  expect(readFileSync(TRANSFORMS_FILE, 'utf8'), 'Run `npm run api:update`').toBe(await pythonTransforms());
});
