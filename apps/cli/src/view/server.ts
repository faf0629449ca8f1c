import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import { isMasklineError, MasklineError } from '@maskline/core';
import sirv from 'sirv';
import { faultOf } from './faults.js';
import { Query } from './query.js';

/** By the name after `/api/`. */
export type Routes = ReadonlyMap<string, (query: Query) => unknown>;

const HOST = '127.0.0.1';

/** The same from run to run, so that links go on working. */
const USUAL_PORT = 6275;

/** With any port, since a tunnel may change it. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

const PAGE_FOLDER = fileURLToPath(new URL('../page', import.meta.url));

const HEADERS = {
  'Content-Security-Policy': "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

function send(response: ServerResponse, status: number, value: unknown): void {
  const body = JSON.stringify(value);
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(body);
}

/** Another site's page reaches loopback too: under its own name, which shows in Host, or under ours, and then in Origin. */
function isForeign({ headers: { host = '', origin, ...headers }, url }: IncomingMessage): boolean {
  if (!LOOPBACK.test(host) || (origin !== undefined && origin !== `http://${host}`)) return true;
  // A request for an image or a script has no Origin. A link to the page itself may come from anywhere.
  const site = headers['sec-fetch-site'] ?? 'none';
  return !!url?.startsWith('/api/') && site !== 'none' && site !== 'same-origin';
}

function createViewerServer(routes: Routes): Server {
  // It lists the page's files now, so no request ever leads to a path.
  const servePage = sirv(PAGE_FOLDER);
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refuse = (status: number, message: string): void => send(response, status, { code: 'REFUSED', message });
    if (isForeign(request)) return refuse(403, 'only the page at this address may ask');
    if (request.method !== 'GET') return refuse(405, 'the viewer changes nothing');
    const [, name, search] = /^\/api\/(\w+)(\?.*)?$/.exec(request.url!) ?? [];
    const route = routes.get(name);
    if (route) send(response, 200, await route(new Query(search)));
    else servePage(request, response, () => refuse(404, 'there is no such page'));
  }
  return createServer((request, response) => {
    response.setHeaders(new Headers(HEADERS));
    answer(request, response).catch((error: unknown) => {
      send(response, isMasklineError(error) && error.kind !== 'run' ? 400 : 500, faultOf(error));
    });
  });
}

/** Serves the page and its routes on loopback. With no port: on the usual one, or else on any. */
export async function startServer(routes: Routes, port?: number): Promise<Server> {
  const server = createViewerServer(routes);
  try {
    await once(server.listen(port ?? USUAL_PORT, HOST), 'listening');
    return server;
  } catch (error) {
    if (port === undefined) return startServer(routes, 0);
    const cause = error as NodeJS.ErrnoException;
    const problem = cause.code === 'EADDRINUSE' ? 'is taken' : `cannot be opened: ${cause.message}`;
    const reason = `port ${port} ${problem}; give another --port, or --port 0 for any free one`;
    throw new MasklineError('PORT_UNAVAILABLE', reason, { kind: 'run', cause });
  }
}
