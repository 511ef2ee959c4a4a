import { formatInstant, OpsError, type Locale } from '#libs/base';
import { requestDeadline } from '#libs/messages';

/**
 * Throws if a change is too old to plan. `since` is when it was asked for, or when its last round was approved. After
 * the request's deadline, the asker has been told that no card will come, and may have made the change by hand.
 */
export function requireRecent(since: string, { timezone }: Locale, now: number): void {
  if (now < requestDeadline(since)) return;
  const moment = `${formatInstant(since, timezone)} (${timezone})`;
  throw new OpsError(
    {
      en: `This change has been waiting since ${moment}, too long to assume that it is still wanted, so I did not plan it. If it is, ask again.`,
      ko: `이 변경은 ${moment}부터 너무 오래 대기해, 지금도 필요한지 알 수 없어 계획하지 않았습니다. 여전히 필요하면 다시 요청해 주세요.`,
    },
    { code: 'change_stale' },
  );
}
