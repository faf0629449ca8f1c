import { existsSync } from 'node:fs';
import { MasklineError } from '@maskline/core';
import { Command } from 'commander';
import { cocoPaths } from '../coco-paths.js';
import { writeDemo } from '../demo/files.js';
import { say } from '../output/terminal.js';

export const DEMO_NOTE = 'No dataset was given, so this is the demo.';

export function demoCommand(): Command {
  return new Command('demo')
    .description('write the demo dataset as instances.json and images/')
    .requiredOption('--out <dir>', 'the folder to write into')
    .action(async ({ out }: { out: string }) => {
      const { annotations, images } = cocoPaths(out);
      const taken = [annotations, images].find(existsSync);
      if (taken !== undefined) {
        const reason = 'this exists already; remove it, or give another --out';
        throw new MasklineError('OUTPUT_EXISTS', reason, { file: taken, kind: 'usage' });
      }
      await writeDemo(out);
      say(`Wrote ${annotations} and ${images}`);
    });
}
