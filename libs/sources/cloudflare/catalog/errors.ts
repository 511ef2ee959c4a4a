// The failures from Cloudflare that callers must tell apart. `read/http/failures.ts` makes them from replies.
import { Duration } from 'luxon';
import { OpsError, type Language } from '#libs/base';

const REFUSALS = new Set([
  'cloudflare_token',
  'cloudflare_token_location',
  'cloudflare_token_owner',
  'cloudflare_denied',
  'cloudflare_not_enabled',
  'cloudflare_retired',
  'cloudflare_not_found',
  'cloudflare_plan',
  'cloudflare_rejected',
]);

/** Whether Cloudflare refused the call and would refuse it again. False for a timeout or a spent quota. */
export function isRefusal(error: unknown): error is OpsError {
  return error instanceof OpsError && REFUSALS.has(error.code);
}

/** Whether Cloudflare refused the token itself, in which case every other call would fail too. */
export function isTokenRefusal({ code }: OpsError): boolean {
  return code === 'cloudflare_token' || code === 'cloudflare_token_location';
}

/** The field, in lower case, that a query was refused for because the plan lacks it. */
export function withheldField({ code, message }: OpsError): string | undefined {
  return code === 'cloudflare_plan' ? /access to the field '(\w+)'/i.exec(message)?.[1]?.toLowerCase() : undefined;
}

/** The requested window is older or wider than the pricing plan allows for the dataset. */
export class WindowError extends OpsError {
  /** Which limit was exceeded. Splitting the window gets around a `width` limit, but not an `age` limit. */
  readonly exceeded: 'width' | 'age';
  /** The limit that was exceeded, or undefined when Cloudflare did not state it. */
  readonly limitSeconds: number | undefined;

  constructor(exceeded: 'width' | 'age', limitSeconds: number | undefined, detail: string) {
    const limit = (locale: Language): string =>
      limitSeconds === undefined
        ? ''
        : ` (${Duration.fromObject({ seconds: limitSeconds }, { locale }).shiftTo('days', 'hours', 'minutes').toHuman({ showZeros: false })})`;
    super(
      exceeded === 'width'
        ? {
            en: `The window is wider than the plan allows in one query${limit('en')}. Ask for a shorter period. Cloudflare said: ${detail}`,
            ko: `조회 구간이 플랜에서 한 번에 조회할 수 있는 범위${limit('ko')}보다 깁니다. 기간을 줄여 주세요.`,
          }
        : {
            en: `The window starts further back than the plan keeps this data${limit('en')}. Ask for a later period. Cloudflare said: ${detail}`,
            ko: `조회 구간이 플랜의 데이터 보관 기간${limit('ko')}보다 오래되었습니다. 더 최근 기간으로 조회해 주세요.`,
          },
      { code: 'cloudflare_window' },
    );
    this.exceeded = exceeded;
    this.limitSeconds = limitSeconds;
  }
}
