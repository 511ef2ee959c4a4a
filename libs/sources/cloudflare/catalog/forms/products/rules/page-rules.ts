// Page Rules, which are older than rulesets. Each has a URL pattern, and settings for the requests that match it.
import { z } from 'zod';
import type { Language } from '#libs/base';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { findUrlMentions, mayMatchUrlHost } from '../../../expressions/mentions.ts';
import { parse, Text } from '../../../kit/parse.ts';
import { is, meaning } from '../../datasets/declaration.ts';
import { zoneField } from '../../resources/zone-field.ts';
import { readEachZone } from '../../scope.ts';
import { CREATED, ENABLED, MODIFIED } from '../fields.ts';
import { HOST, PATH, type Mentioning } from '../mentions.ts';
import type { Reading } from './read.ts';
import { redirectOf, sayParameters } from './say.ts';

export interface PageRule {
  position: number;
  pattern: string;
  enabled: boolean;
  parameters: Record<string, unknown>;
  created_on: string | null;
  modified_on: string | null;
}

const PageRules = z.array(
  z.object({
    status: z.string(),
    priority: z.number().catch(0),
    targets: z.array(z.object({ constraint: z.object({ value: z.string() }) })),
    actions: z.array(z.object({ id: z.string(), value: z.unknown().default(true) })),
    created_on: Text,
    modified_on: Text,
  }),
);

/** A zone's Page Rules, in the order in which they are tried. */
export async function readPageRules({ api, zone, options }: Omit<Reading, 'readOptional'>): Promise<PageRule[]> {
  const rules = parse(PageRules, (await api.get(zone.account, `/zones/${zone.id}/pagerules`, options)) ?? []);
  return rules
    .sort((a, b) => b.priority - a.priority)
    .map(({ status, targets, actions, created_on, modified_on }, index) => ({
      position: index + 1,
      pattern: targets.map(({ constraint }) => constraint.value).join(', '),
      enabled: status === 'active',
      parameters: Object.fromEntries(actions.map(({ id, value }) => [id, value])),
      created_on,
      modified_on,
    }));
}

export function sayPageRule(
  { pattern, parameters }: Pick<PageRule, 'pattern' | 'parameters'>,
  language: Language,
): string {
  return `${pattern} → ${sayParameters(parameters, language)}`;
}

export const pageRules = defineResource<CloudflareApi, PageRule & Mentioning & { zone: string }>({
  name: 'pageRules',
  en: 'Page Rules, page rule, legacy page rule',
  ko: '페이지 규칙, 페이지 룰, page 룰',
  topics: ['rules'],
  scope: 'zone',
  key: 'pattern',
  fields: {
    zone: zoneField,
    position: { en: 'position, priority', ko: '순번, 우선순위', type: 'number', read: ({ position }) => position },
    sentence: { en: 'effect', ko: '내용', read: (rule) => sayPageRule(rule, 'en'), say: sayPageRule },
    pattern: { en: 'URL pattern, pattern', ko: 'URL 패턴, 패턴', match: 'contains', read: ({ pattern }) => pattern },
    setting: {
      en: 'setting, action',
      ko: '설정 항목, 동작',
      values: {
        forwarding_url: { en: 'forwarding URL, forwarding, redirect~', ko: 'URL 전달, 포워딩, 리다이렉트' },
        cache_level: { en: 'cache level', ko: '캐시 수준, 캐시 레벨' },
        edge_cache_ttl: { en: 'edge cache TTL', ko: '엣지 캐시 TTL' },
      },
      open: true,
      read: ({ parameters }) => Object.keys(parameters),
    },
    target: {
      en: 'redirect target, destination',
      ko: '리다이렉트 대상, 목적지',
      match: 'contains',
      read: (rule) => redirectOf(rule)?.url ?? null,
    },
    enabled: ENABLED,
    path: PATH,
    host: HOST,
    created: CREATED,
    modified: MODIFIED,
  },
  columns: ['zone', 'position', 'sentence', 'enabled'],
  drillDowns: ['zone', 'setting'],
  phrases: [meaning('inactive, paused', '비활성, 비활성화된', is('enabled', 'off'))],
  filler: {
    en: 'configured, set up, defined, in place, in order, still, use~, using',
    ko: '걸려 있~, 걸린, 설정된, 등록된, 순서대로, 아직, 쓰는',
  },
  examples: [
    { en: 'page rules on example.com', ko: 'example.com 페이지 규칙' },
    { en: 'forwarding page rules on example.com', ko: 'example.com 포워딩 페이지룰' },
    { en: 'page rules for /downloads/* on example.com', ko: 'example.com /downloads/* 페이지 규칙' },
    { en: 'page rules by zone', ko: '존별 페이지 규칙' },
  ],
  fetch: (api, form) =>
    readEachZone(api, form, async (zone, options) =>
      (await readPageRules({ api, zone, options }))
        .filter(({ pattern }) => mayMatchUrlHost(pattern, zone.hosts))
        .map((rule) => ({ ...rule, mentions: findUrlMentions(rule.pattern) })),
    ),
});
