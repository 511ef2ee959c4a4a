// Examines the traffic of a form's zones and hosts.
import type { OpsError, Phrase } from '#libs/base';
import { resolvePeriod } from '#libs/forms';
import type { Form } from '#libs/messages';
import {
  examineMembers,
  type Examinable,
  type Examination,
  type MeasureQuery,
  type MeasureStore,
} from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../../../api.ts';
import { UNSETTLED_MINUTES } from '../../../caveats.ts';
import { readableName } from '../../../kit/wording.ts';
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

export interface ZoneExamination extends Examination, FormScope {
  coverage: { read: string[]; failed: string[] };
}

/** What cannot be read is named in the result, and not thrown. */
export async function examine(api: CloudflareApi, form: Pick<Form, 'scope' | 'window'>): Promise<ZoneExamination> {
  const window = resolvePeriod(form.window ?? RECENT, api.run);
  const { zones, scope } = await resolveFormScope(api, form);
  const source = examinable(api, zones);

  const names = [...new Set(zones.map(({ name }) => name))].sort();
  const { unread, ...examination } = await examineMembers(api.run, source, names, window);
  const coverage = { read: names.filter((name) => !unread.includes(name)), failed: unread.sort() };
  for (const zone of Array.isArray(scope) ? zones : []) {
    const own = examination.states.filter(({ member }) => member === zone.name);
    if (own.every(({ state }) => state === 'thin')) api.run.notice(whyQuiet(zone));
  }
  return { ...examination, scope, zones, coverage };
}

export function examinable(api: CloudflareApi, zones: FormScope['zones']): Examinable {
  const storeOf = (names: string[]): MeasureStore =>
    openStore(api, traffic, detailedTable(traffic), {
      zones: zones.filter(({ name }) => names.includes(name)),
      host: null,
    });
  return {
    symptoms,
    sampling: 'avg.sampleInterval',
    unsettledMinutes: UNSETTLED_MINUTES,
    keptDays: DETAILED_DAYS,
    open: (name) => storeOf([name]),
    openAll: (names) => screeningStore(storeOf(names), traffic),
    isRefused,
  };
}

function whyQuiet({ name, active }: Zone): Phrase {
  const zone = readableName(name);
  if (!active) {
    return {
      en: `${zone} is not active: its name servers do not point at Cloudflare, so its requests are not seen.`,
      ko: `${zone} 존은 활성 상태가 아닙니다. 네임서버가 Cloudflare를 가리키지 않아 요청이 보이지 않습니다.`,
    };
  }
  return {
    en: `Cloudflare sees no requests to a paused zone, or to a name that is not proxied. Try "review ${zone}".`,
    ko: `일시 중지된 존이나 프록시되지 않은 이름의 요청은 Cloudflare에 보이지 않습니다. "${zone} 보안 점검"으로 확인해 보세요.`,
  };
}

function isRefused({ by, where, quantities }: MeasureQuery, error: OpsError): boolean {
  const columns = [...by, ...where.map(({ field }) => field)].map((name) => dimensionOf(traffic, name).column);
  return [...columns, ...quantities].some((path) => isWithheld(path, error));
}
