// The words that belong to no subject. They are written as a subject's words are (see `Words` in libs/forms).
import { FILLER } from './filler.ts';
import { FOLLOW_UPS } from './follow-ups.ts';
import { MARKERS } from './markers.ts';
import { TALK } from './talk.ts';

export const GRAMMAR = [...MARKERS, ...FILLER, ...FOLLOW_UPS, ...TALK];

/** The endings that ask, state, describe or join. */
const MOODS =
  '[는은]|[는은]?(?:지|데|가|건지|건가|건데|거|거야|걸|건)|던|던가|더라|고|[어아]|[어아]?서|죠|나|니|냐|음|슴|네|' +
  '대|다는데|다던데|으?려나|길래|긴|을까|까|으면|면|습니까|니까|습니다|니다|으며';

/**
 * What may follow the stem of a Korean verb: a past tense, a mood, and the polite 요. The endings of a request (줘,
 * 세요) and of a proposal (자) are absent on purpose: "막아줘" (block it) must never be read as a question about what
 * was blocked.
 */
export const VERB_ENDING = new RegExp(`^(?:으?시(?=는)|으?셨)?[었았였]?었?(?:${MOODS})?[요여용]?$`);
