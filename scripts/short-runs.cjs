// Preloaded into compilers and tests. Their threads live for seconds, and Node 20 would spend a third of their CPU time
// on optimising code that is about to stop running. Code that stays hot is still optimised, a little later.
// NODE_OPTIONS does not take this flag. CommonJS, because loading an ES module would start libuv's thread pool.
/* eslint-disable @typescript-eslint/no-require-imports */

// Later versions have no such flag, and gain nothing from its successors.
if (process.versions.node.startsWith('20.') && require('node:worker_threads').isMainThread) {
  require('node:v8').setFlagsFromString('--interrupt-budget=500000');
}
