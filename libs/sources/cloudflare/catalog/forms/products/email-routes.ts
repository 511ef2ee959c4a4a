// The rules of Email Routing, which say what happens to mail for a zone's addresses.
import { z } from 'zod';
import type { Form } from '#libs/messages';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi, ReadOptions, Zone } from '../../api.ts';
import { parse, Text } from '../../kit/parse.ts';
import { is, meaning } from '../datasets/declaration.ts';
import { zoneField } from '../resources/zone-field.ts';
import { readEachZone } from '../scope.ts';
import { ENABLED } from './fields.ts';
import { requiredValues } from './reading.ts';

const Route = z
  .object({
    name: Text,
    enabled: z.boolean().default(true),
    matchers: z.array(z.object({ type: z.string(), value: Text })),
    actions: z.array(z.object({ type: z.string(), value: z.array(z.string()).nullish() })),
  })
  .transform(({ matchers, actions, ...route }) => ({
    ...route,
    /** Null in the catch-all route, which takes mail for any address that has no route of its own. */
    address: matchers.find(({ type }) => type === 'literal')?.value?.toLowerCase() ?? null,
    action: actions[0]?.type ?? 'drop',
    destinations: actions.flatMap(({ value }) => value ?? []),
  }));
type Route = z.infer<typeof Route>;

/** `takesRest` is set on a catch-all. It says whether mail for an address falls to it. */
type ListedRoute = Route & { zone: string; takesRest?: (address: string) => boolean };

const CATCH_ALL = { en: 'any other address', ko: '그 밖의 모든 주소' };
const domainOf = (address: string): string => address.slice(address.lastIndexOf('@') + 1);

async function readRoutes(api: CloudflareApi, zone: Zone, options: ReadOptions): Promise<Route[]> {
  const path = `/zones/${zone.id}/email/routing`;
  const routes = parse(z.array(Route), await api.list(zone.account, `${path}/rules`, options));
  if (routes.every(({ address }) => address !== null)) {
    routes.push(parse(Route, await api.get(zone.account, `${path}/rules/catch_all`, options)));
  }
  // Every zone has a catch-all, even one that never used Email Routing. Until it is set, it is off and drops mail.
  const set = routes.filter(({ address, enabled, action }) => address !== null || enabled || action !== 'drop');
  if (!set.some(({ enabled }) => enabled)) return set;
  const routing = parse(z.object({ enabled: z.boolean() }), await api.get(zone.account, path, options));
  return set.map((route) => ({ ...route, enabled: route.enabled && routing.enabled }));
}

/** An address tells its zone, which saves reading every zone. */
function scopeOf(form: Form): Form['scope'] {
  const addresses = requiredValues(form, 'address');
  return form.scope ?? (addresses?.every((address) => address.includes('@')) ? addresses.map(domainOf) : undefined);
}

export const emailRoutes = defineResource<CloudflareApi, ListedRoute>({
  name: 'emailRoutes',
  en: `email routes, (email|mail) (route|routing|forward|forwarding|alias|aliases),
    (email|mail) (routing|forwarding) rule, (email|mail) forwarders, ^email addresses`,
  ko: `이메일 라우팅, (이메일|메일) (라우팅|포워딩|전달), (이메일|메일) (라우팅|포워딩|전달) (규칙|룰|설정),
    (이메일|메일) (별칭|알리아스|라우트), (이메일|메일) 주소 (목록|뭐뭐)`,
  topics: ['zone'],
  scope: 'zone',
  key: 'address',
  fields: {
    zone: zoneField,
    address: {
      en: 'address, email address, recipient',
      ko: '받는 주소, 주소, 수신 주소',
      literals: ['email'],
      read: ({ address }) => address,
      alsoIs: ({ takesRest }, wanted) => takesRest?.(wanted.toLowerCase()) ?? false,
      format: (address, language) => (address === null ? CATCH_ALL[language] : undefined),
    },
    action: {
      en: 'action',
      ko: '동작',
      values: {
        forward: { en: 'forward', ko: '전달' },
        worker: { en: 'send to a Worker, worker', ko: '워커로 보내기, 워커' },
        drop: { en: 'drop, dropped, discard~', ko: '버리기, 드롭' },
      },
      open: true,
      read: ({ action }) => action,
    },
    destination: {
      en: 'destination, destination address',
      ko: '전달 대상, 목적지, 전달 주소',
      verbs: {
        en: 'forward~ (to|), (go|goes|going) (to|), (sent|routed|delivered) (to|), end~ up, land~',
        ko: '전달되~, 포워딩되~, 포워딩, 가~, 넘어가~',
      },
      read: ({ destinations }) => destinations,
    },
    catchAll: {
      en: 'catch-all, catch all (address|rule|route)',
      ko: '캐치올',
      type: 'flag',
      read: ({ address }) => address === null,
    },
    enabled: ENABLED,
  },
  columns: ['zone', 'address', 'action', 'destination', 'enabled'],
  drillDowns: ['destination', 'zone'],
  names: [
    { en: 'where (does|do|is|are) (the|) (mail|email)', ko: '(메일|이메일) (은|이|) 어디로', means: {} },
    meaning('catch all (email|mail), (email|mail) catch all', '(캐치올|catch all) (메일|이메일)', is('catchAll', 'on')),
  ],
  filler: {
    en: 'configured, set up, mail, email',
    ko: '설정된, 등록된, 걸려 있~, 메일, 이메일, 오는, 온, 보낸, 보내면',
  },
  examples: [
    { en: 'email routes on example.org', ko: 'example.org 이메일 라우팅' },
    { en: 'email forwarding for support@example.org', ko: 'support@example.org 메일 포워딩' },
    { en: 'disabled email routes on example.org', ko: 'example.org 꺼진 이메일 라우팅' },
    { en: 'email routes by destination on example.org', ko: 'example.org 전달 대상별 이메일 라우팅' },
  ],
  fetch: (api, form) =>
    readEachZone(
      api,
      { ...form, scope: scopeOf(form) },
      async (zone, options) => {
        const routes = await readRoutes(api, zone, options);
        const takesRest = (wanted: string): boolean =>
          domainOf(wanted) === zone.name && !routes.some(({ address, enabled }) => enabled && address === wanted);
        return routes.map((route) => (route.address === null ? { ...route, takesRest } : route));
      },
      { hosts: 'zone' },
    ),
});
