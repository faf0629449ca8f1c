import { serializeError } from '@maskline/core';
import type { Checkpoint } from '@maskline/loader';
import { type Message, openSender, receiveMessages } from './channel.js';
import { mapBack, type MapBackRequest } from './map-back.js';
import { type OpenRequest, type Reply, type Resolvers, Session } from './session.js';

type Request = { readonly released: readonly number[] } & (
  | { readonly type: 'open'; readonly body: OpenRequest }
  | { readonly type: 'read' }
  | { readonly type: 'seek'; readonly body: { readonly to: number | Checkpoint } }
  | { readonly type: 'mapBack'; readonly body: MapBackRequest }
);

/** Answers the Python client's requests, which come on stdin one at a time, and ends the process when it closes. */
export function serve(descriptor: number, resolvers: Resolvers): void {
  const send = openSender(descriptor);
  const ending = new AbortController();
  let session: Session | undefined;

  async function answer(request: Request, payload: Uint8Array): Promise<Reply> {
    if (request.type === 'open') {
      session = await Session.open(request.body, resolvers, ending.signal);
      return session.describe();
    }
    if (!session) throw new Error('the first request must be open');
    session.free(request.released);
    if (request.type === 'read') return session.read();
    if (request.type === 'seek') return session.seek(request.body.to);
    return { header: { results: mapBack(request.body, payload, session.dataset.categories) } };
  }

  async function reply({ header, payload }: Message): Promise<void> {
    const failure = (error: unknown): Reply => ({ header: { error: serializeError(error) } });
    const answered = await answer(header as Request, payload).catch(failure);
    await send(answered.header, answered.payload);
    answered.afterSending?.();
  }

  /** Python has closed its loader, or has died. */
  async function leave(): Promise<void> {
    ending.abort();
    await session?.close();
    process.exit();
  }

  receiveMessages(process.stdin, (message) => void reply(message).catch(leave));
  process.stdin.on('close', () => void leave());
}
