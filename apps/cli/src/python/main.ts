// The process that the Python client starts. Requests come on stdin, one at a time.
// Replies go to the descriptor that the first argument names.
import { serializeError } from '@maskline/core';
import type { Checkpoint } from '@maskline/loader';
import { type Message, openSender, receiveMessages } from './channel.js';
import { mapBack, type MapBackRequest } from './map-back.js';
import { type OpenRequest, type Reply, Session } from './session.js';

type Request = { readonly released: readonly number[] } & (
  | { readonly type: 'open'; readonly body: OpenRequest }
  | { readonly type: 'read' }
  | { readonly type: 'seek'; readonly body: { readonly to: number | Checkpoint } }
  | { readonly type: 'mapBack'; readonly body: MapBackRequest }
);

const send = openSender(Number(process.argv[2]));
const ending = new AbortController();
let session: Session | undefined;

async function answer(request: Request, payload: Uint8Array): Promise<Reply> {
  if (request.type === 'open') {
    session = await Session.open(request.body, ending.signal);
    return session.describe();
  }
  if (!session) throw new Error('the first request must be open');
  session.free(request.released);
  if (request.type === 'read') return session.read();
  if (request.type === 'seek') return session.seek(request.body.to);
  return { header: { results: mapBack(request.body, payload, session.dataset.categories) } };
}

async function serve({ header, payload }: Message): Promise<void> {
  const failure = (error: unknown): Reply => ({ header: { error: serializeError(error) } });
  const reply = await answer(header as Request, payload).catch(failure);
  await send(reply.header, reply.payload);
  reply.afterSending?.();
}

/** Python has closed its loader, or has died. */
async function leave(): Promise<void> {
  ending.abort();
  await session?.close();
  process.exit();
}

receiveMessages(process.stdin, (message) => void serve(message).catch(leave));
process.stdin.on('close', () => void leave());
