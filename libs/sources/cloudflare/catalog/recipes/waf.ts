import { z } from 'zod';
import { counted, type Phrase } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { countsBy, DEFAULT_TOP, scanTop, topParam, type Group } from '../analytics/groups.ts';
import type { Selection } from '../analytics/query.ts';
import { analyticsParams, resolveQuestion, scanAnalytics } from '../analytics/scan.ts';
import { is } from '../forms/datasets/declaration.ts';
import { actions } from '../forms/datasets/security.ts';
import { SAMPLED } from '../forms/products/firewall-events.ts';
import { Text } from '../kit/parse.ts';
import { periodFrom } from '../kit/period.ts';
import { scopeOf, type Coverage } from '../kit/scope.ts';
import { LABEL, listed, subjectName, toTables, zoneColumn } from '../kit/wording.ts';

const DEFAULT_EVENTS = 20;

const EventType = z.enum(['block', 'challenge']);
type EventType = z.infer<typeof EventType>;

const EVENT_TYPES: Record<EventType | 'any', { name: Phrase; filter: object }> = {
  any: { name: { en: 'firewall event', ko: '방화벽 이벤트' }, filter: {} },
  block: {
    name: { en: 'firewall block', ko: '방화벽 차단 이벤트' },
    filter: { action_in: actions?.block?.stored },
  },
  challenge: {
    name: { en: 'firewall challenge', ko: '방화벽 챌린지 이벤트' },
    filter: { action_in: actions?.challenge?.stored },
  },
};

const params = z.strictObject({
  ...analyticsParams,
  ...topParam,
  type: z.string().trim().toLowerCase().pipe(EventType).optional(),
});

const IP = { en: 'IP address', ko: 'IP 주소' };

const Event = z
  .object({
    datetime: z.string(),
    action: Text,
    source: Text,
    ruleId: Text,
    clientIP: Text,
    clientCountryName: Text,
    clientRequestHTTPHost: Text,
    clientRequestPath: Text,
  })
  .transform((event) => ({
    at: event.datetime,
    action: event.action,
    source: event.source,
    rule_id: event.ruleId,
    ip: event.clientIP,
    country: event.clientCountryName,
    host: event.clientRequestHTTPHost,
    path: event.clientRequestPath,
  }));

/**
 * Parses a raw firewall event. Unlike a group, it is not scaled for sampling: it stands for `sampleInterval` events.
 */
const SampledIp = z
  .object({ clientIP: z.string(), sampleInterval: z.number() })
  .transform(({ clientIP, sampleInterval }) => ({ key: clientIP, count: sampleInterval, bytes: 0 }));

function eventLog<Row>(fields: string, row: z.ZodType<Row>, type: EventType | undefined): Selection<Row> {
  return {
    dataset: 'firewallEventsAdaptive',
    fields,
    row,
    filter: EVENT_TYPES[type ?? 'any'].filter,
    orderBy: 'datetime_DESC',
  };
}

function noEvents(scope: Coverage, name: Phrase): Phrase {
  const subject = subjectName(scope);
  return {
    en: `No ${name.en}s on ${subject.en} in this window.`,
    ko: `${subject.ko}에는 이 구간에 ${name.ko}가 없습니다.`,
  };
}

export const wafEvents = defineRecipe({
  name: 'waf.events',
  topics: ['waf'],
  summary: { en: "Newest sampled firewall events; type 'block' or 'challenge'", ko: '최근 방화벽 이벤트' },
  example: { en: 'last 10 WAF blocks on example.com', ko: 'example.com 최근 방화벽 이벤트' },
  returns: '{has_more,events:[{zone,at,action,source,rule_id,ip,country,host,path}]}',
  params,
  form({ top = DEFAULT_EVENTS, type, filter, ...asked }) {
    const window = periodFrom(asked);
    if (filter || !window) return undefined;
    return { of: 'firewallEvents', ...scopeOf(asked), ...(type && { where: [is('action', type)] }), window, top };
  },
  async run(api: CloudflareApi, { top = DEFAULT_EVENTS, type, ...asked }) {
    const fields = Object.keys(Event.in.shape).join(' ');
    const selection = { ...eventLog(fields, Event, type), limit: top + 1 };
    const { pages, ...coverage } = await scanAnalytics(api, await resolveQuestion(api, asked), () => selection);
    const events = pages
      .flatMap(({ zone, rows }) => rows.map((event) => ({ zone, ...event })))
      .sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
    return { ...coverage, has_more: events.length > top, events: events.slice(0, top) };
  },
  present({ scope, has_more, events }, { language }, { type }) {
    const { name } = EVENT_TYPES[type ?? 'any'];
    if (events.length === 0) return { headline: noEvents(scope, name)[language] };
    const subject = subjectName(scope);
    return {
      headline: {
        en: `The newest ${counted(events.length, name.en)} on ${subject.en}; the log has ${has_more ? 'more' : 'no others'} in this window.`,
        ko: `${subject.ko}의 최근 ${name.ko} ${formatCount(events.length)}건입니다. ${has_more ? '이 구간에 기록이 더 있습니다' : '이 구간의 기록은 이것이 전부입니다'}.`,
      }[language],
      paragraphs: [SAMPLED[language]],
      tables: toTables(
        events,
        [
          ...zoneColumn(scope),
          [LABEL.time, ({ at }) => at, 'time'],
          [LABEL.action, ({ action }) => action],
          [{ en: 'Service', ko: '서비스' }, ({ source }) => source],
          [IP, ({ ip }) => ip],
          [LABEL.country, ({ country }) => country],
          [LABEL.path, ({ host, path }) => [host, path].join('')],
        ],
        language,
      ),
    };
  },
});

export const wafTopIps = defineRecipe({
  name: 'waf.top_ips',
  topics: ['waf'],
  summary: { en: "IP addresses by firewall events; type 'block' or 'challenge'", ko: '방화벽에 많이 걸린 IP' },
  example: { en: 'most blocked IPs on example.com', ko: 'example.com에서 제일 많이 차단된 IP' },
  returns: '{total_events,ips:[{ip,events}]}',
  params,
  async run(api: CloudflareApi, { top = DEFAULT_TOP, type, ...asked }) {
    const question = await resolveQuestion(api, asked);
    const groups = countsBy('firewallEventsAdaptiveGroups', 'clientIP', EVENT_TYPES[type ?? 'any'].filter);
    const samples: Selection<Group> = eventLog('clientIP sampleInterval', SampledIp, type);
    const { total, leaders, ...coverage } = await scanTop(api, question, top, groups, samples);

    const free = question.scope.zones.filter(
      ({ name, plan }) => plan === 'free' && coverage.scope.zones.includes(name),
    );
    if (free.length > 0) {
      const names = listed(free.map(({ name }) => name));
      api.run.notice({
        en: `The Free plan has no firewall totals, so counts are estimated from the sampled event log for ${names.en}.`,
        ko: `Free 플랜에는 방화벽 집계가 없어 표본 이벤트 로그로 추정한 수치입니다: ${names.ko}`,
      });
    }
    return { ...coverage, total_events: total, ips: leaders.map(({ key, count }) => ({ ip: key, events: count })) };
  },
  present({ scope, total_events, ips }, { language }, { type }) {
    const { name } = EVENT_TYPES[type ?? 'any'];
    const [first] = ips;
    if (first === undefined) return { headline: noEvents(scope, name)[language] };
    const subject = subjectName(scope);
    const [own, total] = [first.events, total_events].map(formatCount);
    return {
      headline: {
        en: `${first.ip} has the most ${name.en}s on ${subject.en}: ${own} of ${total}.`,
        ko: `${subject.ko}에서 ${name.ko}가 가장 많은 IP는 ${first.ip}입니다(전체 ${total}건 중 ${own}건).`,
      }[language],
      tables: toTables(
        ips,
        [
          [IP, ({ ip }) => ip],
          [{ en: 'Events', ko: '이벤트 수' }, ({ events }) => events, 'count'],
        ],
        language,
      ),
    };
  },
});
