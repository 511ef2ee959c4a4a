import type { ListedField } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { readableName } from '../../kit/wording.ts';

/** The `zone` field of anything that `readEachZone` returns. */
export const zoneField: ListedField<CloudflareApi, { zone: string | null }> = {
  en: 'zone, domain, site',
  ko: '존, 도메인, 사이트',
  read: ({ zone }) => zone,
  format: (name) => (name === null ? undefined : readableName(String(name))),
};
