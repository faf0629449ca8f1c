#!/usr/bin/env node
// CommonJS, because loading an ES module starts libuv's thread pool, whose size is then fixed.
/* eslint-disable @typescript-eslint/no-require-imports */
const { existsSync } = require('node:fs');
const { availableParallelism } = require('node:os');
const { join } = require('node:path');

// Every worker's reads and decodes share that pool, which has 4 threads unless told otherwise.
process.env.UV_THREADPOOL_SIZE ??= String(Math.min(Math.max(2 * availableParallelism(), 4), 128));

if (existsSync(join(__dirname, '../dist/main.js'))) {
  void import('../dist/main.js');
} else {
  console.error('maskline is not built yet. Run `npm install` and `npm run build` at the top of the checkout.');
  process.exitCode = 1;
}
