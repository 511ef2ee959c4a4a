import type { FastifyInstance } from 'fastify';
import type { ApiKey } from '#libs/access';
import type { Results } from '../results.ts';

/** A connection that sends nothing, or takes nothing of its response, is closed. Node may let one more such spell pass. */
export const SILENCE_MS = 20_000;
/** While opsgate is the one that is silent: longer than a wait for a result and one for a turn to read it. */
const WORKING_MS = 150_000;

/** Ties what a call holds in memory to its connection, and sees that no connection holds on for ever. */
export function watchConnections(http: FastifyInstance, { readAs }: Pick<Results, 'readAs'>, silenceMs: number): void {
  http.server.timeout = silenceMs;

  http.addHook('preHandler', (request, { raw: response }, next) => {
    const key = request.getDecorator<ApiKey | undefined>('key');
    if (!key) return next();
    const closed = new AbortController();
    if (request.socket.destroyed) closed.abort();
    // A response that is queued behind another on its connection is never told that this has closed.
    request.socket.setMaxListeners(0).once('close', end);
    response.once('close', end);
    function end(): void {
      request.socket.off('close', end);
      closed.abort();
    }
    request.socket.setTimeout(WORKING_MS);
    readAs({ person: key.owner, ended: closed.signal }, next);
  });

  http.addHook('onSend', (request, _reply, _payload, next) => {
    request.socket.setTimeout(silenceMs);
    next();
  });
}
