import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe } from 'vitest';

const root = fileURLToPath(new URL('../../../shared/data', import.meta.url));

/** A path inside the real data that lies beside the checkout. */
export const sharedPath = (...parts: string[]) => join(root, ...parts);

/** Tests on the real data. Without it they skip and say so, except in CI, where they fail. */
export function describeShared(name: string, body: () => void) {
  if (existsSync(root) || process.env.CI) describe(name, body);
  else describe.skip(`${name} (needs ../shared/data)`, body);
}
