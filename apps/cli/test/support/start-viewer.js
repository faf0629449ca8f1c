import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const LAUNCHER = fileURLToPath(new URL('../../bin/maskline.cjs', import.meta.url));

/**
 * Starts `maskline view` on a free port, and gives its address and a way to stop it as Ctrl-C does.
 * @param {string[]} args
 */
export async function startViewer(args, { launcher = LAUNCHER, cwd = process.cwd() } = {}) {
  const child = spawn(process.execPath, [launcher, 'view', ...args, '--port', '0'], { cwd });
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  const closed = once(child, 'close');
  const [address] = await Promise.race([once(createInterface(child.stdout), 'line'), closed]);
  if (typeof address !== 'string') throw new Error(`maskline view ended: ${said}`);
  async function stop() {
    child.kill('SIGINT');
    const [status] = await closed;
    return { status, said };
  }
  return { address, stop };
}
