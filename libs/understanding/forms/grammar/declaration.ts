import type { Sense } from './sense.ts';

export interface Declaration {
  sense: Sense;
  words?: string;
  /** Korean particles, which count only when attached to the end of another word. */
  suffixes?: string;
  /** Set on words that count only after a form. */
  needsAnswer?: true;
}

/** The endings that make a polite request of a Korean verb such as 보여 (show) or 확인해 (check). */
export const PLEASE =
  '(좀|) (줘|줘요|줘봐|줄래|줄래요|주세요|주실래요|주시겠어요|주라|주삼|주셈|봐|봐줘|봐요|봐주세요|' +
  '줄 수 있~|주실 수 있~|주시면 감사하겠습니다|주시면 좋겠어요|주십시오)';

export function afterAnswer(sense: Sense, words: string): Declaration {
  return { sense, words, needsAnswer: true };
}
