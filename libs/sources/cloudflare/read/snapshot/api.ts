// A `CloudflareApi` whose fleet reads go through the snapshot. Where one reply answers many reads, as a zone's whole
// list of settings or of DNS records does, that is the reply it keeps.
import { isRecord } from '#libs/base';
import type { Account, CloudflareApi, ReadOptions, Zone } from '../../catalog/api.ts';
import { unlessWithdrawn } from '../../catalog/forms/resources/fetch/settings.ts';
import { classify } from '../../catalog/rules/index.ts';
import { LIFETIMES } from './lifetimes.ts';
import { HOUR_MS, MAX_RECORDS } from './limits.ts';
import { recordFilter } from './record-filter.ts';
import type { Replies, ZoneRead } from './replies.ts';

const SETTING = '/zones/{zone}/settings/{setting}';
const RECORDS = '/zones/{zone}/dns_records';

type Options = ReadOptions & { limit?: number };

export function throughSnapshot(live: CloudflareApi, replies: Replies): CloudflareApi {
  /** A secondary zone's records arrive by zone transfer, which leaves no audit entry. */
  const secondaries = new Set<unknown>();
  let lacksSettingsList = false;

  function noted(zone: Zone): Zone {
    if (zone.secondary) secondaries.add(zone.id);
    return zone;
  }

  /** Returns undefined for a read that must be live. */
  async function asKept(
    method: 'get' | 'list',
    account: Account,
    path: string,
    options: Options = {},
  ): Promise<ZoneRead | undefined> {
    if (!options.bulk || options.live || options.limit !== undefined) return undefined;
    const call = classify({ path, query: options.query });
    if (call.class !== 'read' || call.read.kind !== 'rest') return undefined;
    const { route, query } = call.read;
    const { template } = route;
    const zoneId = path.startsWith('/zones/') ? path.split('/')[2] : query.zone_id?.[0];
    const lifetime = LIFETIMES.get(template);
    if (!lifetime || !zoneId || !(await replies.isChecked(account))) return undefined;
    const name = JSON.stringify([method, path, query]);
    return { account, zoneId, name, template, lifetime, send: (api) => api[method](account, path, options) };
  }

  async function readSetting(alone: ZoneRead, path: string, options?: Options): Promise<unknown> {
    const found = await replies.find(alone);
    if (found) return found.reply;
    const [listPath, id] = [path.slice(0, path.lastIndexOf('/')), path.split('/').at(-1)];
    const all = lacksSettingsList ? undefined : await unlessWithdrawn(kept.get(alone.account, listPath, options));
    const listed = Array.isArray(all) && (all as unknown[]).find((one) => isRecord(one) && one.id === id);
    if (listed) return listed;
    const reply = await replies.findOrRead(alone);
    // The zone answers, so it is the list that is gone. The other zones need not try it.
    if (all === undefined) lacksSettingsList = true;
    return reply;
  }

  /** Returns undefined if this is no read of DNS records that the snapshot can answer. */
  async function readRecords(account: Account, path: string, options: Options = {}): Promise<unknown[] | undefined> {
    const matches = path.endsWith('/dns_records') ? recordFilter(options.query) : undefined;
    const whole = matches && (await asKept('list', account, path, { ...options, query: {} }));
    if (!matches || !whole) return undefined;
    const all = await replies.findOrRead({
      ...whole,
      lifetime: (reply) => Math.min(whole.lifetime(reply), secondaries.has(whole.zoneId) ? HOUR_MS : Infinity),
      async send(api) {
        const rows = await api.list(account, path, { bulk: true, limit: MAX_RECORDS });
        return rows.length < MAX_RECORDS ? rows : null;
      },
    });
    return Array.isArray(all) ? all.filter(matches) : undefined;
  }

  const kept: CloudflareApi = {
    ...live,
    directory: async () => (await live.directory()).map(noted),
    zone: async (name) => noted(await live.zone(name)),

    async get(account, path, options) {
      const read = await asKept('get', account, path, options);
      if (!read || read.template === RECORDS) return live.get(account, path, options);
      return read.template === SETTING ? readSetting(read, path, options) : replies.findOrRead(read);
    },

    async list(account, path, options) {
      if (path.endsWith('/dns_records'))
        return (await readRecords(account, path, options)) ?? live.list(account, path, options);
      const read = await asKept('list', account, path, options);
      if (read) return (await replies.findOrRead(read)) as unknown[];
      const rows = await live.list(account, path, options);
      if (path === '/zones')
        for (const row of rows) if (isRecord(row) && row.type === 'secondary') secondaries.add(row.id);
      return rows;
    },

    count: async (account, path, options) =>
      (await readRecords(account, path, options))?.length ?? live.count(account, path, options),

    // How many of these calls the snapshot will save is not known yet. If one has to wait, the asker is told then.
    async warnIfSlow(account, calls) {
      await live.warnIfSlow(account, (await replies.isWarm(account)) ? { ...calls, rest: 0 } : calls);
    },
  };
  return kept;
}
