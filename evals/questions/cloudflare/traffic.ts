import { answers, covers, pairs } from '../../checks/index.ts';
import type { Question } from '../question.ts';
import { busyZones, day, events, isServerError, last, listsWhere, percent, sum, top, totals } from './truth.ts';
import { transfer, visitorRequests, withCountryNames, zoneName, type Total } from './truth.ts';

/** Returns the opening lines of a solution program. They read one zone's grouped visitor requests into `rows`. */
export const groups = (zone: string, hours: number, fields: string): string => `
  const { id } = await cloudflare.zone('${zone}');
  const { from, to } = time.last({ hours: ${hours} });
  const { viewer: { zones: [{ rows }] } } = await cloudflare.graphql(
    'query($id:string,$f:ZoneHttpRequestsAdaptiveGroupsFilter_InputObject!){viewer{zones(filter:{zoneTag:$id}){' +
      'rows:httpRequestsAdaptiveGroups(filter:$f,limit:100,orderBy:[count_DESC]){count ${fields}}}}}',
    { id, f: { datetime_geq: from, datetime_lt: to, requestSource: 'eyeball' } });`;

export const traffic: Question[] = [
  {
    id: 'traffic-top-zones',
    text: 'top 5 zones by data transfer in the last 6 hours',
    tags: ['fleet'],
    expect({ account, now }) {
      const window = last(now, { hours: 6 });
      const byZone = account.zones.map((zone): Total => [zoneName(zone), transfer(visitorRequests(zone, window))]);
      return [...top(5, byZone, 'bytes'), covers(window)];
    },
  },
  {
    id: 'traffic-countries',
    text: 'example.com 최근 3시간 국가별 요청 상위 3개',
    expect({ account, now }) {
      const window = last(now, { hours: 3 });
      const byCountry = totals(
        visitorRequests(account.zone('example.com'), window),
        (row) => row.clientCountryName,
        events,
      );
      return [...top(3, withCountryNames(byCountry)), covers(window)];
    },
  },
  {
    id: 'traffic-error-rate',
    text: 'What share of the requests to api.example.com ended in a 5xx over the last 6 hours?',
    expect({ account, now }) {
      const window = last(now, { hours: 6 });
      const rows = visitorRequests(account.zone('example.com'), window);
      const api = rows.filter((row) => row.clientRequestHTTPHost === 'api.example.com');
      return [answers(percent(api, isServerError), 'percent'), covers(window)];
    },
  },
  {
    id: 'traffic-404-paths',
    text: 'example.org에서 최근 12시간 동안 404가 제일 많이 난 경로 3개와 건수',
    expect({ account, now }) {
      const window = last(now, { hours: 12 });
      const rows = visitorRequests(account.zone('example.org'), window).filter((row) => row.edgeResponseStatus === 404);
      const byPath = totals(rows, (row) => row.clientRequestPath, events);
      return [...top(3, byPath), covers(window)];
    },
  },
  {
    id: 'traffic-mobile-japan',
    text: 'How many requests did example.com get from mobile devices in Japan yesterday?',
    expect({ account, now }) {
      const rows = visitorRequests(account.zone('example.com'), day(now, -1));
      const wanted = rows.filter((row) => row.clientCountryName === 'JP' && row.clientDeviceType === 'mobile');
      return [answers(events(wanted)), covers(day(now, -1))];
    },
  },
  {
    id: 'traffic-abroad',
    text: '최근 24시간 example.net 전송량 중에서 한국 밖으로 나간 비율이 몇 퍼센트야?',
    tags: ['held-out'],
    expect({ account, now }) {
      const window = last(now, { hours: 24 });
      const rows = visitorRequests(account.zone('example.net'), window);
      const abroad = (100 * transfer(rows.filter((row) => row.clientCountryName !== 'KR'))) / transfer(rows);
      return [answers(abroad, 'percent'), covers(window)];
    },
    solution: `const all = await recipes.traffic.total({ zone: 'example.net' });
      const abroad = await recipes.traffic.total({ zone: 'example.net', filter: { clientCountryName_neq: 'KR' } });
      return { 해외_비율_percent: (100 * abroad.total_transfer_bytes) / all.total_transfer_bytes };`,
  },
  {
    id: 'traffic-browsers',
    text: 'example.com 최근 6시간 브라우저별 요청 수 상위 2개만',
    expect({ account, now }) {
      const window = last(now, { hours: 6 });
      // Cloudflare stores ChromeMobile and MobileSafari apart, but to a person they are Chrome and Safari.
      const rows = visitorRequests(account.zone('example.com'), window);
      const byBrowser = totals(rows, (row) => row.userAgentBrowser.replace(/^Mobile|Mobile.*/, ''), events);
      const korean: Record<string, string[]> = { Chrome: ['크롬'], Safari: ['사파리'] };
      const named = byBrowser.map(([name, count]): Total => [[String(name), ...(korean[String(name)] ?? [])], count]);
      return [...top(2, named), covers(window)];
    },
  },
  {
    id: 'traffic-content-types',
    text: 'Which 3 content types used the most data transfer on example.org in the last 24 hours, and how much each?',
    tags: ['raw', 'held-out'],
    expect({ account, now }) {
      const window = last(now, { hours: 24 });
      const rows = visitorRequests(account.zone('example.org'), window);
      const byType = totals(rows, (row) => row.edgeResponseContentTypeName, transfer);
      return [...top(3, byType, 'bytes'), covers(window)];
    },
    solution: `${groups('example.org', 24, 'sum{edgeResponseBytes} dimensions{edgeResponseContentTypeName}')}
      const types = rows.map((r) => ({ type: r.dimensions.edgeResponseContentTypeName, transfer_bytes: r.sum.edgeResponseBytes }));
      return types.sort((a, b) => b.transfer_bytes - a.transfer_bytes).slice(0, 3);`,
  },
  {
    id: 'traffic-first-byte',
    text: 'What was the average time to first byte on example.com over the last 2 hours, in milliseconds?',
    expect({ account, now }) {
      const window = last(now, { hours: 2 });
      const rows = visitorRequests(account.zone('example.com'), window);
      const mean = sum(rows, (row) => row.edgeTimeToFirstByteMs * row.count) / events(rows);
      return [answers(mean, 'measure'), covers(window)];
    },
  },
  {
    id: 'traffic-colos',
    text: '최근 4시간 example.org 요청을 가장 많이 처리한 데이터센터(colo)와 그 요청 수는?',
    expect({ account, now }) {
      const window = last(now, { hours: 4 });
      const byColo = totals(visitorRequests(account.zone('example.org'), window), (row) => row.coloCode, events);
      return [...top(1, byColo), covers(window)];
    },
  },
  {
    id: 'traffic-silent-zones',
    text: 'Which active zones had no requests at all in the last 24 hours?',
    tags: ['fleet', 'combined'],
    expect: ({ account, now }) => [
      listsWhere(account.zones, (zone) => zone.status === 'active' && zone.requestsPerHour === 0),
      covers(last(now, { hours: 24 })),
    ],
    solution: `const active = (await recipes.zones.list()).zones.filter((z) => z.status === 'active').map((z) => z.zone);
      return (await recipes.traffic.total({ zones: active })).zones.filter((z) => z.requests === 0).map((z) => z.zone);`,
  },
  {
    id: 'traffic-free-total',
    text: 'Free 요금제 존들의 어제 전송량을 전부 합치면 얼마야?',
    tags: ['fleet', 'combined', 'held-out'],
    expect({ account, now }) {
      const free = account.zones.filter(({ plan }) => plan === 'free');
      return [answers(transfer(visitorRequests(free, day(now, -1))), 'bytes'), covers(day(now, -1))];
    },
    solution: `const zones = (await recipes.zones.list()).zones.filter((z) => z.plan === 'free').map((z) => z.zone);
      return { 전송량_bytes: (await recipes.traffic.total({ zones, ...time.day(-1) })).total_transfer_bytes };`,
  },
  {
    id: 'traffic-worst-error-rate',
    text: 'Which 3 zones had the highest 5xx rate yesterday? Give the rate of each.',
    tags: ['fleet'],
    expect({ account, now }) {
      const window = day(now, -1);
      const rates = busyZones(account).map((zone): Total => [
        zoneName(zone),
        percent(visitorRequests(zone, window), isServerError),
      ]);
      return [...top(3, rates, 'percent'), covers(window)];
    },
    solution: `const asked = { zones: 'all', ...time.day(-1) };
      const all = new Map((await recipes.traffic.total(asked)).zones.map((z) => [z.zone, z.requests]));
      const { zones } = await recipes.traffic.total({ ...asked, filter: { edgeResponseStatus_geq: 500 } });
      const rates = zones.filter((z) => z.requests).map((z) => ({ zone: z.zone, error_percent: (100 * z.requests) / all.get(z.zone) }));
      return rates.sort((a, b) => b.error_percent - a.error_percent).slice(0, 3);`,
  },
  {
    id: 'traffic-follow-up-methods',
    after: 'example.com 최근 6시간 트래픽',
    text: '그중에서 POST랑 PUT은 각각 몇 건이야?',
    expect({ account, now }) {
      const window = last(now, { hours: 6 });
      const rows = visitorRequests(account.zone('example.com'), window);
      const writes = rows.filter((row) => ['POST', 'PUT'].includes(row.clientRequestHTTPMethodName));
      return [pairs(totals(writes, (row) => row.clientRequestHTTPMethodName, events)), covers(window)];
    },
  },
];
