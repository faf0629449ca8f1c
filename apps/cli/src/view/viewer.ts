import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { CheckJob } from './check-worker.js';
import { Findings } from './findings.js';
import { createRoutes, type Subject } from './routes.js';
import { startServer } from './server.js';
import { Surveyor } from './survey.js';

/** Serves the page, and meanwhile reads and checks the dataset. The signal ends it all. */
export async function openViewer(
  subject: Subject,
  { check, port, signal }: { check: CheckJob; port?: number; signal: AbortSignal },
): Promise<{ address: string; closed: Promise<unknown> }> {
  const [surveyor, findings] = [new Surveyor(subject.dataset), new Findings(subject.dataset)];
  const server = await startServer(createRoutes(subject, surveyor, findings), port);
  const close = async (): Promise<void> => {
    if (!signal.aborted) await once(signal, 'abort');
    server.close().closeAllConnections();
  };
  const bound = server.address() as AddressInfo;
  return {
    address: `http://${bound.address}:${bound.port}/`,
    closed: Promise.all([close(), surveyor.run(signal), findings.run(check, signal)]),
  };
}
