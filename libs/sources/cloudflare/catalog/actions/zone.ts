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
];
