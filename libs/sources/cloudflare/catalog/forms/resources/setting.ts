// Turns a zone setting into a field. `security-settings.ts` and `delivery-settings.ts` declare them.
import { z } from 'zod';
import type { Words } from '#libs/forms';
import type { FieldValue } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { parse } from '../../kit/parse.ts';
import { readAllSettings, readSetting } from './fetch/settings.ts';
import type { Site, SiteField } from './site.ts';

type Declaration = Omit<SiteField, 'read'>;

/** Declares the setting with this id. `schema` turns its value into the field's. */
export function setting(id: string, schema: z.ZodType<FieldValue>, declaration: Declaration): SiteField {
  return {
    ...declaration,
    calls: true,
    needs: `settings/${id}`,
    read: async (site, api) => parse(schema, await readValue(api, site, id)),
  };
}

/** Besides `on`, a few switches have a variant of it, such as `zrt` for TLS 1.3 with 0-RTT. */
const Switch = z.string().transform((value) => value !== 'off');

/** Declares a setting that is on or off. `unusual` is the state that people should see first. */
export function toggle(id: string, words: Words, unusual?: 'on' | 'off'): SiteField {
  return setting(id, Switch, { ...words, type: 'flag', isException: (isOn) => (isOn ? 'on' : 'off') === unusual });
}

/** Several settings cost one call between them. One that the list of all settings lacks is read alone. */
async function readValue(api: CloudflareApi, site: Site, id: string): Promise<unknown> {
  const { zone, options, needs } = site;
  const isOneOfSeveral = [...needs].filter((part) => part.startsWith('settings/')).length > 1;
  const all = isOneOfSeveral ? await site.once('settings', () => readAllSettings(api, zone, options)) : undefined;
  const found = all?.find((one) => one.id === id);
  return (found ?? (await site.once(`settings/${id}`, () => readSetting(api, zone, id, options)))).value;
}
