import { setTimeout as sleep } from 'node:timers/promises';
import { serializeError } from '@maskline/core/engine';
import type { Checkpoint } from '@maskline/loader';
import { mergeTiles, type TileResult } from '@maskline/predictions';
import { type Message, openSender, receiveMessages } from './channel.js';
import { isDescription, openDescribed, type OpenPath } from './described-dataset.js';
import { Inspector, type InspectRequest } from './inspector.js';
import { mapBack, type MapBackRequest } from './map-back.js';
import { type Reword, rewordHeader, type Wording } from './reword.js';
import { type OpenRequest, type Reply, type Resolvers, Session } from './session.js';

type Request = { readonly released: readonly number[] } & (
  | { readonly type: 'open'; readonly body: OpenRequest }
  | { readonly type: 'inspect'; readonly body: InspectRequest }
  | { readonly type: 'read' }
  | { readonly type: 'seek'; readonly body: { readonly to: number | Checkpoint } }
  | { readonly type: 'mapBack'; readonly body: MapBackRequest }
  | { readonly type: 'mergeTiles'; readonly body: { readonly results: TileResult[]; readonly minAgreement: number } }
);

/** Past the time that the loader gives busy workers, and before it gives up on those that will not end. */
const STUCK_MILLISECONDS = 2500;

/**
 * Answers the Python client's requests, which come on stdin one at a time, and ends the process when it closes.
 * `rewordForDataset` takes the place of `reword` where the data options are those of a `maskline.Dataset`.
 */
export function serve(descriptor: number, resolvers: Resolvers, reword: Reword, rewordForDataset = reword): void {
  const send = openSender(descriptor);
  const ending = new AbortController();
  const openPath: OpenPath = (path, options) => resolvers.resolveDataset(path, options);
  const inspector = new Inspector(openPath, resolvers.draw);
  let session: Session | undefined;
  let hasDataset = false;
  let wording: Wording | undefined;

  async function answer(request: Request, payload: Uint8Array): Promise<Reply> {
    if (request.type === 'inspect') {
      hasDataset = true;
      return inspector.answer(request.body, payload);
    }
    if (request.type === 'mergeTiles') {
      const { results, minAgreement } = request.body;
      return { header: { results: mergeTiles(results, { minAgreement }) } };
    }
    if (request.type === 'open') {
      wording = request.body.wording;
      const { dataset } = request.body;
      hasDataset = isDescription(dataset);
      // A Dataset has been opened once with its own options, so the loader's `onError` has nothing left to decide.
      const resolveDataset = isDescription(dataset) ? () => openDescribed(dataset, openPath) : openPath;
      session = await Session.open(request.body, { ...resolvers, resolveDataset }, ending.signal);
      return session.describe();
    }
    if (!session) throw new Error('the first request must be open');
    session.free(request.released);
    if (request.type === 'read') return session.read();
    if (request.type === 'seek') return session.seek(request.body.to);
    return { header: { results: mapBack(request.body, payload, session.dataset) } };
  }

  async function reply({ header, payload }: Message): Promise<void> {
    const failure = (error: unknown): Reply => ({ header: { error: serializeError(error) } });
    const answered = await answer(header as Request, payload).catch(failure);
    await send(rewordHeader(answered.header, hasDataset ? rewordForDataset : reword, wording), answered.payload);
    answered.afterSending?.();
  }

  /** Python has closed its loader, or has died. */
  async function leave(): Promise<void> {
    ending.abort();
    // A read that the system never answers, as on a lost mount, would block `exit` for good. Nobody needs the status.
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), STUCK_MILLISECONDS);
    await session?.close();
    while (process.getActiveResourcesInfo().some((kind) => kind.startsWith('FSReq'))) await sleep(10);
    process.exit();
  }

  receiveMessages(process.stdin, (message) => void reply(message).catch(leave));
  process.stdin.on('close', () => void leave());
}
