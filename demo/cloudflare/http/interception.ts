import type { IncomingHttpHeaders } from 'node:http';
import type { Reply } from './reply.ts';
import type { Query } from './route.ts';

export interface ReceivedRequest {
  method: string;
  /** Without `/client/v4` and the query. */
  path: string;
  query: Query;
  headers: IncomingHttpHeaders;
  /** Parsed JSON, or the text when it is not JSON. */
  body: unknown;
  /**
   * `read`, `write` or the name of an extra token. Undefined for a token that the account does not have.
   * A dry run has a name of its own, such as `write (dry run)`, so that `write` counts only what can take effect.
   */
  token: string | undefined;
  /** Undefined until a reply is sent, so also for a dropped or hanging request. */
  status: number | undefined;
}

export type InterceptResult = Reply | 'drop' | 'hang';

/**
 * Sees a request before it is handled. `proceed` handles it, which commits a write, and gives the real reply.
 * Return a reply, `drop` or `hang` to use that instead, or nothing to let the request be handled as usual.
 */
export type Interceptor = (
  request: ReceivedRequest,
  proceed: () => Promise<InterceptResult>,
) => InterceptResult | void | Promise<InterceptResult | void>;

export async function passThrough(
  [first, ...rest]: Interceptor[],
  request: ReceivedRequest,
  handle: () => Reply,
): Promise<InterceptResult> {
  if (first === undefined) return handle();
  let handled: Promise<InterceptResult> | undefined;
  // A copy, so that an interceptor can edit or hold back a reply without touching the account.
  const proceed = (): Promise<InterceptResult> =>
    (handled ??= passThrough(rest, request, () => structuredClone(handle())));
  return (await first(request, proceed)) ?? proceed();
}
