// The certificates that Cloudflare's Origin CA has issued for a zone's own servers.
import { z } from 'zod';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { parse, Text } from '../../kit/parse.ts';
import { EXPIRY, HOSTS } from '../resources/certificate-words.ts';
import { covers } from '../resources/certificates.ts';
import { zoneField } from '../resources/zone-field.ts';
import { readEachZone } from '../scope.ts';

/** Cloudflare writes this one time as "2040-01-01 05:20:00 +0000 UTC". */
const Expiry = z.string().transform((time) => time.replace(/^(\S+) (\S+) \+0000 UTC$/, '$1T$2Z'));

const OriginCertificate = z
  .object({ hostnames: z.array(z.string()), expires_on: Expiry, request_type: Text })
  .transform(({ hostnames, ...certificate }) => ({ ...certificate, hosts: hostnames }));

const ONLY_ISSUED = {
  en: "These are the certificates of Cloudflare's Origin CA. Which certificate a server really has is not known.",
  ko: 'Cloudflare Origin CA가 발급한 인증서입니다. 서버에 실제로 설치된 인증서는 알 수 없습니다.',
};

export const originCertificates = defineResource<CloudflareApi, z.infer<typeof OriginCertificate> & { zone: string }>({
  name: 'originCertificates',
  en: 'origin certificates, origin (CA|SSL|TLS|server|) (certificate|cert), origin CA',
  ko: '오리진 인증서, (오리진|원본|origin) (CA|서버|) 인증서',
  topics: ['ssl'],
  scope: 'zone',
  key: 'hosts',
  fields: {
    zone: zoneField,
    hosts: { ...HOSTS, read: ({ hosts }) => hosts, alsoIs: covers },
    expires: { ...EXPIRY, read: ({ expires_on }) => expires_on },
    keyType: { en: 'key type', ko: '키 유형', read: ({ request_type }) => request_type },
  },
  columns: ['zone', 'hosts', 'expires'],
  order: { by: 'expires', direction: 'asc' },
  unanswered: { en: 'domain (expiry|expiration|renewal)', ko: '도메인 (만료|만료일|갱신|연장)' },
  examples: [
    { en: 'origin certificates for example.com', ko: 'example.com 오리진 인증서' },
    { en: 'when does the origin certificate for api.example.com expire?', ko: 'api.example.com 오리진 인증서 만료일' },
  ],
  fetch(api, form) {
    api.run.notice(ONLY_ISSUED);
    return readEachZone(
      api,
      form,
      async ({ account, id, hosts }, options) =>
        parse(
          z.array(OriginCertificate),
          await api.list(account, '/certificates', { ...options, query: { zone_id: id } }),
        ).filter((certificate) => hosts.length === 0 || hosts.some((host) => covers(certificate, host))),
      { unnamed: form.where?.length ? 'all' : 'default' },
    );
  },
});
