// The description of the Cloudflare source, which every service imports. Nothing in this folder opens a connection.
// `recipes/` answer common questions, `phrasing/` maps words to them, and `knowledge/` is what a model is told.
// `rules/` decide which calls are allowed, `actions/` are the changes that can be asked for, and `change-recipes/` plan
// the everyday ones. `dns-files/` reads and writes records as BIND and CSV.
import type { Scope } from '#libs/messages';
import { presetsOf, type Catalog, type Changes } from '#libs/sources/kit';
import { actions } from './actions/index.ts';
import { changeKinds } from './actions/kinds.ts';
import { changeRecipes } from './change-recipes/index.ts';
import { dnsExport } from './dns-files/export.ts';
import { conversation } from './dns-files/index.ts';
import { changeKnowledge } from './knowledge/changes.ts';
import { subjects } from './forms/index.ts';
import { knowledge } from './knowledge/questions.ts';
import { phrasing } from './phrasing/index.ts';
import { CloudflarePolicy, requireUnprotected, reviewReach, ZonePolicy } from './policy.ts';
import { watchShare } from './rules/cost.ts';
import { recipes } from './recipes/index.ts';

export const changes: Changes = {
  actions,
  recipes: changeRecipes,
  kinds: changeKinds,
  knowledge: changeKnowledge,
  requireAllowed: requireUnprotected,
  review: reviewReach,
};

export const catalog: Catalog = {
  name: 'cloudflare',
  title: 'Cloudflare',
  grantedByDefault: true,
  variables: {
    read: ['CLOUDFLARE_READ_TOKEN', 'CLOUDFLARE_ACCOUNT_ID', 'CLOUDFLARE_BASE_URL'],
    write: ['CLOUDFLARE_WRITE_TOKEN'],
  },
  policy: CloudflarePolicy,
  topLevel: ZonePolicy.shape,
  scope: {
    defaults(config): Scope {
      const { defaultZone } = ZonePolicy.parse(config);
      return defaultZone ? { zone: defaultZone } : {};
    },
    inExamples: { zone: 'example.com' },
  },
  watchShare: (config) => watchShare(CloudflarePolicy.parse(config.cloudflare ?? {})),
  subjects,
  recipes,
  exports: [dnsExport],
  presets: presetsOf(recipes),
  featured: [
    {
      title: { en: 'Traffic', ko: '트래픽' },
      recipes: ['traffic.over_time', 'cache.savings', 'traffic.top_countries', 'waf.events'],
    },
    {
      title: { en: 'Configuration', ko: '설정' },
      recipes: ['zones.list', 'zone.overview', 'dns.list', 'ssl.expiring'],
    },
  ],
  changes,
  knowledge,
  phrasing,
  conversation,
};
