/** While this Redis key exists nothing is sent. Ingest sets it directly, so a freeze waits in no queue. */
export const FROZEN_KEY = 'frozen';

export const FROZEN = {
  en: 'Changes are frozen. An approver can lift that with "unfreeze changes".',
  ko: '변경이 동결되어 있습니다. 승인자가 "변경 동결 해제"로 풀 수 있습니다.',
};
