// Questions that no form can express: one read feeds another, or the figure must be worked out from several.
import { dnsQueryRows, firewallRows, type Zone } from '#demo';
import { answers, covers, ranks } from '../../checks/index.ts';
import type { Question, Truth } from '../question.ts';
import { bucketSizes } from './r2.ts';
import { groups } from './traffic.ts';
import { busyZones, day, events, isServerError, last, listsWhere, percent, settingValue, sum } from './truth.ts';
import { totals, transfer, visitorRequests, zoneName } from './truth.ts';

const requestsYesterday = (zone: Zone, now: Truth['now']): number => events(visitorRequests(zone, day(now, -1)));

const descending = (amounts: number[]): number[] => amounts.toSorted((a, b) => b - a);

function hourlyYesterday(zone: Zone, now: Truth['now']): number[] {
  return Array.from({ length: 24 }, (_, hour) => events(visitorRequests(zone, day(now, -1, hour, hour + 1))));
}

const HOURLY = `const { points } = await recipes.traffic.over_time({ zone: 'example.com', ...time.day(-1), interval: 'hour' });
  const counts = points.map((p) => p.requests);`;

export const derived: Question[] = [
  {
    id: 'error-budget',
    text: "With a target of 90% of requests free of 5xx, what percentage of yesterday's error budget did api.example.com use?",
    expect({ account, now }) {
      const rows = visitorRequests(account.zone('example.com'), day(now, -1));
      const api = rows.filter((row) => row.clientRequestHTTPHost === 'api.example.com');
      return [answers(percent(api, isServerError) / 0.1, 'percent'), covers(day(now, -1))];
    },
    solution: `const asked = { zone: 'api.example.com', ...time.day(-1) };
      const all = await recipes.traffic.total(asked);
      const failed = await recipes.traffic.total({ ...asked, filter: { edgeResponseStatus_geq: 500 } });
      return { used_percent: (100 * failed.total_requests) / (0.1 * all.total_requests) };`,
  },
  {
    id: 'projected-transfer',
    text: 'example.org의 어제 전송량이 30일 내내 똑같이 이어진다고 가정하면 총 얼마가 돼?',
    expect: ({ account, now }) => [
      answers(30 * transfer(visitorRequests(account.zone('example.org'), day(now, -1))), 'bytes'),
      covers(day(now, -1)),
    ],
    solution: `return { 예상_bytes: 30 * (await recipes.traffic.total({ zone: 'example.org', ...time.day(-1) })).total_transfer_bytes };`,
  },
  {
    id: 'zone-multiple',
    text: '그저께 날짜의 UTC 03시부터 05시까지 example.org 요청 수를 example.net 요청 수로 나누면 몇이야?',
    tags: ['time-zone'],
    expect({ account, now }) {
      const window = day(now.setZone('utc', { keepLocalTime: true }), -2, 3, 5);
      const requests = (name: string): number => events(visitorRequests(account.zone(name), window));
      return [answers(requests('example.org') / requests('example.net'), 'measure'), covers(window)];
    },
    solution: `const date = time.format(time.day(-2).from).slice(0, 10);
      const requests = async (zone) => (await recipes.traffic.total({ zone, ...time.between(date + 'T03:00Z', date + 'T05:00Z') })).total_requests;
      return { 배수: (await requests('example.org')) / (await requests('example.net')) };`,
  },
  {
    id: 'zones-for-most',
    text: "What is the smallest number of zones that together make up 80% of yesterday's requests?",
    tags: ['fleet'],
    expect({ account, now }) {
      const counts = descending(account.zones.map((zone) => requestsYesterday(zone, now)));
      const firstFew = (length: number): number => sum(counts.slice(0, length), Number);
      const needed = counts.findIndex((_, length) => firstFew(length) >= 0.8 * firstFew(Infinity));
      return [answers(needed), covers(day(now, -1))];
    },
    solution: `const { zones, total_requests } = await recipes.traffic.total({ zones: 'all', ...time.day(-1) });
      let reached = 0;
      return { zones: 1 + zones.map((z) => z.requests).sort((a, b) => b - a).findIndex((n) => (reached += n) >= 0.8 * total_requests) };`,
  },
  {
    id: 'hours-above-average',
    text: 'In how many hours of yesterday did example.com get more requests than its own hourly mean for that day?',
    expect({ account, now }) {
      const counts = hourlyYesterday(account.zone('example.com'), now);
      return [answers(counts.filter((count) => count > sum(counts, Number) / 24).length), covers(day(now, -1))];
    },
    solution: `${HOURLY}
      const mean = counts.reduce((a, b) => a + b) / counts.length;
      return { above_mean: counts.filter((n) => n > mean).length };`,
  },
  {
    id: 'steepest-rise',
    text: '어제 하루 안에서 example.com의 시간당 요청 수가 바로 앞 시간보다 가장 크게 뛴 폭은 몇 건이야?',
    expect({ account, now }) {
      const counts = hourlyYesterday(account.zone('example.com'), now);
      const rises = counts.map((count, hour) => count - (counts[hour - 1] ?? count));
      return [answers(Math.max(...rises)), covers(day(now, -1))];
    },
    solution: `${HOURLY}
      return { 증가: Math.max(...counts.slice(1).map((n, i) => n - counts[i])) };`,
  },
  {
    id: 'colo-lead',
    text: 'By how many requests did the busiest data centre of example.com lead the runner-up in the last 6 hours?',
    tags: ['raw'],
    expect({ account, now }) {
      const window = last(now, { hours: 6 });
      const byColo = totals(visitorRequests(account.zone('example.com'), window), (row) => row.coloCode, events);
      const [first = 0, second = 0] = descending(byColo.map(([, count]) => count));
      return [answers(first - second), covers(window)];
    },
    solution: `${groups('example.com', 6, 'dimensions{coloCode}')}
      return { lead: rows[0].count - rows[1].count };`,
  },
  {
    id: 'requests-per-query',
    text: '어제 example.com의 HTTP 요청 수를 같은 날 DNS 쿼리 수로 나눈 값은?',
    tags: ['combined'],
    expect({ account, now }) {
      const zone = account.zone('example.com');
      const queries = events(dnsQueryRows(zone, day(now, -1)));
      return [answers(requestsYesterday(zone, now) / queries, 'measure'), covers(day(now, -1))];
    },
    solution: `const asked = { zone: 'example.com', ...time.day(-1) };
      const [http, dns] = await Promise.all([recipes.traffic.total(asked), recipes.dns.analytics(asked)]);
      return { 쿼리당_요청: http.total_requests / dns.total_queries };`,
  },
  {
    id: 'requests-per-record',
    text: "Divide each zone's requests yesterday by its number of DNS records. Which 3 zones come out highest, in order?",
    tags: ['fleet', 'combined'],
    expect({ account, now }) {
      const perRecord = (zone: Zone): number => requestsYesterday(zone, now) / zone.records.length;
      const names = busyZones(account)
        .sort((a, b) => perRecord(b) - perRecord(a))
        .map(zoneName);
      return [ranks(names.slice(0, 3), names), covers(day(now, -1))];
    },
    solution: `const records = new Map((await recipes.dns.count({ zones: 'all' })).zones.map((z) => [z.zone, z.count]));
      const { zones } = await recipes.traffic.total({ zones: 'all', ...time.day(-1) });
      const rated = zones.filter((z) => z.requests).map((z) => ({ zone: z.zone, each: z.requests / records.get(z.zone) }));
      return rated.sort((a, b) => b.each - a.each).slice(0, 3);`,
  },
  {
    id: 'blocks-gap',
    text: '어제 203.0.113.66이 example.com에서 차단된 횟수에서 example.org에서 차단된 횟수를 빼면 절댓값이 얼마야?',
    expect({ account, now }) {
      const blocks = (name: string): number =>
        events(
          firewallRows(account.zone(name), day(now, -1)).filter(
            ({ action, clientIP }) => action === 'block' && clientIP === '203.0.113.66',
          ),
        );
      return [answers(Math.abs(blocks('example.com') - blocks('example.org'))), covers(day(now, -1))];
    },
    solution: `const asked = { ...time.day(-1), type: 'block', filter: { clientIP: '203.0.113.66' } };
      const blocks = async (zone) => (await recipes.waf.top_ips({ zone, ...asked })).total_events;
      return { 차이: Math.abs((await blocks('example.com')) - (await blocks('example.org'))) };`,
  },
  {
    id: 'more-records',
    text: 'Which zones hold more DNS records than example.org does?',
    tags: ['fleet'],
    expect: ({ account }) => [
      listsWhere(account.zones, ({ records }) => records.length > account.zone('example.org').records.length),
    ],
    solution: `const { zones } = await recipes.dns.count({ zones: 'all' });
      const { count } = zones.find((z) => z.zone === 'example.org');
      return zones.filter((z) => z.count > count).map((z) => z.zone);`,
  },
  {
    id: 'same-ssl-mode',
    text: 'Which zones on a paid plan use whichever SSL mode example.net uses?',
    tags: ['fleet', 'combined'],
    expect({ account }) {
      const mode = settingValue(account.zone('example.net'), 'ssl');
      return [listsWhere(account.zones, (zone) => zone.plan !== 'free' && settingValue(zone, 'ssl') === mode)];
    },
    solution: `const paid = (await recipes.zones.list()).zones.filter((z) => z.plan !== 'free').map((z) => z.zone);
      const { zones } = await recipes.ssl.mode({ zones: 'all' });
      const { mode } = zones.find((z) => z.zone === 'example.net');
      return zones.filter((z) => z.mode === mode && paid.includes(z.zone)).map((z) => z.zone);`,
  },
  {
    id: 'long-names',
    text: '도메인 이름의 글자 수가 점까지 세어서 21자를 넘는 존만 골라줘',
    tags: ['fleet'],
    expect: ({ account }) => [listsWhere(account.zones, ({ name }) => name.length > 21)],
    solution: `return (await recipes.zones.list()).zones.filter((z) => z.zone.length > 21).map((z) => z.zone);`,
  },
  {
    id: 'buckets-near-largest',
    text: 'R2 버킷 중에서 용량이 제일 큰 버킷의 절반을 넘는 것을 모두 알려줘',
    expect(truth) {
      const buckets = bucketSizes(truth);
      const half = Math.max(...buckets.map(({ bytes }) => bytes)) / 2;
      return [listsWhere(buckets, ({ bytes }) => bytes > half)];
    },
    solution: `const { buckets } = await recipes.r2.storage();
      const half = Math.max(...buckets.map((b) => b.size_bytes)) / 2;
      return buckets.filter((b) => b.size_bytes > half).map((b) => b.name);`,
  },
];
