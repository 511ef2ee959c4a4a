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

/** Whether Cloudflare said no, and would say so again. This is false for a timeout or a spent quota, which may pass. */
export function isRefusal(error: unknown): error is OpsError {
  return error instanceof OpsError && REFUSALS.has(error.code);
}

/** A refusal of the token itself, which every other call would meet too. */
export function isTokenRefusal({ code }: OpsError): boolean {
  return code === 'cloudflare_token' || code === 'cloudflare_token_location';
}

/** The plan keeps a dataset for less time, or answers for a narrower window, than was asked for. */
export class WindowError extends OpsError {
  /** `width` can be met by splitting the window; `age` cannot. */
  readonly exceeded: 'width' | 'age';
  /** Undefined when Cloudflare did not say. */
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
