import { createRequire } from 'node:module';
import { isMasklineError } from '@maskline/core';
import { Command, CommanderError } from 'commander';
import { checkCommand } from './commands/check.js';
import { demoCommand } from './commands/demo.js';
import { evalCommand } from './commands/eval.js';
import { exportCommand } from './commands/export.js';
import { previewCommand } from './commands/preview.js';
import { recipesCommand } from './commands/recipes.js';
import { runCommand } from './commands/run.js';
import { viewCommand } from './commands/view.js';
import { Interrupted, releaseInterrupts } from './interrupt.js';
import { inFlags } from './languages/flags.js';
import { say } from './output/terminal.js';

export const FAILED = 1;
const WRONG_USAGE = 2;

export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
  const program = new Command('maskline')
    .description('Loads batches for object detection and instance segmentation.')
    .version(version)
    .exitOverride();
  const commands = [
    runCommand(),
    checkCommand(),
    viewCommand(),
    previewCommand(),
    exportCommand(),
    evalCommand(),
    recipesCommand(),
    demoCommand(),
  ];
  for (const command of commands) program.addCommand(command.exitOverride());
  return program;
}

/** Says what went wrong, and gives the exit status. */
function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
  if (error instanceof Interrupted) {
    say(`maskline: ${error.message}`);
    return error.status;
  }
  if (isMasklineError(error)) {
    say(`error ${error.code}: ${inFlags(error.message, error.stage)}`);
    if (error.code === 'UNEXPECTED' || error.code === 'BAD_PIPELINE') say(...stackOf(error.cause));
    return error.kind === 'usage' ? WRONG_USAGE : FAILED;
  }
  const fromSystem = error instanceof Error && 'syscall' in error;
  say(`error: ${error instanceof Error ? error.message : String(error)}`, ...(fromSystem ? [] : stackOf(error)));
  return FAILED;
}

/** For a fault in code, such as a user's own transform, where the line matters. */
const stackOf = (error: unknown): string[] =>
  (error instanceof Error ? (error.stack ?? '') : '').split('\n').filter((line) => /^\s+at .*file:/.test(line));

/** Runs the command that the arguments after `maskline` name, and gives the exit status. One at a time in a process. */
export async function runProgram(args: readonly string[]): Promise<number> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
    // A command that fails without an error, as `check` does, leaves its status here.
    return Number(process.exitCode ?? 0);
  } catch (error) {
    return report(error);
  } finally {
    process.exitCode = undefined;
    releaseInterrupts();
  }
}
