import { firewallRows, type Account, type Window, type Zone } from '#demo';
import { answers, covers, pairs } from '../../checks/index.ts';
import type { Question } from '../question.ts';
import { day, events, last, top, totals, withCountryNames } from './truth.ts';

const blocks = (zone: Zone, window: Window): ReturnType<typeof firewallRows> =>
  firewallRows(zone, window).filter(({ action }) => action === 'block');

const changes = ({ auditLog }: Account, { since, until }: Window): Account['auditLog'] =>
  auditLog.filter(({ time }) => time >= since && time < until);

/** Returns the opening lines of a solution program. They read example.com's grouped firewall events into `rows`. */
const groups = (hours: number, filter: string, dimension: string): string => `
  const { id } = await cloudflare.zone('example.com');
  const { from, to } = time.last({ hours: ${hours} });
  const { viewer: { zones: [{ rows }] } } = await cloudflare.graphql(
    'query($id:string,$f:ZoneFirewallEventsAdaptiveGroupsFilter_InputObject!){viewer{zones(filter:{zoneTag:$id}){' +
      'rows:firewallEventsAdaptiveGroups(filter:$f,limit:100,orderBy:[count_DESC]){count dimensions{${dimension}}}}}}',
    { id, f: { datetime_geq: from, datetime_lt: to, ${filter} } });`;

export const security: Question[] = [
  {
    id: 'waf-top-addresses',
    text: 'top 3 blocked IPs on example.com in the last 12 hours',
    expect({ account, now }) {
      const window = last(now, { hours: 12 });
      const byAddress = totals(blocks(account.zone('example.com'), window), (row) => row.clientIP, events);
      return [...top(3, byAddress), covers(window)];
    },
  },
  {
    id: 'waf-one-address',
    text: 'How many times was 203.0.113.66 blocked on example.org yesterday?',
    expect({ account, now }) {
      const rows = blocks(account.zone('example.org'), day(now, -1));
      return [answers(events(rows.filter((row) => row.clientIP === '203.0.113.66'))), covers(day(now, -1))];
    },
  },
  {
    id: 'waf-countries',
    text: '최근 12시간 example.com 방화벽 차단이 많은 나라 2곳과 차단 건수',
    tags: ['raw'],
    expect({ account, now }) {
      const window = last(now, { hours: 12 });
      const byCountry = totals(blocks(account.zone('example.com'), window), (row) => row.clientCountryName, events);
      return [...top(2, withCountryNames(byCountry)), covers(window)];
    },
    solution: `${groups(12, "action: 'block'", 'clientCountryName')}
      return rows.slice(0, 2).map((r) => ({ country: r.dimensions.clientCountryName, blocks: r.count }));`,
  },
  {
    id: 'waf-busiest-rule',
    text: 'Which of our custom firewall rules fired most on example.com in the last 2 days? Give its description and the count.',
    tags: ['raw', 'held-out'],
    expect({ account, now }) {
      const window = last(now, { days: 2 });
      const rows = firewallRows(account.zone('example.com'), window).filter((row) => row.source === 'firewallCustom');
      const byRule = totals(rows, (row) => row.description, events);
      return [...top(1, byRule), covers(window)];
    },
    solution: `${groups(48, "source: 'firewallCustom'", 'description')}
      return rows.map((r) => ({ rule: r.dimensions.description, events: r.count }));`,
  },
  {
    id: 'waf-follow-up',
    after: 'example.com 최근 6시간 WAF 이벤트 보여줘',
    text: '그 시간 동안 /.env 경로로 들어와서 차단된 건 총 몇 건이야?',
    tags: ['held-out'],
    expect({ account, now }) {
      const window = last(now, { hours: 6 });
      const rows = blocks(account.zone('example.com'), window);
      return [answers(events(rows.filter((row) => row.clientRequestPath === '/.env'))), covers(window)];
    },
  },
  {
    id: 'audit-deletions',
    text: 'According to the audit log, how many DNS records were deleted in the last 14 days?',
    expect({ account, now }) {
      const entries = changes(account, last(now, { days: 14 }));
      return [answers(entries.filter(({ action }) => action === 'delete').length)];
    },
    solution: `const { entries } = await recipes.audit.recent({ hours: 14 * 24, top: 1000 });
      return { deleted: entries.filter((e) => e.action === 'delete' && e.resource === 'dns_record').length };`,
  },
  {
    id: 'audit-by-zone',
    text: '최근 10일간 example.com과 example.org에 변경이 각각 몇 번 있었는지 감사 로그에서 세어줘',
    tags: ['held-out'],
    expect({ account, now }) {
      const entries = changes(account, last(now, { days: 10 }));
      const count = (name: string): number => entries.filter(({ zone }) => zone?.name === name).length;
      return [pairs(['example.com', 'example.org'].map((name) => [name, count(name)]))];
    },
    solution: `const { entries } = await recipes.audit.recent({ hours: 240, top: 1000 });
      return ['example.com', 'example.org'].map((zone) => ({ zone, changes: entries.filter((e) => e.zone === zone).length }));`,
  },
  {
    id: 'audit-one-person',
    text: 'How many changes did security@example.com make in the last 7 days?',
    expect({ account, now }) {
      const entries = changes(account, last(now, { days: 7 }));
      return [answers(entries.filter(({ actor }) => actor.email === 'security@example.com').length)];
    },
  },
];
