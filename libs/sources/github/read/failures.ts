// Turns GitHub's failures into errors that tell a person what to do.
import { z } from 'zod';
import { clipBetweenValues, counted, OpsError } from '#libs/base';
import { timeout, unauthorized, unreachable } from '#libs/sources/kit';

const MAX_REASON_CHARS = 200;
/** The pause that GitHub asks for when a secondary rate limit does not say how long to wait. */
const DEFAULT_PAUSE_MS = 60_000;

/** The part of Octokit's error that is there when GitHub answered. */
const Answered = z.object({
  response: z.object({
    status: z.number(),
    headers: z.object({
      'retry-after': z.coerce.number().optional().catch(undefined),
      'x-ratelimit-remaining': z.string().optional(),
      'x-ratelimit-reset': z.coerce.number().catch(0),
    }),
    data: z.object({ message: z.string() }).catch({ message: '' }),
  }),
});
type Response = z.infer<typeof Answered>['response'];

/** The error codes that leave it unclear whether a write took effect. */
export const UNCLEAR_CODES = new Set(['source_timeout', 'source_unavailable', 'unexpected_shape', 'reply_too_large']);

/**
 * Turns a failed call into an `OpsError`. `variable` is the name of the token's variable, and `path` is the requested
 * path.
 */
export function toOpsError(
  error: unknown,
  { variable, path, timedOut }: { variable: string; path: string; timedOut: boolean },
): OpsError {
  if (error instanceof Error && error.cause instanceof OpsError) return error.cause;
  const response = Answered.safeParse(error).data?.response;
  if (!response) return timedOut ? timeout('GitHub') : unreachable('GitHub', 'no answer');

  const { status } = response;
  const pauseMs = rateLimitPause(response);
  if (pauseMs !== undefined) return rateLimited(pauseMs);
  if (status >= 500 || status === 408) return unreachable('GitHub', String(status));
  const detail = `${status} ${clipBetweenValues(response.data.message, MAX_REASON_CHARS)}`.trim();
  if (status === 401 || status === 403) return unauthorized('GitHub', detail, variable);
  if (status === 404) {
    return new OpsError(
      {
        en: `GitHub has nothing at ${path}, or ${variable} may not see it. Check the number, and the token's access to the repository.`,
        ko: `GitHub에 ${path} 항목이 없거나 ${variable} 토큰으로 볼 수 없습니다. 번호와 토큰의 저장소 접근 권한을 확인하세요.`,
      },
      { code: 'github_not_found' },
    );
  }
  return new OpsError(
    { en: `GitHub refused the call (${detail}).`, ko: `GitHub가 호출을 거부했습니다(${detail}).` },
    { code: 'github_rejected' },
  );
}

function rateLimitPause({ status, headers, data }: Response): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (headers['retry-after'] !== undefined) return headers['retry-after'] * 1_000;
  if (headers['x-ratelimit-remaining'] === '0') return Math.max(headers['x-ratelimit-reset'] * 1_000 - Date.now(), 0);
  return status === 429 || /rate limit/i.test(data.message) ? DEFAULT_PAUSE_MS : undefined;
}

function rateLimited(retryAfterMs: number): OpsError {
  const minutes = Math.max(1, Math.ceil(retryAfterMs / 60_000));
  return new OpsError(
    {
      en: `GitHub's rate limit is used up. Ask again in ${counted(minutes, 'minute')}.`,
      ko: `GitHub 호출 한도를 모두 사용했습니다. ${minutes}분 뒤에 다시 요청해 주세요.`,
    },
    { code: 'rate_limited', retryable: true, retryAfterMs },
  );
}

export function moved(path: string): OpsError {
  return new OpsError(
    {
      en: `${path} has moved, and opsgate follows no redirect, since it could lead to a repository that is not listed. If the repository was renamed, an admin should list its new name.`,
      ko: `${path} 항목이 옮겨졌습니다. 목록에 없는 저장소로 이어질 수 있어 리다이렉트는 따라가지 않습니다. 저장소 이름이 바뀌었다면 관리자가 새 이름을 등록해야 합니다.`,
    },
    { code: 'github_moved', failure: 'refused' },
  );
}

export function unexpected(): OpsError {
  return new OpsError(
    {
      en: 'GitHub gave a reply that I do not know. If it lasts, an admin should check GITHUB_BASE_URL.',
      ko: 'GitHub 응답이 예상한 형식과 다릅니다. 계속되면 관리자가 GITHUB_BASE_URL 설정을 확인해야 합니다.',
    },
    { code: 'unexpected_shape', retryable: true },
  );
}
