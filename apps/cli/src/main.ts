import { FAILED, runProgram } from './program.js';
import { tuneV8 } from './tune-v8.js';

tuneV8();

// A reader that has gone, as after `| head`, is no reason to lose a run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', ({ code }: NodeJS.ErrnoException) => {
    if (code !== 'EPIPE') process.exitCode = FAILED;
  });
}

const status = await runProgram(process.argv.slice(2));
if (status !== 0) process.exitCode = status;
