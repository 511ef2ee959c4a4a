import type { Account } from '../account/account.ts';
import { isAccountOwned, type Token } from '../account/tokens.ts';
import type { ReceivedRequest } from './interception.ts';
import type { Throttle } from './rate-limits.ts';
import { failure, ApiError, type Reply } from './reply.ts';
import type { ApiCall, Query, Route } from './route.ts';

const BEARER = /^Bearer ([\w.-]+)$/;

export function findToken(account: Account, authorization = ''): Token | undefined {
  const value = BEARER.exec(authorization)?.[1];
  return account.tokens.find((token) => token.value === value);
}

function attempt(handle: Route['handle'], call: ApiCall): Reply {
  if (typeof call.body === 'string') return failure(400, 6007, 'Malformed JSON in request body');
  try {
    return handle(call);
  } catch (error) {
    if (error instanceof ApiError) return error.reply;
    throw error;
  }
}

/** Runs a route after the checks that all routes share: authentication, the kind of token, then the rate limit. */
export function dispatch(
  request: ReceivedRequest,
  handle: Route['handle'],
  { throttle, ...context }: { account: Account; params: Query; now: number; throttle: Throttle },
): Reply {
  const { authorization = '' } = request.headers;
  if (!BEARER.test(authorization)) {
    const chain = [{ code: 6111, message: 'Invalid format for Authorization header' }];
    return failure(400, 6003, 'Invalid request headers', chain);
  }
  const token = findToken(context.account, authorization);
  if (token === undefined) return failure(403, 9109, 'Invalid access token');
  if (isAccountOwned(token) && request.path.includes('/pagerules')) {
    return failure(400, 1011, 'Page Rules endpoint does not support account owned tokens.');
  }

  const call = { ...request, ...context, token };
  return throttle(call, () => attempt(handle, call));
}
