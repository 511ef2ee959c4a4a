import { vocabulary } from '../vocabulary/index.ts';
import type { Phrasing } from './phrasing.ts';
import { changeRule } from './term.ts';

/** The phrasing that applies whichever sources are on. */
export const general: Phrasing = {
  vocabulary,
  topics: {},
  patterns: {},
  changes: [
    changeRule('rotate the api token', {
      needs: 'create|change|set|delete|purge secret|access',
      refusal: {
        en: 'opsgate never touches tokens, members or billing, and no setting changes that. Use the provider’s own dashboard. I can show the audit log of such changes.',
        ko: '토큰, 멤버, 결제는 어떤 설정으로도 opsgate에서 변경할 수 없습니다. 해당 서비스의 대시보드를 이용해 주세요. 관련 변경 이력은 감사 로그로 보여 드릴 수 있습니다.',
      },
    }),
    changeRule('truncate the outbox table', {
      needs: 'delete|purge store',
      refusal: {
        en: 'opsgate only reads an application’s data, and never deletes it. I can count or list what would be deleted.',
        ko: 'opsgate는 애플리케이션 데이터를 조회만 하며 삭제하지 않습니다. 삭제 대상의 건수나 목록은 보여 드릴 수 있습니다.',
      },
    }),
  ],
};
