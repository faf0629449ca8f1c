import { execFile } from 'node:child_process';
import { delimiter } from 'node:path';

/** What `npm run` and vitest add, which would let a scratch project find the checkout. */
const FROM_THE_CHECKOUT = /^(npm_(package_|lifecycle_|config_local_prefix)|INIT_CWD$|NODE_(PATH|ENV)$|VITEST)/;

const userEnvironment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !FROM_THE_CHECKOUT.test(name))),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  // Without a terminal, npx would install a package that it does not find, and anyone may own the name `maskline`.
  npm_config_yes: 'false',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

/** Runs a command as a user would, and gives its stdout. A failure rejects with all that it printed. */
export function runWith(settings: Record<string, string>, cwd: string, command: string, ...args: string[]) {
  // Each start of Node would parse these certificates, and only npm downloads anything.
  const certificates = command === 'npm' ? {} : { NODE_EXTRA_CA_CERTS: '' };
  const options = {
    cwd,
    env: { ...userEnvironment, ...certificates, ...settings },
    maxBuffer: 2 ** 26,
    timeout: 540_000,
  };
  return new Promise<string>((resolve, reject) => {
    const child = execFile(command, args, options, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(stdout);
    });
    child.stdin!.end();
  });
}

export const run = (cwd: string, command: string, ...args: string[]) => runWith({}, cwd, command, ...args);

export const runModule = (cwd: string, code: string) => run(cwd, 'node', '--input-type=module', '--eval', code);

/** Offline, so that only what is installed can run. */
export const npxMaskline = (cwd: string, ...args: string[]) =>
  runWith({ npm_config_offline: 'true' }, cwd, 'npx', 'maskline', ...args);
