// Examines the traffic of a form's zones and hosts.
import type { OpsError } from '#libs/base';
import { resolvePeriod } from '#libs/forms';
import type { Form } from '#libs/messages';
import {
  examineMembers,
  type Examinable,
  type Examination,
  type MeasureQuery,
  type MeasureStore,
} from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { UNSETTLED_MINUTES } from '../../../caveats.ts';
import { traffic } from '../../datasets/traffic.ts';
import { dimensionOf } from '../../measure/conditions.ts';
import { detailedTable } from '../../measure/detailed.ts';
import { isWithheld } from '../../measure/refusals.ts';
import { openStore } from '../../measure/store.ts';
import { DETAILED_DAYS } from '../../measure/traffic-tables.ts';
import { resolveFormScope, type FormScope } from '../../scope.ts';
import { screeningStore } from './screen.ts';
import { symptoms } from './symptoms.ts';

/** The window of a form that names none. */
export const RECENT = 'last 3 hours';

export interface ZoneExamination extends Examination {
  scope: FormScope['scope'];
  coverage: { read: string[]; failed: string[] };
}

/** What cannot be read is named in the result, and not thrown. */
export async function examine(api: CloudflareApi, form: Pick<Form, 'scope' | 'window'>): Promise<ZoneExamination> {
  const window = resolvePeriod(form.window ?? RECENT, api.run);
  const { zones, scope } = await resolveFormScope(api, form);
  const storeOf = (names: string[]): MeasureStore =>
    openStore(api, traffic, detailedTable(traffic), {
      zones: zones.filter(({ name }) => names.includes(name)),
      host: null,
    });
  const source: Examinable = {
    symptoms,
    sampling: 'avg.sampleInterval',
    unsettledMinutes: UNSETTLED_MINUTES,
    keptDays: DETAILED_DAYS,
    open: (name) => storeOf([name]),
    openAll: (names) => screeningStore(storeOf(names), traffic),
    isRefused,
  };

  const names = [...new Set(zones.map(({ name }) => name))].sort();
  const { unread, ...examination } = await examineMembers(api.run, source, names, window);
  const coverage = { read: names.filter((name) => !unread.includes(name)), failed: unread.sort() };
  return { ...examination, scope, coverage };
}

function isRefused({ by, where, quantities }: MeasureQuery, error: OpsError): boolean {
  const columns = [...by, ...where.map(({ field }) => field)].map((name) => dimensionOf(traffic, name).column);
  return [...columns, ...quantities].some((path) => isWithheld(path, error));
}
