import { z } from 'zod';
import { counted, type Phrase } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { analyticsParams, DEFAULT_TOP, resolveQuestion, topParam } from '../analytics/question.ts';
import { scanAnalytics } from '../analytics/scan.ts';
import { is } from '../forms/datasets/declaration.ts';
import { firewall } from '../forms/datasets/firewall.ts';
import { actions } from '../forms/datasets/security.ts';
import { SAMPLED } from '../forms/products/firewall-events.ts';
import { Text } from '../kit/parse.ts';
import type { Coverage } from '../kit/scope.ts';
import { LABEL, subjectName, toTables, zoneColumn } from '../kit/wording.ts';
import { definePreset, figure, presetForm } from './preset.ts';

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
  form: ({ top = DEFAULT_EVENTS, type, ...asked }) =>
    presetForm({ of: 'firewallEvents', ...(type && { where: [is('action', type)] }), top }, asked),
  async run(api: CloudflareApi, { top = DEFAULT_EVENTS, type, ...asked }) {
    const fields = Object.keys(Event.in.shape).join(' ');
    const selection = {
      dataset: 'firewallEventsAdaptive',
      fields,
      row: Event,
      filter: EVENT_TYPES[type ?? 'any'].filter,
      orderBy: 'datetime_DESC',
      limit: top + 1,
    };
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

export const wafTopIps = definePreset({
  name: 'waf.top_ips',
  topics: ['waf'],
  summary: { en: "IP addresses by firewall events; type 'block' or 'challenge'", ko: '방화벽에 많이 걸린 IP' },
  example: { en: 'most blocked IPs on example.com', ko: 'example.com에서 제일 많이 차단된 IP' },
  returns: '{total_events,ips:[{ip,events}]}',
  params,
  dataset: firewall,
  form: ({ top = DEFAULT_TOP, type }) => ({ ...(type && { where: [is('action', type)] }), by: ['ip'], top }),
  data: ({ total, groups = [] }) => ({
    total_events: figure(total, 'events'),
    ips: groups.map((group) => ({ ip: group.keys[0], events: figure(group, 'events') })),
  }),
});
