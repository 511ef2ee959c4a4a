// Reads a form about one of Cloudflare's subjects.
import { checkForm } from '#libs/forms';
import { readList, type Session } from '#libs/sources/kit';
import type { CloudflareApi } from '../catalog/api.ts';
import { readMeasureForm, subjects } from '../catalog/forms/index.ts';
import { checkNames } from './known-names.ts';
import { SOURCE } from './http/connection.ts';

export const formReader =
  (api: CloudflareApi): NonNullable<Session['readForm']> =>
  async (given, others) => {
    api.run.requireGrant(SOURCE);
    const { form, subject } = checkForm(given, subjects);
    if (subject.kind === 'dataset')
      return readMeasureForm(api, subject, form, api.run, () => checkNames(api, subject, form));
    if (subject.kind === 'report') return subject.read(api, form, others);
    // The list of changes draws on the other sources too.
    const withOthers = { ...api, others };
    return readList(withOthers, subject, form, api.run);
  };
