import { OpsError, type Phrase } from '#libs/base';
import { WindowError } from '../../catalog/errors.ts';

const DENIAL = /not authorized|unauthorized|not have permission|(?:access|permission) denied/i;
const UNIT_SECONDS: Record<string, number> = { w: 604_800, d: 86_400, h: 3_600, m: 60, s: 1 };

interface Failure {
  status: number;
  codes: unknown[];
  /** Cloudflare's own error message. */
  detail: string;
  /** The token permission that the call needs. */
  permission: string;
}

/**
 * Builds an error that names the cause and remedy. Many causes share a status or code, so narrower tests come first.
 */
export function explainFailure({ status, codes, detail, permission }: Failure): OpsError {
  const has = (...wanted: (number | string)[]): boolean => wanted.some((code) => codes.includes(code));
  const numbers = [...new Set(codes.filter((code) => typeof code === 'number'))];
  // Cloudflare's messages are in English, so the Korean text quotes them only when nothing else explains the cause.
  const quoted = ` Cloudflare 응답: ${detail}`;
  const numbered = numbers.length > 0 ? ` (Cloudflare 오류 코드 ${numbers.join(', ')})` : '';
  const error = (code: string, { en, ko }: Phrase, source = numbered): OpsError =>
    new OpsError({ en: `${en} Cloudflare said: ${detail}`, ko: ko + source }, { code });

  // These errors can come with HTTP 429, but waiting never fixes them.
  if (/too many nodes|excessive resources/i.test(detail)) {
    return error('cloudflare_too_complex', {
      en: 'The query is too much for Cloudflare to run at once. Ask about fewer zones, datasets or days.',
      ko: 'Cloudflare가 한 번에 처리하기에는 쿼리가 너무 큽니다. 존, 데이터셋, 기간을 줄여 주세요.',
    });
  }
  if (status === 429 || has(971, 'budget') || /budget depleted|exceeded its rate limit/i.test(detail)) {
    return error('rate_limited', {
      en: 'The API rate limit is used up. Ask again in about 5 minutes.',
      ko: 'API 호출 한도를 모두 사용했습니다. 약 5분 뒤에 다시 요청해 주세요.',
    });
  }
  if (/wider than|time range is too large/i.test(detail)) return new WindowError('width', limitIn(detail), detail);
  if (/data older than/i.test(detail)) return new WindowError('age', limitIn(detail), detail);
  const field = /does not have access to the field '(\w+)'/i.exec(detail)?.[1];
  if (field !== undefined) {
    return error('cloudflare_plan', {
      en: `The Cloudflare plan does not include the field ${field}. Ask without it.`,
      ko: `현재 Cloudflare 플랜에서는 ${field} 필드를 제공하지 않습니다. 이 필드를 빼고 조회해 주세요.`,
    });
  }
  if (/does not have access to the (?:path|field)|not entitled|plan level/i.test(detail)) {
    const advice = {
      en: `The Cloudflare plan does not include this dataset or feature, or the token lacks "${permission}".`,
      ko: `현재 Cloudflare 플랜에서 제공하지 않는 데이터셋이나 기능이거나 토큰에 "${permission}" 권한이 없습니다.`,
    };
    return error('cloudflare_plan', advice, /to the path/i.test(detail) ? numbered : quoted);
  }
  if (has(10_042) || (status === 403 && /please enable|not enabled/i.test(detail))) {
    return error('cloudflare_not_enabled', {
      en: "This product is not turned on for the account. An admin can turn it on in Cloudflare's dashboard.",
      ko: '이 계정에서 사용 설정되지 않은 제품입니다. 관리자가 Cloudflare 대시보드에서 켤 수 있습니다.',
    });
  }
  if (/not support account.owned tokens/i.test(detail)) {
    return error('cloudflare_token_owner', {
      en: 'Cloudflare does not open this to a token that an account owns, whatever its permissions. It takes a token made under My Profile.',
      ko: '계정 소유 토큰으로는 권한과 관계없이 이 기능을 쓸 수 없습니다. 내 프로필에서 만든 사용자 토큰이 필요합니다.',
    });
  }
  if (/token from location/i.test(detail)) {
    return error('cloudflare_token_location', {
      en: "The token's IP filter does not let this server in. Ask an admin to add the server's outgoing addresses, IPv6 too.",
      ko: '토큰의 IP 필터가 이 서버를 허용하지 않습니다. 관리자에게 서버의 외부 IP 주소(IPv6 포함)를 추가해 달라고 요청하세요.',
    });
  }
  const lacksPermission = has(9109, 10_000, 'authz');
  if (has(6003) || /invalid (?:access|api) token/i.test(detail) || (status === 401 && !lacksPermission)) {
    return error('cloudflare_token', {
      en: 'Cloudflare rejected the token. Ask an admin to check that it is right and has not expired.',
      ko: 'Cloudflare가 토큰을 거부했습니다. 관리자에게 토큰이 올바른지, 만료되지 않았는지 확인을 요청하세요.',
    });
  }
  if (status === 403 || lacksPermission || DENIAL.test(detail)) {
    return error('cloudflare_denied', {
      en: `The Cloudflare token lacks permission. Ask an admin to grant it "${permission}" for this zone or account.`,
      ko: `Cloudflare 토큰에 권한이 없습니다. 관리자에게 이 존 또는 계정의 "${permission}" 권한을 요청하세요.`,
    });
  }
  if (status === 410) {
    return error('cloudflare_retired', {
      en: 'Cloudflare has retired this part of its API.',
      ko: 'Cloudflare가 이 API의 제공을 종료했습니다.',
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
  const rejected = { en: 'Cloudflare rejected the call.', ko: 'Cloudflare가 호출을 거부했습니다.' };
  return error('cloudflare_rejected', rejected, quoted);
}

/** Extracts the time limit from an error, in seconds. Cloudflare writes limits as `1d`, `4w4d` or `2678400s`. */
function limitIn(detail: string): number | undefined {
  const limit = /than ((?:\d+[wdhms])+)/.exec(detail)?.[1];
  return limit
    ?.matchAll(/(\d+)(\w)/g)
    .reduce((seconds, [, amount, unit = 's']) => seconds + Number(amount) * (UNIT_SECONDS[unit] ?? 1), 0);
}
