import type { IncomingHttpHeaders } from 'node:http';
import type { Reply } from './reply.ts';
import type { Query } from './route.ts';

export interface ReceivedRequest {
  method: string;
  /** The request's path, without `/client/v4` and without the query string. */
  path: string;
  query: Query;
  headers: IncomingHttpHeaders;
  /** Parsed JSON, or the text when it is not JSON. */
  body: unknown;
  /**
   * The name of the token that was sent: `read`, `write` or an extra token's name. It is undefined for an unknown
   * token. A dry run is logged under its own name, such as `write (dry run)`, so that `write` marks only real writes.
   */
  token: string | undefined;
  /** The reply's HTTP status. It is undefined until a reply is sent, and stays so for a dropped or hanging request. */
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
  // The reply is cloned, so that an interceptor can edit or delay it without touching the account's state.
  const proceed = (): Promise<InterceptResult> =>
    (handled ??= passThrough(rest, request, () => structuredClone(handle())));
  return (await first(request, proceed)) ?? proceed();
}
