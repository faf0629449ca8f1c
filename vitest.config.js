import { defineConfig } from 'vitest/config';

const everywhere = (files) => [`test/**/${files}`, `{packages/*,apps/cli}/test/**/${files}`];

const project = (name, include, exclude = [], settings = {}) => ({
  test: {
    name,
    include,
    exclude: ['**/node_modules/**', ...exclude],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A process for each file would load the packages, sharp and the kernels anew, and never get warm.
    isolate: false,
    // Tests import the built packages, as users and worker threads do.
    server: { deps: { external: [/\/dist\//] } },
    ...settings,
  },
});

// `--mode root` leaves out the packages' own tests, which no filter by name can do.
export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: '100%',
    projects: [
      project('unit', mode === 'root' ? ['test/**/*.test.ts'] : everywhere('*.test.ts'), [
        '**/*.peers.test.ts',
        '**/*.release.test.ts',
      ]),
      project('peers', everywhere('*.peers.test.ts')),
      project('release', ['test/**/*.release.test.ts'], [], {
        globalSetup: 'test/support/release/pack.ts',
        testTimeout: 600_000,
        hookTimeout: 600_000,
      }),
    ],
  },
}));
