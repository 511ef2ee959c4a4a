import { dnsQueryRows, type Zone } from '#demo';
import { answers, covers, lists, pairs } from '../../checks/index.ts';
import type { Question } from '../question.ts';
import { events, last, listsWhere, top, totals, zoneName } from './truth.ts';

const ofType = ({ records }: Zone, type: string): Zone['records'] => records.filter((record) => record.type === type);

export const dns: Question[] = [
  {
    id: 'dns-count',
    text: 'How many DNS records does many-records.example have?',
    expect: ({ account }) => [answers(account.zone('many-records.example').records.length)],
  },
  {
    id: 'dns-pointing',
    text: '203.0.113.7을 가리키는 레코드 찾아줘',
    tags: ['fleet'],
    expect: ({ account }) => [
      listsWhere(account.zones, ({ records }) => records.some(({ content }) => content === '203.0.113.7')),
    ],
  },
  {
    id: 'dns-unproxied',
    text: 'Which A records of example.net are not proxied?',
    expect: ({ account }) => [listsWhere(ofType(account.zone('example.net'), 'A'), ({ proxied }) => !proxied)],
  },
  {
    id: 'dns-proxied-count',
    text: 'many-records.example에서 프록시가 켜진 A 레코드는 몇 개야?',
    expect: ({ account }) => [
      answers(ofType(account.zone('many-records.example'), 'A').filter(({ proxied }) => proxied).length),
    ],
  },
  {
    id: 'dns-short-ttl',
    text: 'Which records in example.org have a TTL set by hand to under 10 minutes?',
    tags: ['held-out'],
    expect: ({ account }) => [listsWhere(account.zone('example.org').records, ({ ttl }) => ttl > 1 && ttl < 600)],
    solution: `const { records } = await recipes.dns.list({ zone: 'example.org' });
      return records.filter((r) => r.ttl > 1 && r.ttl < 600).map(({ name, ttl }) => ({ name, ttl }));`,
  },
  {
    id: 'dns-no-dmarc',
    text: 'DMARC 레코드가 없는 존을 전부 찾아줘',
    tags: ['fleet'],
    expect: ({ account }) => [
      listsWhere(account.zones, ({ records }) => !records.some(({ name }) => name.startsWith('_dmarc.'))),
    ],
  },
  {
    id: 'dns-by-type',
    text: 'Break down the DNS records of example.com by type, with a count for each',
    tags: ['held-out'],
    expect({ account }) {
      const { records } = account.zone('example.com');
      return [pairs(['TXT', 'CNAME', 'MX'].map((type) => [type, records.filter((r) => r.type === type).length]))];
    },
    solution: `const { records } = await recipes.dns.list({ zone: 'example.com' });
      return Object.entries(Object.groupBy(records, (r) => r.type)).map(([type, all]) => ({ type, records: all.length }));`,
  },
  {
    id: 'dns-ipv6-zones',
    text: 'AAAA 레코드가 하나라도 있는 존과 각 존의 AAAA 레코드 개수 알려줘',
    tags: ['fleet', 'held-out'],
    expect({ account }) {
      const having = account.zones.filter((zone) => ofType(zone, 'AAAA').length > 0);
      return [
        lists(having.map(zoneName), account.zones.map(zoneName)),
        pairs(having.map((zone) => [zoneName(zone), ofType(zone, 'AAAA').length])),
      ];
    },
    solution: `const { zones } = await recipes.dns.count({ zones: 'all', type: 'AAAA' });
      return zones.filter((z) => z.count > 0);`,
  },
  {
    id: 'dns-dnssec',
    text: 'Which zones have DNSSEC turned on?',
    tags: ['fleet'],
    expect: ({ account }) => [listsWhere(account.zones, ({ dnssec }) => dnssec)],
  },
  {
    id: 'dns-nxdomain',
    text: '최근 12시간 동안 example.com에서 NXDOMAIN 응답이 가장 많았던 이름과 그 횟수는?',
    tags: ['held-out'],
    expect({ account, now }) {
      const window = last(now, { hours: 12 });
      const rows = dnsQueryRows(account.zone('example.com'), window).filter((row) => row.responseCode === 'NXDOMAIN');
      const byName = totals(rows, (row) => row.queryName, events);
      return [...top(1, byName), covers(window)];
    },
    solution: `const { names } = await recipes.dns.analytics({ zone: 'example.com', hours: 12, filter: { responseCode: 'NXDOMAIN' } });
      return names;`,
  },
  {
    id: 'dns-follow-up',
    after: 'list the DNS records of example.org',
    text: 'how many of those are proxied?',
    expect: ({ account }) => [answers(account.zone('example.org').records.filter(({ proxied }) => proxied).length)],
  },
];
