import { getDomain } from 'tldts';
import { z } from 'zod';
import { HostName, Id } from '../names.ts';
import { defineAction, oneOf, without, type WriteRoute } from './definition.ts';

export const createZone = defineAction({
  name: 'zone:create',
  summary: { en: 'Add a zone', ko: '존 추가' },
  optIn: false,
  args: z.strictObject({
    account: z.strictObject({ id: Id }),
    name: HostName.refine((name) => getDomain(name) === name, 'Expected a registered domain, such as example.com'),
    type: oneOf(['full', 'partial']).default('full'),
  }),
  footprint: ({ name, type }) => ({
    target: `zone ${name}`,
    affects: [`/zones(?: name=(?:\\S+\\.)?${RegExp.escape(name)})?`],
    // An internationalized name is not predicted, because Cloudflare returns such a name in Unicode.
    result: name.includes('xn--') ? { type } : { name, type },
  }),
});

const SslMode = z.preprocess(
  (given) => (typeof given === 'string' && /^full[\s_(-]*strict\)?$/i.test(given.trim()) ? 'strict' : given),
  oneOf(['off', 'flexible', 'full', 'strict']),
);

export const setSslMode = defineAction({
  name: 'ssl:setMode',
  summary: { en: "Change a zone's SSL mode", ko: '존의 SSL 모드 변경' },
  optIn: true,
  args: z.strictObject({ zoneId: Id, setting: z.strictObject({ value: SslMode }) }),
  footprint: ({ zoneId, setting: { value } }) => ({
    target: `ssl ${zoneId}`,
    affects: [`/zones/${zoneId}/settings(?:/ssl)?`],
    result: { id: 'ssl', value },
  }),
});

export const zoneRoutes: WriteRoute[] = [
  {
    method: 'POST',
    path: '/zones',
    async recognize({ body }, lookup) {
      const account = await lookup.accountById(z.object({ id: z.string() }).safeParse(body.account).data?.id);
      // `jump_start: false` is what Cloudflare does anyway, so it is dropped and not refused as an unknown field.
      const zone = body.jump_start === false ? without(body, ['jump_start']) : body;
      return { action: createZone, account, args: { account: { id: account.id }, ...zone } };
    },
  },
  {
    method: 'PATCH',
    path: 'Z/settings/ssl',
    async recognize({ ids: [zoneId], body }, lookup) {
      const { account } = await lookup.zoneById(zoneId);
      return { action: setSslMode, account, args: { zoneId, setting: body } };
    },
  },
];
