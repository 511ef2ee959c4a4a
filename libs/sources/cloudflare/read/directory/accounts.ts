import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Run } from '#libs/sources/kit';
import type { Account } from '../../catalog/api.ts';
import { isRefusal, isTokenRefusal } from '../../catalog/errors.ts';
import { classify } from '../../catalog/rules/index.ts';
import type { Connection } from '../http/connection.ts';
import { readList } from '../http/paging.ts';
import type { Directory } from './directory.ts';
import { readEachInstance, tryEachInstance, uniqueById } from './instances.ts';
import { createSharedCache } from './shared-cache.ts';

const TTL_MS = 300_000;

const AccountRows = z.array(z.object({ id: z.string(), name: z.string().nullish() }));

export interface Accounts {
  all(run: Run): Promise<Account[]>;
  /** The first account of each instance, even where two instances share it. */
  onePerInstance(run: Run): Promise<Account[]>;
  /** Returns the accounts that can be found now, for callers that can do without the others. Never throws. */
  reachable(run: Run): Promise<Account[]>;
}

export function createAccounts(connections: Connection[], directory: Directory): Accounts {
  const discovered = createSharedCache<Account[]>(TTL_MS);

  async function discover(run: Run, connection: Connection): Promise<Account[]> {
    // A token without account permissions is denied this list, or gets an empty list. The accounts are then taken from
    // the token's zones.
    const { rows } = await readList(run, connection, classify({ path: '/accounts' })).catch((error: unknown) => {
      if (isRefusal(error) && !isTokenRefusal(error)) return { rows: [] };
      throw error;
    });
    const { instance } = connection;
    if (rows.length > 0) return AccountRows.parse(rows).map(({ id, name }) => ({ instance, id, name: name ?? id }));
    const owners = uniqueById((await directory.instanceZones(run, connection)).map(({ account }) => account));
    if (owners.length === 0) throw noAccount();
    return owners;
  }

  async function instanceAccounts(run: Run, connection: Connection): Promise<Account[]> {
    const { instance, accountId: id } = connection;
    if (id) return [{ instance, id, name: directory.accountName(id) ?? instance }];
    return discovered.get(instance, run, () => discover(run, connection));
  }

  return {
    all: async (run) =>
      uniqueById((await readEachInstance(run, connections, (one) => instanceAccounts(run, one))).flat()),
    onePerInstance: async (run) =>
      (await readEachInstance(run, connections, (one) => instanceAccounts(run, one))).flatMap((own) => own.slice(0, 1)),
    reachable: (run) =>
      tryEachInstance(run, connections, (one) => instanceAccounts(run, one)).then(
        ({ values }) => uniqueById(values.flat()),
        () => [],
      ),
  };
}

function noAccount(): OpsError {
  return new OpsError(
    {
      en: "The Cloudflare token sees no account and no zone. Ask an admin to check the token's scope, or to set CLOUDFLARE_ACCOUNT_ID.",
      ko: 'Cloudflare 토큰으로 조회되는 계정과 존이 없습니다. 관리자에게 토큰 범위 확인이나 CLOUDFLARE_ACCOUNT_ID 설정을 요청하세요.',
    },
    { code: 'cloudflare_denied' },
  );
}
