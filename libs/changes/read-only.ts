// The three things that can stop all changes: a freeze, missing write credentials, and a request's read-only mark.
import type { Redis } from 'ioredis';
import type { Phrase } from '#libs/base';

/** While this Redis key exists, no write is sent. Ingest sets the key directly, so a freeze never waits in a queue. */
export const FROZEN_KEY = 'frozen';

export const FROZEN = {
  en: 'Changes are frozen. An approver can lift that with "unfreeze changes".',
  ko: '변경이 동결되어 있습니다. 승인자가 "변경 동결 해제"로 풀 수 있습니다.',
};

const WRITABLE_KEY = 'writable';

export const announceWritable = (redis: Redis, sources: string[]): Promise<unknown> =>
  redis.set(WRITABLE_KEY, sources.join());

/**
 * Lists the sources that the approval service has write credentials for, or undefined until that service has started.
 * The list is only a hint, which saves a model call for a change that would be refused.
 */
export const writableSources = async (redis: Redis): Promise<string[] | undefined> =>
  (await redis.get(WRITABLE_KEY))?.split(',').filter(Boolean);

/** The refusal for a source with no write token. `variables` names the environment variables that could hold one. */
export const noWriteCredentials = (variables: string[]): Phrase => ({
  en: `That is read-only here, because there is no write token for it. Nothing was changed. An admin can set ${variables.join(' or ')}.`,
  ko: `쓰기 토큰이 없어 읽기 전용으로 동작하고 있습니다. 아무것도 변경하지 않았습니다. 관리자가 ${variables.join(' 또는 ')} 변수를 설정하면 변경할 수 있습니다.`,
});

/** The refusal for a change in a request that ingest has marked `readOnly`. */
export const ONLY_READS = {
  en: 'This request may only read, so nothing was changed.',
  ko: '이 요청은 조회만 할 수 있어 아무것도 변경하지 않았습니다.',
};
