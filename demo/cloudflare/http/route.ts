import type { Account } from '../account/account.ts';
import { allows, reaches, type TokenScope, type Token } from '../account/tokens.ts';
import type { Zone } from '../account/zones.ts';
import type { ReceivedRequest } from './interception.ts';
import { ApiError, type Reply } from './reply.ts';

export type Query = Record<string, string | undefined>;

/** An authenticated request. */
export interface ApiCall extends Omit<ReceivedRequest, 'token' | 'status'> {
  account: Account;
  token: Token;
  params: Query;
  now: number;
}

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface Route {
  method: Method;
  path: string;
  handle: (call: ApiCall) => Reply;
}

function unroutable(path: string): ApiError {
  return new ApiError(400, 7003, `Could not route to ${path}, perhaps your object identifier is invalid?`);
}

export function requireScope(token: Token, scope: TokenScope): void {
  if (!allows(token, scope)) throw new ApiError(403, 10_000, 'Authentication error');
}

function requireAccess(call: ApiCall, granted: boolean): asserts granted {
  if (granted) return;
  if (!/^[\da-f]{32}$/.test(call.params.owner ?? '')) throw unroutable(call.path);
  throw new ApiError(403, 9109, 'Unauthorized to access requested resource');
}

export function zoneRoute(
  method: Method,
  path: string,
  scope: TokenScope,
  handle: (zone: Zone, call: ApiCall) => Reply,
): Route {
  return {
    method,
    path: `/zones/:owner${path}`,
    handle(call) {
      const zone = call.account.zones.find(({ id }) => id === call.params.owner);
      requireAccess(call, zone !== undefined && reaches(call.token, zone));
      requireScope(call.token, scope);
      return handle(zone, call);
    },
  };
}

export function accountRoute(method: Method, path: string, scope: TokenScope, handle: (call: ApiCall) => Reply): Route {
  return {
    method,
    path: `/accounts/:owner${path}`,
    handle(call) {
      requireAccess(call, call.params.owner === call.account.id);
      requireScope(call.token, scope);
      return handle(call);
    },
  };
}
