import type { Account } from '../account/account.ts';
import { isAccountOwned, tokenId } from '../account/tokens.ts';
import { page, SMALL_PAGES } from '../http/listing.ts';
import { failure, success, type Reply } from '../http/reply.ts';
import { accountRoute, type ApiCall, type Route } from '../http/route.ts';

function showAccount({ id, name }: Account): object {
  return { id, name, type: 'standard', settings: { enforce_twofactor: true }, created_on: '2018-11-05T09:00:00Z' };
}

/**
 * Verifies a token. A user's token passes only on the user route, and an account's token only on the account route. The
 * reply never shows the token's permissions.
 */
function verify({ token, account, params }: ApiCall): Reply {
  const owner = isAccountOwned(token) ? account.id : undefined;
  if (params.owner !== owner) return failure(401, 1000, 'Invalid API Token');
  return success({ id: tokenId(token.name), status: 'active' });
}

export const identityRoutes: Route[] = [
  { method: 'GET', path: '/user/tokens/verify', handle: verify },
  { method: 'GET', path: '/accounts/:owner/tokens/verify', handle: verify },
  {
    method: 'GET',
    path: '/accounts',
    handle: ({ account, query }) => page([account], query, SMALL_PAGES, showAccount),
  },
  accountRoute('GET', '', 'account:read', ({ account }) => success(showAccount(account))),
];
