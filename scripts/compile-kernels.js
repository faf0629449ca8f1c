// Compiles each asconfig.json under assembly/ of the package in the current folder, with one start of the compiler.
import { readFileSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { kernelConfigs, kernelOutputs } from './workspaces.js';

// The compiler's optimiser is itself WebAssembly. V8 would spend longer on optimising it than it runs.
setFlagsFromString('--liftoff-only');
const { main } = await import('assemblyscript/asc');

for (const config of kernelConfigs(process.cwd())) {
  const { error } = await main(['--config', relative('.', config)], { stdout: process.stdout, stderr: process.stderr });
  if (error) {
    console.error(`${config}: ${error.message}`);
    process.exitCode = 1;
    continue;
  }
  const [wasm, module] = kernelOutputs(config);
  writeFileSync(module, `export default '${readFileSync(wasm, 'base64')}';\n`);
}
