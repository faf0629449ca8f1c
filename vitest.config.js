import { defineConfig } from 'vitest/config';
import { shortRunOptions } from './scripts/tools.js';

const project = (name, include, exclude = [], settings = {}) => ({
  test: {
    name,
    include,
    exclude: ['**/node_modules/**', ...exclude],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A process for each file would load the packages, sharp and the kernels anew, and never get warm.
    isolate: false,
    env: {
      NODE_OPTIONS: shortRunOptions(),
      // Each Node that a test starts would parse these certificates first. Only the release tests install anything.
      ...(name !== 'release' && { NODE_EXTRA_CA_CERTS: '' }),
    },
    // Tests import the built packages, as users and worker threads do.
    server: { deps: { external: [/\/dist\//] } },
    ...settings,
  },
});

export default defineConfig(({ mode }) => {
  // `--mode root` leaves out the packages' own tests, which no filter by name can do.
  const folders = mode === 'root' ? ['test'] : ['test', '{packages/*,apps/cli}/test'];
  const named = (files) => folders.map((folder) => `${folder}/**/${files}`);
  return {
    test: {
      maxWorkers: '100%',
      projects: [
        project('unit', named('*.test.ts'), ['**/*.{isolated,peers,release}.test.ts']),
        project('isolated', named('*.isolated.test.ts'), [], { isolate: true }),
        project('peers', named('*.peers.test.ts')),
        project('release', ['test/**/*.release.test.ts'], [], {
          globalSetup: 'test/support/release/pack.ts',
          testTimeout: 600_000,
          hookTimeout: 600_000,
        }),
      ],
    },
  };
});
