// The words that belong to no source, and the groups of concepts that the rules share. `Vocabulary` in
// phrasing/phrasing.ts explains the notation.
import type { Phrasing } from '../phrasing/phrasing.ts';
import { grammar } from './grammar.ts';
import { politeness } from './politeness.ts';
import { quantities } from './quantities.ts';
import { systems } from './systems.ts';
import { verbs } from './verbs.ts';

/** Concepts that shape a sentence and change nothing about its answer. Every pattern accepts them. */
export const SILENT =
  'filler the ours all is ask which what show want request also greeting thanks pause stop query condition reported polite trying homePage measure listable';

/**
 * The first concept of each meaning in grammar.ts, politeness.ts and quantities.ts, except `listable`. Examples are
 * `the`, `show` and `top`. None of them names something to act on.
 */
export const FUNCTION_WORDS = Object.keys({ ...grammar, ...politeness, ...quantities })
  .map((meaning) => meaning.replace(/[\s=*].*/, ''))
  .filter((concept, at, all) => concept !== 'listable' && all.indexOf(concept) === at)
  .join(' ');

/** The concepts that end a clause. `query` is a question mark. */
export const BREAKS = 'pause stop query';
/** The verbs of change. */
export const VERBS = 'create change set delete purge block attach';

/** The phrasing that applies whichever sources are on. */
export const general: Phrasing = {
  vocabulary: { ...grammar, ...politeness, ...quantities, ...verbs, ...systems },
  topics: {},
  patterns: {},
  changes: [
    {
      needs: 'create|change|set|delete|purge secret|access',
      refusal: {
        en: 'opsgate never touches tokens, members or billing, and no setting changes that. Use the provider’s own dashboard. I can show the audit log of such changes.',
        ko: '토큰, 멤버, 결제는 어떤 설정으로도 opsgate에서 변경할 수 없습니다. 해당 서비스의 대시보드를 이용해 주세요. 관련 변경 이력은 감사 로그로 보여 드릴 수 있습니다.',
      },
    },
    {
      needs: 'delete|purge store',
      refusal: {
        en: 'opsgate only reads an application’s data, and never deletes it. I can count or list what would be deleted.',
        ko: 'opsgate는 애플리케이션 데이터를 조회만 하며 삭제하지 않습니다. 삭제 대상의 건수나 목록은 보여 드릴 수 있습니다.',
      },
    },
  ],
};
