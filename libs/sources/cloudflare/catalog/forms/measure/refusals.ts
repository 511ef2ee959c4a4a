// Rewords Cloudflare's refusals in the terms of a form, and in the asker's language.
import { OpsError } from '#libs/base';
import { label } from '#libs/forms';
import type { Owner } from '../../analytics/query.ts';
import { withheldField, type WindowError } from '../../errors.ts';
import type { CloudflareDataset } from '../datasets/declaration.ts';

const PLANS: Record<string, string> = { free: 'Free', pro: 'Pro', business: 'Business', enterprise: 'Enterprise' };

/** Whether a query was refused because the plan lacks this column or quantity. The refusal may have been reworded. */
export function isWithheld(path: string, error: OpsError): boolean {
  const withheld = withheldField(error.cause instanceof OpsError ? error.cause : error);
  return path.split('.').at(-1)?.toLowerCase() === withheld;
}

/** Cloudflare names a field of its schema. The asker knows it as a dimension or a measure. `zones` is the scope. */
export function nameWhatPlanLacks({ fields, measures }: CloudflareDataset, error: OpsError, zones: Owner[]): OpsError {
  const part =
    Object.values(fields).find(({ column }) => isWithheld(column, error)) ??
    Object.values(measures).find(({ of }) => isWithheld(of.quantity, error));
  if (!part) return error;

  const [en, ko] = [label(part, 'en'), label(part, 'ko')];
  const [only] = zones.length === 1 ? zones : [];
  const plan = PLANS[only?.plan ?? ''] ?? 'Cloudflare';
  const reason = only
    ? {
        en: `The ${plan} plan of ${only.name} does not include ${en} in its analytics. Ask without it.`,
        ko: `${only.name}의 ${plan} 플랜에서는 ${ko} 분석을 제공하지 않습니다. 이 항목을 빼고 조회해 주세요.`,
      }
    : {
        en: `The plan of those zones does not include ${en} in its analytics.`,
        ko: `해당 존의 플랜에서는 ${ko} 분석을 제공하지 않습니다.`,
      };
  return new OpsError(reason, { code: error.code, cause: error });
}

/** Says what can still be asked about a period whose single requests are gone. */
export function offerDailyTotals({ phrase, code }: WindowError): OpsError {
  return new OpsError(
    {
      en: `${phrase.en.replace(/ Cloudflare said:.*/s, '')} Further back there are only daily totals, for whole zones and whole days: requests, data transfer, page views, unique visitors, and error and cache rates. Requests can be divided by one of country, status, content type, and HTTP or TLS version.`,
      ko: `${phrase.ko} 그 이전은 존 전체의 일별 집계만 남아 있어 요청 수, 전송량, 페이지뷰, 순 방문자 수, 에러율, 캐시 적중률을 하루 단위로 볼 수 있습니다. 요청 수는 국가, 상태 코드, 콘텐츠 유형, HTTP 버전, TLS 버전 중 하나로 나눌 수 있습니다.`,
    },
    { code },
  );
}
