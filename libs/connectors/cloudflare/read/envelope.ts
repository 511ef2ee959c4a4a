import { z } from 'zod';
import { OpsError } from '#libs/errors';
import type { Phrase } from '#libs/language';
import { WindowError } from '../catalog/window-error.ts';
import type { Reply } from './client.ts';

/** Room for an error that names all ten zones of a query. */
const MAX_DETAIL_LENGTH = 600;
const DENIAL = /not authorized|unauthorized|not have permission|(?:access|permission) denied/i;
const UNIT_SECONDS: Record<string, number> = { w: 604_800, d: 86_400, h: 3_600, m: 60, s: 1 };

const Count = z.coerce.number().int().nonnegative().nullish().catch(undefined);
const Cursor = z.string().nullish().catch(undefined);
const Problem = z.looseObject({
  code: z.unknown().optional(),
  message: z.string().catch(''),
  /** GraphQL keeps its code here. */
  extensions: z.looseObject({ code: z.unknown().optional() }).optional().catch(undefined),
});

/** A REST envelope or a GraphQL reply. Only what paging and error handling use is checked. */
const Envelope = z.looseObject({
  success: z.boolean().nullish(),
  errors: z.array(Problem.catch({ message: '' })).nullish(),
  result: z.unknown().optional(),
  data: z.unknown().optional(),
  result_info: z
    .looseObject({
      page: Count,
      per_page: Count,
      total_count: Count,
      total_pages: Count,
      cursor: Cursor,
      cursors: z.looseObject({ after: Cursor }).nullish(),
    })
    .nullish(),
});
export type Envelope = z.infer<typeof Envelope>;

export function success(result: unknown): Envelope {
  return { success: true, errors: [], messages: [], result };
}

/** The body of a successful reply. HTTP 200 is not enough: failures arrive in it too. */
export function openEnvelope({ status, body }: Reply, permission: string): Envelope {
  const envelope = Envelope.safeParse(body).data;
  const problems = envelope?.errors ?? [];
  const succeeded = status >= 200 && status < 300;
  if (
    succeeded &&
    envelope &&
    (envelope.success ?? (problems.length === 0 && Boolean(envelope.data ?? envelope.result)))
  ) {
    return envelope;
  }

  const said = problems.map(({ code, message }) => (typeof code === 'number' ? `${message} (${code})` : message));
  const detail = [...new Set(said)].join('; ').slice(0, MAX_DETAIL_LENGTH) || `HTTP ${status}`;
  const codes = problems.map(({ code, extensions }) => code ?? extensions?.code);
  throw explain({ status: succeeded && problems.length === 0 ? 502 : status, codes, detail, permission });
}

/** Other failures on the same path, such as a denial or an unknown zone or route, must not read as "no rules". */
export function lacksRuleset({ status, body }: Reply): boolean {
  if (status !== 404 && status > 400) return false;
  const problems = Envelope.safeParse(body).data?.errors ?? [];
  const wording = status === 404 ? /entry ?point|rule ?set(?!s\/)/i : /not find entry ?point/i;
  return problems.some(({ code, message }) => code === 10_003 || (wording.test(message) && !/route/i.test(message)));
}

interface Failure {
  status: number;
  codes: unknown[];
  detail: string;
  permission: string;
}

function explain({ status, codes, detail, permission }: Failure): OpsError {
  const has = (...wanted: (number | string)[]): boolean => wanted.some((code) => codes.includes(code));
  const error = (code: string, { en, ko }: Phrase): OpsError =>
    new OpsError({ en: `${en} Cloudflare said: ${detail}`, ko: `${ko} Cloudflare 응답: ${detail}` }, { code });

  if (status === 429 || has(971, 'budget') || /budget depleted|exceeded its rate limit/i.test(detail)) {
    return error('rate_limited', {
      en: 'The API rate limit is used up. Ask again in about 5 minutes.',
      ko: 'API 호출 한도를 모두 사용했습니다. 약 5분 뒤에 다시 요청해 주세요.',
    });
  }
  if (/wider than|time range is too large/i.test(detail)) return new WindowError('width', limitIn(detail), detail);
  if (/data older than/i.test(detail)) return new WindowError('age', limitIn(detail), detail);
  if (/does not have access to the (?:path|field)|not entitled|plan level/i.test(detail)) {
    return error('cloudflare_plan', {
      en: `The Cloudflare plan does not include this dataset, field or feature, or the token lacks "${permission}".`,
      ko: `현재 Cloudflare 플랜에서 제공하지 않는 데이터셋, 필드, 기능이거나 토큰에 "${permission}" 권한이 없습니다.`,
    });
  }
  if (has(6003) || /invalid (?:access|api) token/i.test(detail)) {
    return error('cloudflare_token', {
      en: 'Cloudflare rejected the token. Ask an admin to check that it is right and has not expired.',
      ko: 'Cloudflare가 토큰을 거부했습니다. 관리자에게 토큰이 올바른지, 만료되지 않았는지 확인을 요청하세요.',
    });
  }
  if (status === 401 || status === 403 || has(9109, 10_000, 'authz') || DENIAL.test(detail)) {
    return error('cloudflare_denied', {
      en: `The Cloudflare token lacks permission. Ask an admin to grant it "${permission}" for this zone or account.`,
      ko: `Cloudflare 토큰에 권한이 없습니다. 관리자에게 이 존 또는 계정의 "${permission}" 권한을 요청하세요.`,
    });
  }
  if (status === 404 || has(7000, 7003, 10_003, 10_006)) {
    return error('cloudflare_not_found', {
      en: 'Cloudflare has no such thing. Check its name or id.',
      ko: 'Cloudflare에서 대상을 찾지 못했습니다. 이름이나 ID를 확인해 주세요.',
    });
  }
  if (status >= 500 || status === 408 || /internal server error|try again later/i.test(detail)) {
    return error('cloudflare_unavailable', {
      en: 'Cloudflare gave no usable answer. Try again shortly.',
      ko: 'Cloudflare가 정상적으로 응답하지 않았습니다. 잠시 후 다시 시도해 주세요.',
    });
  }
  return error('cloudflare_rejected', { en: 'Cloudflare rejected the call.', ko: 'Cloudflare가 호출을 거부했습니다.' });
}

/** Cloudflare writes limits as `1d`, `4w4d` or `2678400s`. */
function limitIn(detail: string): number | undefined {
  const limit = /than ((?:\d+[wdhms])+)/.exec(detail)?.[1];
  return limit
    ?.matchAll(/(\d+)(\w)/g)
    .reduce((seconds, [, amount, unit = 's']) => seconds + Number(amount) * (UNIT_SECONDS[unit] ?? 1), 0);
}
