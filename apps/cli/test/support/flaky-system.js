// For `--import`: on every thread, each image fails to open or to read on every third try, as on a failing system.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const CODES = ['EMFILE', 'EIO', 'ENOMEM', 'ESTALE'];
const { open, read } = fs;
const tries = new Map();
const doomed = new Set();
let faults = 0;

function fail(callback) {
  const code = CODES[faults++ % CODES.length];
  if (faults === 1) fs.writeSync(2, 'injected a fault\n');
  process.nextTick(callback, Object.assign(new Error(code), { code }));
}

fs.open = (path, ...rest) => {
  if (!String(path).endsWith('.jpg')) return open(path, ...rest);
  const [callback, count] = [rest.pop(), tries.get(path) ?? 0];
  tries.set(path, count + 1);
  if (count % 6 === 0) return fail(callback);
  open(path, ...rest, (error, descriptor) => {
    if (count % 6 === 3) doomed.add(descriptor);
    callback(error, descriptor);
  });
};

// The properties tell `promisify` how to name the results.
fs.read = Object.defineProperties(
  (descriptor, ...rest) => (doomed.delete(descriptor) ? fail(rest.at(-1)) : read(descriptor, ...rest)),
  Object.getOwnPropertyDescriptors(read),
);
syncBuiltinESMExports();
