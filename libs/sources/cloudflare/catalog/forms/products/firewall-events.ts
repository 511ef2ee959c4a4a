// Single events from the firewall's log. The `firewall` dataset counts them, and lends this list its dimensions.
import { unescape } from 'node:querystring';
import pMap from 'p-map';
import { z } from 'zod';
import type { Window } from '#libs/base';
import type { Condition, Form } from '#libs/messages';
import { defineResource, type Fetched } from '#libs/sources/kit';
import { scanAnalytics } from '../../analytics/scan.ts';
import type { CloudflareApi } from '../../api.ts';
import { is, meaning, type Dimension } from '../datasets/declaration.ts';
import { firewall } from '../datasets/firewall.ts';
import { keyReader, toFilter, toTest } from '../measure/conditions.ts';
import { zoneField } from '../resources/zone-field.ts';
import { resolveFormScope } from '../scope.ts';
import { TIME, type ProductField } from './fields.ts';
import { newestFirst, requiredValues, requireWindow } from './reading.ts';

/** How many events a list shows unless it says, and how many are read for a form that must sift or count them. */
const USUAL_EVENTS = 50;
const MAX_EVENTS = 1_000;

const LENT = ['action', 'service', 'rule', 'ruleId', 'ip', 'country', 'host', 'path', 'method', 'userAgent'];
const RAY: Dimension = {
  column: 'rayName',
  en: 'event Ray ID',
  ko: '이벤트 Ray ID',
  literals: ['ray', 'id'],
  // The `cf-ray` header has the data centre after the id.
  stored: (ray) => [ray.toLowerCase().replace(/-[a-z]{3}$/, '')],
};
const DIMENSIONS: Record<string, Dimension> = {
  ray: RAY,
  ...Object.fromEntries(Object.entries(firewall.fields).filter(([name]) => LENT.includes(name))),
};

export const SAMPLED = {
  en: 'Cloudflare samples this log when it is busy, so an event may be missing, and its length is not a count of events.',
  ko: '이벤트가 많으면 Cloudflare가 표본만 기록하므로 빠진 이벤트가 있을 수 있고, 목록의 길이는 실제 건수와 다를 수 있습니다.',
};

const Logged = z.object({ datetime: z.string() }).catchall(z.union([z.string(), z.number()]).nullable());
type Event = { zone: string; logged: z.infer<typeof Logged> };

/** A browser sends a Korean path percent-encoded, but people read it and ask for it in Korean. */
function decoded(path: string): string {
  return path.replace(/(?:%[89a-f][\da-f])+/gi, (escaped) => unescape(escaped));
}

function toField(dimension: Dimension): ProductField<Event> {
  const { column } = dimension;
  const keyOf = keyReader(dimension);
  const cell = ({ logged }: Event): string | number => logged[column] ?? '';
  return {
    ...dimension,
    say: undefined,
    // A bare id is a Ray ID here.
    ...(column === 'ruleId' && { literals: [] }),
    read: (event) => (column === 'clientRequestPath' ? decoded(String(cell(event))) : keyOf(cell(event))) || null,
    alsoIs: (event, wanted) => toTest(dimension, is(column, wanted))(cell(event)),
  };
}

/** Cloudflare applies the conditions on its own dimensions. The list reader applies the others. */
function filterFor(condition: Condition): object | undefined {
  const dimension = DIMENSIONS[condition.field];
  return dimension && toFilter(dimension, condition);
}

async function fetchEvents(api: CloudflareApi, form: Form, window: Window): Promise<Fetched<Event>> {
  const { zones, scope } = await resolveFormScope(api, form);
  const filters = (form.where ?? []).map(filterFor);
  const isByTime = (form.order?.by ?? 'time') === 'time';
  const isPlain = !filters.includes(undefined) && isByTime && !form.by?.length && !form.count;
  const limit = isPlain ? (form.top ?? USUAL_EVENTS) : MAX_EVENTS;
  const isOldestFirst = isByTime && form.order?.direction === 'asc';
  // Zones that are narrowed to different hosts need different filters.
  const scans = await pMap(Map.groupBy(zones, ({ hosts }) => hosts.join()).values(), (alike) => {
    const hosts = alike[0]?.hosts ?? [];
    const conditions = [...filters, hosts.length > 0 && { clientRequestHTTPHost_in: hosts }].filter(Boolean);
    return scanAnalytics(api, { scope: { zones: alike, host: null }, window }, () => ({
      dataset: 'firewallEventsAdaptive',
      fields: ['datetime', ...Object.values(DIMENSIONS).map(({ column }) => column)].join(' '),
      row: Logged,
      filter: conditions.length > 0 ? { AND: conditions } : {},
      orderBy: isOldestFirst ? 'datetime_ASC' : 'datetime_DESC',
      limit: limit + 1,
    }));
  });
  const found = scans
    .flatMap(({ pages }) => pages)
    .flatMap(({ zone, rows }) => rows.map((logged) => ({ zone, logged })));
  const events = newestFirst(found, ({ logged }) => logged.datetime);
  const hasMore = events.length > limit;
  api.run.notice(SAMPLED);
  if (hasMore && !isPlain) {
    api.run.incomplete({
      en: `Only ${limit} events were looked at. Ask for a shorter period, or for firewall activity, which counts them all.`,
      ko: `이벤트 ${limit}건만 확인했습니다. 기간을 줄이거나, 전체를 세는 방화벽 집계를 조회해 주세요.`,
    });
  }
  const things = (isOldestFirst ? events.reverse() : events).slice(0, limit);
  const covered = (part: 'zones' | 'failed'): string[] => scans.flatMap((scan) => scan.scope[part]);
  return { things, hasMore, scope, coverage: { read: covered('zones'), failed: covered('failed') } };
}

export const firewallEvents = defineResource<CloudflareApi, Event>({
  name: 'firewallEvents',
  en: `firewall log entries, (firewall|WAF|security) (event|) log, (firewall|WAF|security) log (entry|entries),
    (latest|newest|most recent|individual|single|raw|sample) (firewall|WAF|security) event,
    (firewall|WAF|security) event, FW log`,
  ko: '방화벽 로그, (방화벽|WAF|보안|웹 방화벽) (이벤트|) 로그, (방화벽|WAF|보안) 이벤트 (목록|상세|)',
  noun: { one: 'firewall log entry', many: 'firewall log entries' },
  topics: ['waf'],
  isSampled: true,
  scope: 'zone',
  key: 'ray',
  time: 'time',
  fields: {
    time: { ...TIME, read: ({ logged }) => logged.datetime },
    zone: zoneField,
    ...Object.fromEntries(Object.entries(DIMENSIONS).map(([name, dimension]) => [name, toField(dimension)])),
  },
  columns: ['time', 'zone', 'action', 'rule', 'ip', 'country', 'host', 'path', 'ray'],
  optionalColumns: ['service'],
  names: [
    { en: 'Ray ID, CF ray, ray', ko: '레이 (ID|아이디|)', means: {} },
    meaning(
      `(latest|newest|most recent) (blocks|blocked request|blocked req), block (log|history),
        blocked (request|req) log, ^blocks, blocked (request|req)`,
      '차단 (로그|이력|기록), 최근 차단 (된|) (요청|), 최근 막힌 요청',
      is('action', 'block'),
    ),
  ],
  phrases: [
    {
      en: `why (was|is|did) (it|this|that|) (get|) (blocked|challenged),
        what (blocked|stopped|challenged) (it|this|that|them|), (block|) reason, why was`,
      ko: `왜 (막힌|막혔~|차단됐~|차단된|걸린|걸렸~), (차단|막힌|걸린) (된|) (이유|사유|원인),
        뭐에 (걸린|걸렸~|막힌|막혔~), (어떤|무슨|어느) (룰|규칙) 에 (걸린|걸렸~|막힌|막혔~)`,
      means: { show: ['service', 'rule'] },
    },
  ],
  filler: { en: 'look up, request, event, detail, happen~, fired, triggered, recent', ko: '요청, 이벤트, 상세, 최근' },
  examples: [
    { en: 'ray ID 8c55d1e2f3a04b97 on example.com', ko: 'example.com Ray ID 8c55d1e2f3a04b97' },
    { en: 'firewall log for 203.0.113.50 on example.com', ko: 'example.com 203.0.113.50 방화벽 로그' },
    { en: 'latest blocks on api.example.com', ko: 'api.example.com 차단 로그' },
    { en: 'firewall log for /login on example.com last hour', ko: 'example.com 최근 1시간 /login 방화벽 로그' },
  ],
  // A Ray ID or an address often comes from a complaint that is days old.
  usualWindow: (form) =>
    (requiredValues(form, 'ray') ?? requiredValues(form, 'ip')) ? 'last 7 days' : 'last 24 hours',
  fetch: (api, form, window) => fetchEvents(api, form, requireWindow(window)),
});
