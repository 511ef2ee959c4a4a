// The follow-ups that ask who changed a thing, and when.
import type { Form } from '#libs/messages';
import { is } from '../datasets/declaration.ts';
import { about, after, either, hasValue, LATEST, type Parts } from './declaration.ts';

const isList = either(about('zones'), about('records'), about('rules'), about('pageRules'));

export const changes = [
  after(
    isList,
    'since when, (for|) how long (has|have) (it|that|they) been (like that|that way|like this|on|off|there|)',
    '언제부터, 언제부터 (그랬~|그런|이랬~|켜져 있~|꺼져 있~|켜진|꺼진)',
    { show: ['time'], ...LATEST },
  ),
  after(isList, 'who did (it|that|this), who was (it|that), by whom', '누가 (그랬~|했~|한)', { show: ['actor'] }),
  after(isList, 'what was it before, what did it (use|used) to be', '(그 전|원래|이전) (엔|에는|은|는) 뭐였~', {
    show: ['before'],
  }),
  {
    en: '(anyone|anybody|someone|who) else, other people',
    ko: '(또|다른) (누가|누구), 다른 사람 (이|은|)',
    means({ of, where = [] }: Form): Parts | undefined {
      const actor = where.find(({ field, not }) => field === 'actor' && !not);
      return of === 'changes' && actor ? { where: [{ ...actor, not: true }] } : undefined;
    },
  },
  after(isList, 'who (turned|switched) (it|that|them) on', '켠 사람은, 누가 (켰~|켠)', {
    where: [is('switched', 'on')],
    show: ['actor'],
  }),
  after(isList, 'who (turned|switched) (it|that|them) off', '끈 사람은, 누가 (껐~|끈)', {
    where: [is('switched', 'off')],
    show: ['actor'],
  }),
  ...['on', 'off'].map((state) =>
    after(
      isList,
      `when (was|were) (it|that|they) (turned|switched) ${state}`,
      state === 'on' ? '언제 (켰~|켠), 언제부터 켜지~' : '언제 (껐~|끈), 언제부터 꺼지~',
      {
        where: [is('switched', state)],
        show: ['time'],
      },
    ),
  ),
  after(
    isList,
    '(who|whos) (last|) (touched|edited|modified) (it|that|them|) (last|)',
    '(마지막으로|) (수정한|바꾼|고친|건드린) 사람 (이|은|) (누구야|누구예요|누군데|)',
    { show: ['actor'], ...LATEST },
  ),
  after(about('buckets', 'public'), 'who (opened|exposed) (it|that|them)', '누가 (열었~|연|공개했~)', {
    show: ['actor'],
  }),
  after(about('buckets', 'public'), 'how long has (it|that) been (open|public)', '언제부터 (열려 있~|공개였~)', {
    show: ['time'],
  }),
  after(isList, 'history', '히스토리', {}),
  after(about('changes'), 'revoked', '폐기 (된|한|)', { where: [is('action', 'delete')] }),
  after(
    about('changes'),
    'before / after, from what, what (exactly|) did (they|he|she) change, what exactly changed, what was it before',
    '뭐가 어떻게, 바뀐 값, (뭘|뭐|뭐가) (바꾼|바뀐|수정한) (건데|거야|건가)',
    {
      show: ['difference'],
    },
  ),
  after(
    hasValue('kind', 'purge'),
    '(which|what) (URLs|files|paths)',
    '(어떤|어느|무슨) (URL|파일|경로) (날렸~|퍼지했~|)',
    {
      show: ['difference'],
    },
  ),
  after(about('changes'), '(dashboard|UI) or (the|) API, API or (the|) dashboard', '대시보드 (야|에서) API (야|로)', {
    show: ['source'],
  }),
  after(about('changes'), 'tally', '한 (것|거|건), 작업한 (것|거|건)', {}),
];
