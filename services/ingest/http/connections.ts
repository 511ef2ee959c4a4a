import type { FastifyInstance } from 'fastify';
import type { ApiKey } from '#libs/access';
import type { Results } from '../results/results.ts';

/**
 * A connection that sends nothing, or reads none of its response, is closed after this long. Node may take up to twice
 * as long to close it.
 */
export const SILENCE_MS = 20_000;
/**
 * The idle limit while the server is working on a call. It covers waiting for a result, and then waiting in the queue
 * to read a large result.
 */
const WORKING_MS = 150_000;

/**
 * Closes idle connections. Also tells `readAs` when a call has ended, so that the call's large results stop counting
 * against its caller's limit.
 */
export function watchConnections(http: FastifyInstance, { readAs }: Pick<Results, 'readAs'>, silenceMs: number): void {
  http.server.timeout = silenceMs;

  http.addHook('preHandler', (request, { raw: response }, next) => {
    const key = request.getDecorator<ApiKey | undefined>('key');
    if (!key) return next();
    const closed = new AbortController();
    if (request.socket.destroyed) closed.abort();
    // The socket is watched too, because a pipelined response gets no `close` event when its connection closes.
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
