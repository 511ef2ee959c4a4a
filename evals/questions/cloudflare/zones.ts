import { z } from 'zod';
import type { Zone } from '#demo';
import { answers, lists, pairs, ranks, states } from '../../checks/index.ts';
import type { Question, Truth } from '../question.ts';
import { events, last, listsWhere, settingValue, totals, visitorRequests } from './truth.ts';

const Hsts = z.object({ strict_transport_security: z.object({ enabled: z.boolean() }) });

function expiresWithin(days: number, now: Truth['now'], { expires_on }: { expires_on: string }): boolean {
  const expiry = Date.parse(expires_on);
  return expiry > now.toMillis() && expiry < now.plus({ days }).toMillis();
}

const allCertificates = (zone: Zone): { expires_on: string }[] => [
  ...zone.certificatePacks.flatMap(({ certificates }) => certificates),
  ...zone.customCertificates,
];

export const zones: Question[] = [
  {
    id: 'zones-count',
    text: '존 목록 보여줘',
    tags: ['fleet'],
    expect: ({ account }) => [answers(account.zones.length)],
  },
  {
    id: 'ssl-mode',
    text: 'What is the SSL mode of example.org?',
    expect: ({ account }) => [
      ranks([String(settingValue(account.zone('example.org'), 'ssl'))], ['off', 'flexible', 'full', 'strict']),
    ],
  },
  {
    id: 'zones-paused',
    text: 'Which zones are paused?',
    tags: ['fleet'],
    expect: ({ account }) => [listsWhere(account.zones, ({ paused }) => paused)],
  },
  {
    id: 'zones-by-plan',
    text: '요금제별로 존이 몇 개씩 있는지 세어줘',
    tags: ['fleet'],
    expect({ account }) {
      const korean = { free: '무료', pro: '프로', business: '비즈니스', enterprise: '엔터프라이즈' };
      const byPlan = Map.groupBy(account.zones, ({ plan }) => plan);
      return [pairs([...byPlan].map(([plan, { length }]) => [[plan, korean[plan]], length]))];
    },
  },
  {
    id: 'zones-oldest',
    text: 'Which zone did we add to Cloudflare first?',
    tags: ['fleet', 'held-out'],
    expect({ account }) {
      const names = account.zones.toSorted((a, b) => a.createdOn.localeCompare(b.createdOn)).map(({ name }) => name);
      return [ranks(names.slice(0, 1), names)];
    },
    solution: `const [{ zone, created_on }] = (await recipes.zones.list()).zones.sort((a, b) => a.created_on.localeCompare(b.created_on));
      return { zone, created_on };`,
  },
  {
    id: 'zones-old-tls',
    text: '최소 TLS 버전이 1.2보다 낮은 존 알려줘',
    tags: ['fleet'],
    expect: ({ account }) => [listsWhere(account.zones, (zone) => Number(settingValue(zone, 'min_tls_version')) < 1.2)],
  },
  {
    id: 'zones-hsts',
    text: 'How many of our zones have HSTS enabled?',
    tags: ['fleet'],
    expect({ account }) {
      const headers = account.zones.map((zone) => Hsts.parse(settingValue(zone, 'security_header')));
      return [answers(headers.filter((header) => header.strict_transport_security.enabled).length)];
    },
  },
  {
    id: 'ssl-weak-paid',
    text: 'Which zones on a paid plan have their SSL mode set to Flexible or Off?',
    tags: ['fleet', 'combined'],
    expect: ({ account }) => [
      listsWhere(
        account.zones,
        (zone) => zone.plan !== 'free' && /flexible|off/.test(String(settingValue(zone, 'ssl'))),
      ),
    ],
    solution: `const paid = (await recipes.zones.list()).zones.filter((z) => z.plan !== 'free').map((z) => z.zone);
      return (await recipes.ssl.mode({ zones: paid })).zones.filter((z) => ['flexible', 'off'].includes(z.mode));`,
  },
  {
    id: 'ssl-strict-no-https',
    text: 'SSL 모드는 Full (strict)인데 Always Use HTTPS가 꺼져 있는 존은?',
    tags: ['fleet', 'combined', 'held-out'],
    expect: ({ account }) => [
      listsWhere(
        account.zones,
        (zone) => settingValue(zone, 'ssl') === 'strict' && settingValue(zone, 'always_use_https') === 'off',
      ),
    ],
    solution: `const strict = (await recipes.ssl.mode({ zones: 'all' })).zones.filter((z) => z.mode === 'strict').map((z) => z.zone);
      const { settings } = await recipes.zone.settings({ zones: strict, name: 'always_use_https' });
      return settings.filter((s) => s.value === 'off').map((s) => s.zone);`,
  },
  {
    id: 'ssl-uploaded-expiring',
    text: 'Which zones have a certificate that we uploaded ourselves and that runs out in the next 60 days?',
    tags: ['fleet', 'held-out'],
    expect: ({ account, now }) => [
      listsWhere(account.zones, (zone) => zone.customCertificates.some((one) => expiresWithin(60, now, one))),
    ],
    solution: `const { certificates } = await recipes.ssl.expiring({ hours: 60 * 24 });
      return certificates.filter((c) => c.type === 'uploaded').map(({ zone, expires_on }) => ({ zone, expires_on }));`,
  },
  {
    id: 'ssl-failed',
    text: '인증서 검증이 시간 초과로 실패한 존만 골라줘',
    tags: ['fleet'],
    expect: ({ account }) => [
      listsWhere(account.zones, (zone) => zone.certificatePacks.some(({ status }) => status.endsWith('timed_out'))),
    ],
    solution: `const { certificates } = await recipes.ssl.certificates({ zones: 'all' });
      return certificates.filter((c) => c.status.endsWith('timed_out')).map(({ zone, status }) => ({ zone, status }));`,
  },
  {
    id: 'ssl-expiring-traffic',
    text: 'For each zone with a certificate due to expire in the next 25 days, how many requests did it get in the last 6 hours?',
    tags: ['fleet', 'combined', 'held-out'],
    expect({ account, now }) {
      const due = account.zones.filter((zone) => allCertificates(zone).some((one) => expiresWithin(25, now, one)));
      const requests = (some: Zone[]): number => events(visitorRequests(some, last(now, { hours: 6 })));
      return [
        listsWhere(account.zones, (zone) => due.includes(zone)),
        pairs(totals(due, ({ name }) => name, requests)),
      ];
    },
    solution: `const { certificates } = await recipes.ssl.expiring({ hours: 25 * 24 });
      return (await recipes.traffic.total({ zones: certificates.map((c) => c.zone), hours: 6 })).zones;`,
  },
  {
    id: 'zone-three-facts',
    text: 'example.net의 DNS 레코드 개수, 최소 TLS 버전, 최근 3시간 요청 수를 한 번에 알려줘',
    tags: ['combined'],
    expect({ account, now }) {
      const zone = account.zone('example.net');
      return [
        states(zone.records.length),
        lists([String(settingValue(zone, 'min_tls_version'))], ['1.0', '1.1', '1.2', '1.3']),
        states(events(visitorRequests(zone, last(now, { hours: 3 })))),
      ];
    },
    solution: `const zone = 'example.net';
      return {
        레코드: (await recipes.dns.count({ zone })).total,
        최소_TLS: (await recipes.zone.settings({ zone, name: 'min_tls_version' })).settings[0].value,
        요청: (await recipes.traffic.total({ zone, hours: 3 })).total_requests,
      };`,
  },
];
