// A simulated Cloudflare API. account/ holds the account's state, and analytics/ generates its traffic. rest/ and
// graphql/ serve that data, and http/ has the code that all routes share. incidents/ gives a zone traffic in which
// something goes wrong, and stories/ plants the demo's own incidents. Every test can afford to start its own server,
// because a zone's contents are generated on first use, and the router and the GraphQL schema are built only once.
import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyRequest } from 'fastify';
import { createAccount, type Account, type AccountOptions } from './account/account.ts';
import { createTokens, type TokenOptions } from './account/tokens.ts';
import { dispatch, findToken } from './http/dispatch.ts';
import { passThrough, type Interceptor, type ReceivedRequest } from './http/interception.ts';
import { createThrottle, type RateLimits, type Throttle } from './http/rate-limits.ts';
import type { Query } from './http/route.ts';
import { BASE_PATH, listen, type Serve } from './listen.ts';
import { isDryRun } from './rest/rulesets.ts';

export interface CloudflareOptions extends Partial<AccountOptions> {
  /** The port to listen on. The default is any free port. */
  port?: number;
  latencyMs?: number;
  /** The rate limits, which default to Cloudflare's real limits. `false` turns them off. */
  rateLimits?: Partial<RateLimits> | false;
  /** The server's clock, in milliseconds since the epoch. Rate limits refill by this clock too. */
  now?: () => number;
  tokens?: TokenOptions;
  /** Whether to log requests in `requests`. Set it to false for a long-running server, to save memory. */
  keepRequests?: boolean;
}

export interface DemoCloudflare {
  /** The API's base URL, which ends in `/client/v4`. */
  url: string;
  readToken: string;
  writeToken: string;
  accountId: string;
  /** The state that the API serves. A change made here shows in the next reply. */
  account: Account;
  /** The requests that the server has received, in order of arrival. */
  requests: ReceivedRequest[];
  /** Adds an interceptor, and returns a function that removes it. */
  intercept: (interceptor: Interceptor) => () => void;
  close: () => Promise<void>;
}

export async function startCloudflare(options: CloudflareOptions = {}): Promise<DemoCloudflare> {
  const { port = 0, seed = 1, zones = 300, latencyMs = 0, rateLimits = {}, now = Date.now } = options;
  const { read, write, extra } = createTokens(seed, options.tokens);
  const account = createAccount({ ...options, seed, zones }, [read, write, ...extra], now());
  const throttle: Throttle = rateLimits === false ? (_call, handle) => handle() : createThrottle(rateLimits);
  const requests: ReceivedRequest[] = [];
  const interceptors = new Set<Interceptor>();

  const serve: Serve = async (handle, incoming, response) => {
    const request = receive(incoming, account);
    if (options.keepRequests !== false) requests.push(request);
    if (latencyMs > 0) await sleep(latencyMs);

    const outcome = await passThrough([...interceptors], request, () =>
      dispatch(request, handle, { account, params: incoming.params as Query, now: now(), throttle }),
    );
    if (outcome === 'drop') incoming.socket.destroy();
    if (typeof outcome === 'string') return response.hijack();
    request.status = outcome.status;
    return response
      .code(outcome.status)
      .headers(outcome.headers ?? {})
      .send(outcome.body);
  };

  const { origin, close } = await listen(port, serve);
  return {
    url: origin + BASE_PATH,
    readToken: read.value,
    writeToken: write.value,
    accountId: account.id,
    account,
    requests,
    intercept(interceptor) {
      interceptors.add(interceptor);
      return () => void interceptors.delete(interceptor);
    },
    close,
  };
}

function receive({ method, url, headers, body }: FastifyRequest, account: Account): ReceivedRequest {
  const [path = '', ...search] = url.split('?');
  const query = Object.fromEntries(new URLSearchParams(search.join('?')));
  const target = { method, path: path.replace(BASE_PATH, ''), query };
  const token = findToken(account, headers.authorization)?.name;
  return {
    ...target,
    headers,
    body: typeof body === 'string' && body !== '' ? jsonOrText(body) : undefined,
    token: token && isDryRun(target) ? `${token} (dry run)` : token,
    status: undefined,
  };
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
