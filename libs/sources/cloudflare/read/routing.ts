import { OpsError } from '#libs/base';
import type { CallClass, Run } from '#libs/sources/kit';
import type { Read } from '../catalog/rules/index.ts';
import type { ConnectedInstances } from './api.ts';
import { findConnection } from './directory/instances.ts';
import type { Connection } from './http/connection.ts';
import { NOTICES } from './http/notices.ts';

/** Finds the instance that owns the zones or account in a program's call. If none does, returns the first instance. */
export async function routeCall(
  run: Run,
  connected: ConnectedInstances,
  classified: CallClass<Read>,
): Promise<Connection> {
  const { connections, directory } = connected;
  const first = findConnection(connections, undefined);
  if (classified.class !== 'read') return first;

  const { read } = classified;
  const zoneIds = read.kind === 'graphql' ? read.zoneIds : [read.zoneId ?? []].flat();
  const accountIds = read.kind === 'graphql' ? read.accountIds : [read.accountId ?? []].flat();
  const owners = new Set<string>();

  if (accountIds.length > 0) {
    // Cloudflare may allow the call even though the token cannot list its accounts.
    const accounts = await connected.accounts.reachable(run);
    for (const account of accounts.filter(({ id }) => accountIds.includes(id))) {
      owners.add(account.instance);
      if (accounts.length > 1) run.notice(NOTICES.oneAccount(account.name));
    }
  }
  if (connections.length === 1) return first;

  for (const id of zoneIds) {
    const zone = await directory.byId(run, id);
    // The query fails for this zone anyway, and each further miss would read the whole directory again.
    if (!zone) break;
    owners.add(zone.account.instance);
  }
  const isUnscoped = read.kind === 'graphql' && zoneIds.length + accountIds.length === 0 && read.datasets.length > 0;
  if (owners.size > 1 || isUnscoped) throw acrossInstances();
  return findConnection(connections, [...owners][0]);
}

function acrossInstances(): OpsError {
  return new OpsError(
    {
      en: "A GraphQL query must name zones or an account that one token reaches. Group the zones by their account's id.",
      ko: 'GraphQL 쿼리 하나에는 같은 토큰으로 접근하는 존이나 계정만 지정할 수 있습니다. 존을 계정 ID별로 나누어 조회하세요.',
    },
    { code: 'call_malformed' },
  );
}
