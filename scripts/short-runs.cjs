// Preloaded into compilers and tests, whose threads live for seconds. NODE_OPTIONS does not take V8's flags.
// CommonJS, because loading an ES module would start libuv's thread pool.
/* eslint-disable @typescript-eslint/no-require-imports */

const V8_FLAGS = [
  // A third of the CPU time would go on optimising code that is about to stop running. Hot code is optimised later.
  '--interrupt-budget=500000',
  // Most of what a start allocates stays, so small and frequent collections find little.
  '--semi-space-growth-factor=16',
  // The other cores are busy too.
  '--no-parallel-scavenge',
];

/** Node 20 takes four trips through the thread pool for each ES module, which is a quarter of the app's start. */
function readModulesAtOnce() {
  const { promises, readFileSync } = require('node:fs');
  const { readFile } = promises;
  /** @type {(path: any, options: any) => Promise<any>} */
  const read = async (path, options) =>
    path instanceof URL && options === undefined && /\.m?js$/.test(path.pathname)
      ? readFileSync(path)
      : readFile(path, options);
  promises.readFile = read;
}

/**
 * Each thread would load RxJS from 224 files, where it also ships as one. Only the checkout's copy is taken that way:
 * the release tests install their own, and load it as users do.
 */
function loadRxjsAsOneFile() {
  const { join } = require('node:path');
  const dist = join(__dirname, '../node_modules/rxjs/dist');
  const [index, bundle] = [join(dist, 'cjs/index.js'), join(dist, 'bundles/rxjs.umd.js')];
  const { extensions } = require('node:module').createRequire(__filename);
  const load = extensions['.js'];
  extensions['.js'] = (module, file) => (file === index ? (module.exports = require(bundle)) : load(module, file));
}

loadRxjsAsOneFile();

// Later versions have no such budget, and gain nothing from its successors.
if (process.versions.node.startsWith('20.')) {
  readModulesAtOnce();
  if (require('node:worker_threads').isMainThread) require('node:v8').setFlagsFromString(V8_FLAGS.join(' '));
}
