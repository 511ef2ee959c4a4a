import type { Rule, TrafficRow, Zone } from '#demo';
import { answers, covers, pairs, states } from '../../checks/index.ts';
import type { Question } from '../question.ts';
import { busyZones, day, events, last, listsWhere, percent, top, totals, transfer, visitorRequests } from './truth.ts';

const FROM_ORIGIN = ['dynamic', 'miss', 'expired', 'bypass'];
const fromOrigin = ({ cacheStatus }: TrafficRow): boolean => FROM_ORIGIN.includes(cacheStatus);
const FROM_CACHE = ['hit', 'stale', 'updating', 'revalidated'];
const savedPercent = (rows: TrafficRow[]): number =>
  (100 * transfer(rows.filter(({ cacheStatus }) => FROM_CACHE.includes(cacheStatus)))) / transfer(rows);

const phaseRules = ({ rulesets }: Zone, phase: string): (Rule & { name: string })[] =>
  rulesets
    .filter((ruleset) => ruleset.phase === phase)
    .flatMap(({ rules }) => rules.map((rule) => ({ ...rule, name: rule.description ?? '' })));
const cacheRules = (zone: Zone): ReturnType<typeof phaseRules> => phaseRules(zone, 'http_request_cache_settings');

export const cache: Question[] = [
  {
    id: 'cache-savings',
    text: 'cache savings for example.com over the last 6 hours',
    expect({ account, now }) {
      const window = last(now, { hours: 6 });
      const rows = visitorRequests(account.zone('example.com'), window);
      return [answers(savedPercent(rows), 'percent'), states(transfer(rows), 'bytes'), covers(window)];
    },
  },
  {
    id: 'cache-savings-yesterday',
    text: '어제 example.net 캐시 절감률 알려줘',
    tags: ['time-zone'],
    expect: ({ account, now }) => [
      answers(savedPercent(visitorRequests(account.zone('example.net'), day(now, -1))), 'percent'),
      covers(day(now, -1)),
    ],
  },
  {
    id: 'cache-hit-share',
    text: 'Counting requests rather than bytes, what percentage on static.example.com had the cache status hit in the last 12 hours?',
    expect({ account, now }) {
      const window = last(now, { hours: 12 });
      const rows = visitorRequests(account.zone('example.com'), window);
      const assets = rows.filter((row) => row.clientRequestHTTPHost === 'static.example.com');
      const hits = percent(assets, (row) => row.cacheStatus === 'hit');
      return [answers(hits, 'percent'), covers(window)];
    },
    solution: `const { statuses } = await recipes.cache.savings({ zone: 'static.example.com', hours: 12 });
      const all = statuses.reduce((sum, s) => sum + s.requests, 0);
      return { hit_percent: (100 * statuses.find((s) => s.cache_status === 'hit').requests) / all };`,
  },
  {
    id: 'cache-missed-paths',
    text: 'example.com에서 어제 캐시 miss가 가장 많았던 경로 2개랑 건수 뽑아줘',
    expect({ account, now }) {
      const misses = visitorRequests(account.zone('example.com'), day(now, -1)).filter(
        (row) => row.cacheStatus === 'miss',
      );
      const byPath = totals(misses, (row) => row.clientRequestPath, events);
      return [...top(2, byPath), covers(day(now, -1))];
    },
  },
  {
    id: 'cache-worst-zones',
    text: '어제 캐시 절감률이 가장 낮았던 존 3개와 절감률은?',
    tags: ['fleet'],
    expect({ account, now }) {
      const rates = totals(
        busyZones(account),
        ({ name }) => name,
        (zones) => savedPercent(visitorRequests(zones, day(now, -1))),
      );
      const worst = rates.sort(([, a], [, b]) => a - b).slice(0, 3);
      return [
        listsWhere(account.zones, (zone) => worst.some(([name]) => name === zone.name)),
        pairs(worst, 'percent'),
        covers(day(now, -1)),
      ];
    },
  },
  {
    id: 'cache-origin-cost',
    text: 'At $0.09 per GB of origin egress, what did the traffic that the origin of example.com served yesterday cost us?',
    tags: ['held-out'],
    expect({ account, now }) {
      const bytes = transfer(visitorRequests(account.zone('example.com'), day(now, -1)).filter(fromOrigin));
      return [answers((bytes / 1e9) * 0.09, 'measure'), covers(day(now, -1))];
    },
    solution: `const { served_by_origin } = await recipes.cache.savings({ zone: 'example.com', ...time.day(-1) });
      return { headline: 'It cost $' + ((served_by_origin / 1e9) * 0.09).toFixed(2) + '.' };`,
  },
  {
    id: 'rules-disabled',
    text: 'example.org 캐시 규칙 중에 꺼져 있는 것만 이름 알려줘',
    expect: ({ account }) => [listsWhere(cacheRules(account.zone('example.org')), ({ enabled }) => !enabled)],
  },
  {
    id: 'rules-none-paid',
    text: 'Which Business or Enterprise zones have no cache rules at all?',
    tags: ['fleet', 'combined', 'held-out'],
    expect: ({ account }) => [
      listsWhere(account.zones, (zone) => /business|enterprise/.test(zone.plan) && cacheRules(zone).length === 0),
    ],
    solution: `const zones = (await recipes.zones.list()).zones.filter((z) => /business|enterprise/.test(z.plan)).map((z) => z.zone);
      const { rules } = await recipes.cache.rules({ zones });
      return zones.filter((zone) => !rules.some((r) => r.zone === zone));`,
  },
  {
    id: 'rules-plain-http',
    text: 'Does any redirect rule on example.com send visitors to a plain http:// address? Name the rule.',
    tags: ['held-out'],
    expect: ({ account }) => [
      listsWhere(phaseRules(account.zone('example.com'), 'http_request_dynamic_redirect'), (rule) =>
        JSON.stringify(rule.action_parameters).includes('"http://'),
      ),
    ],
    solution: `const { rules } = await recipes.rules.list({ zone: 'example.com', type: 'redirect' });
      return rules.filter((r) => r.parameters.from_value.target_url.value.startsWith('http://')).map((r) => r.description);`,
  },
  {
    id: 'rules-page-rules',
    text: '아직 Page Rules를 쓰고 있는 존 이름만 나열해줘',
    tags: ['fleet'],
    expect: ({ account }) => [listsWhere(account.zones, ({ pageRules }) => pageRules.length > 0)],
  },
];
