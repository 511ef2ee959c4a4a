// The host names of a zone's own customers, which Cloudflare for SaaS serves through the zone.
import { z } from 'zod';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { lenient, parse, Text } from '../../kit/parse.ts';
import { zoneField } from '../resources/zone-field.ts';
import { readEachZone } from '../scope.ts';
import { CREATED } from './fields.ts';

const CustomHostname = z
  .object({
    hostname: z.string(),
    status: z.string(),
    ssl: lenient(z.object({ status: Text })),
    custom_origin_server: Text,
    created_at: Text,
  })
  .transform(({ created_at, ...hostname }) => ({ ...hostname, created_on: created_at }));

const isNotActive = (status: unknown): boolean => status !== 'active';

export const customHostnames = defineResource<CloudflareApi, z.infer<typeof CustomHostname> & { zone: string }>({
  name: 'customHostnames',
  en: 'custom host names, (SaaS|customer) (host name|domain), (SSL|Cloudflare) for SaaS (host name|domain|)',
  ko: '사용자 지정 호스트 이름, (커스텀|사용자 지정|SaaS) 호스트 (네임|이름|명|)',
  topics: ['ssl'],
  scope: 'zone',
  key: 'name',
  fields: {
    zone: zoneField,
    name: { en: 'name', ko: '이름', read: ({ hostname }) => hostname },
    status: {
      en: 'status, state',
      ko: '상태',
      values: {
        active: { en: 'active', ko: '활성' },
        pending: { en: 'pending', ko: '대기, 대기 중, 펜딩' },
        moved: { en: 'moved', ko: '이전됨' },
        blocked: { en: 'barred', ko: '사용 금지' },
      },
      open: true,
      read: ({ status }) => status,
      isException: isNotActive,
    },
    certificate: {
      en: 'certificate status, (cert|SSL|TLS) (status|state)',
      ko: '인증서 상태, SSL 상태',
      read: ({ ssl }) => ssl?.status ?? null,
      isException: isNotActive,
    },
    origin: { en: 'custom origin, origin', ko: '오리진', read: ({ custom_origin_server }) => custom_origin_server },
    created: CREATED,
  },
  columns: ['zone', 'name', 'status', 'certificate'],
  optionalColumns: ['origin'],
  drillDowns: ['status', 'certificate'],
  examples: [
    { en: 'custom hostnames on example.com', ko: 'example.com 커스텀 호스트네임' },
    { en: 'pending custom hostnames on example.com', ko: 'example.com 대기 중인 커스텀 호스트네임' },
  ],
  fetch: (api, form) =>
    readEachZone(
      api,
      form,
      async ({ account, id }, options) =>
        parse(z.array(CustomHostname), await api.list(account, `/zones/${id}/custom_hostnames`, options)),
      { hosts: 'zone' },
    ),
});
