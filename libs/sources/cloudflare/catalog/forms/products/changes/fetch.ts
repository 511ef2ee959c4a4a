// Fetches the audit entries that a form is about.
import type { Window } from '#libs/base';
import { formatCount, type Form } from '#libs/messages';
import type { Fetched } from '#libs/sources/kit';
import type { Account, CloudflareApi } from '../../../api.ts';
import { readOptionalPart, scanAccounts } from '../../../kit/scan.ts';
import { parseHost } from '../../../names.ts';
import { readEachZone } from '../../scope.ts';
import { listNames } from '../lists.ts';
import { newestFirst, requiredValues } from '../reading.ts';
import { hidesAddresses, sidesOf } from './clues.ts';
import { entryDetail, type Detail, type Entry } from './entry.ts';
import { readEntries, type Search } from './log.ts';

/** The most entries that are read for one account or zone. */
export const MAX_ENTRIES = 1_000;

export type Change = Entry & { detail: Detail };

const HOST_CHANGES = {
  en: "Changes to the zone's settings and rules may affect the host too, and are included.",
  ko: '존의 설정과 규칙 변경도 이 호스트에 영향을 줄 수 있어 함께 표시했습니다.',
};

const HIDDEN_ADDRESSES = {
  en: 'Lists or IP access rules were changed too. Their addresses could not be searched.',
  ko: '목록이나 IP 액세스 규칙도 변경되었지만, 그 안의 주소는 검색하지 못했습니다.',
};

export async function fetchChanges(api: CloudflareApi, form: Form, window: Window): Promise<Fetched<Change>> {
  const [actor, ...others] = requiredValues(form, 'actor') ?? [];
  const email = others.length === 0 && actor?.includes('@') ? actor.toLowerCase() : undefined;
  let hasMore = false;

  async function read(search: Pick<Search, 'account' | 'zone' | 'bulk'>): Promise<Change[]> {
    const entries = await readEntries(api, { ...search, window, email, wanted: MAX_ENTRIES + 1 });
    if (entries.length > MAX_ENTRIES) {
      hasMore = true;
      api.run.incomplete({
        en: `Only the newest ${formatCount(MAX_ENTRIES)} entries of the period were read. Ask for a shorter one to see the rest.`,
        ko: `이 기간의 최근 ${formatCount(MAX_ENTRIES)}건만 읽었습니다. 나머지는 기간을 줄여서 조회해 주세요.`,
      });
    }
    const changes = entries.slice(0, MAX_ENTRIES).map((entry) => ({ ...entry, detail: entryDetail(entry) }));
    return form.where?.some(({ field }) => field === 'target') ? withListNames(api, search.account, changes) : changes;
  }

  const fetched = Array.isArray(form.scope)
    ? await readEachZone(api, form, async (zone, { bulk }) => {
        const changes = await read({ account: zone.account, zone, bulk });
        if (zone.hosts.length === 0) return changes.map((change) => ({ ...change, zone: zone.name }));
        api.run.notice(HOST_CHANGES);
        return changes
          .filter((change) => mayAffect(change, zone.hosts))
          .map((change) => ({ ...change, zone: zone.name }));
      })
    : await readAccounts(api, form, read);
  const searchesValues = form.where?.some(({ field }) => field === 'difference') ?? false;
  if (searchesValues && fetched.things.some(hidesAddresses)) api.run.incomplete(HIDDEN_ADDRESSES);
  return { ...fetched, hasMore, things: newestFirst<Change>(fetched.things, ({ at }) => at) };
}

/** The log knows a list only by its id when its items change, but people ask for it by name. */
async function withListNames(api: CloudflareApi, account: Account, changes: Change[]): Promise<Change[]> {
  const idOf = ({ uri }: Change): string => /\/rules\/lists\/(\w+)/.exec(uri ?? '')?.[1] ?? '';
  if (!changes.some(idOf)) return changes;
  const names = await readOptionalPart(api, { en: 'the names of lists', ko: '목록 이름' }, () =>
    listNames(api, account),
  );
  return changes.map((change) => ({
    ...change,
    detail: { ...change.detail, target: names?.get(idOf(change)) ?? change.detail.target },
  }));
}

/** An account's log has the entries of all its zones, and also those that belong to no zone. */
async function readAccounts(
  api: CloudflareApi,
  { by = [] }: Form,
  read: (search: Pick<Search, 'account'>) => Promise<Change[]>,
): Promise<Fetched<Change>> {
  const readIds = new Set<string>();
  const things = await scanAccounts(api, async (account) => {
    const changes = await read({ account });
    readIds.add(account.id);
    return changes;
  });
  if (!by.includes('zone')) return { things, scope: 'all' };
  const zones = await api.directory();
  const names = (wasRead: boolean): string[] =>
    zones.filter(({ account }) => readIds.has(account.id) === wasRead).map(({ name }) => name);
  return { things, scope: 'all', coverage: { read: names(true), failed: names(false) } };
}

/** Only a change to a DNS record of another name is known not to affect a host. */
function mayAffect(entry: Entry, hosts: string[]): boolean {
  const names = entry.resource === 'dns_record' ? sidesOf(entry).flatMap(({ name }) => name ?? []) : [];
  const isOwn = (name: string, host: string): boolean =>
    name.startsWith('*.') ? host.endsWith(`.${parseHost(name)}`) : host === parseHost(name);
  return names.length === 0 || names.some((name) => hosts.some((host) => isOwn(name, host)));
}
