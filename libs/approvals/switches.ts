/** While this Redis key exists nothing is sent. Ingest sets it directly, so a freeze waits in no queue. */
export const FROZEN_KEY = 'frozen';

export const FROZEN = {
  en: 'Changes are frozen. An approver can lift that with "unfreeze changes".',
  ko: '변경이 동결되어 있습니다. 승인자가 "변경 동결 해제"로 풀 수 있습니다.',
};

/** The sources that approval holds write credentials for, comma-separated. Only a hint, to spare a model call. */
export const WRITABLE_KEY = 'writable';

export const READ_ONLY = {
  en: 'This installation is read-only, because it has no write token. Nothing was changed. An admin can set CLOUDFLARE_WRITE_TOKEN.',
  ko: '쓰기 토큰이 없어 읽기 전용으로 동작하고 있습니다. 아무것도 변경하지 않았습니다. 관리자가 CLOUDFLARE_WRITE_TOKEN을 설정하면 변경할 수 있습니다.',
};
