import type { Pattern, Phrasing } from '#libs/understanding';
import { PERIODS } from './period.ts';

// On its own, "bot" means a crawler and "token" means a credential. So each subject is matched as a whole phrase.
const BOT = '(the bot|this bot|opsgate)';
const BY_BOT = '(봇이|opsgate가)';
const CHANGED = '(뭐|뭘|) (바꿨|바꾼|변경했|변경한)';

const SUBJECTS = {
  botChanges: {
    en: [
      `(did|has) ${BOT} (change|changed)`,
      `${BOT} (changed|has changed)`,
      '(bot|opsgate) changes',
      `changes (made|) by ${BOT}`,
    ],
    ko: [`${BY_BOT} ${CHANGED}`, '(봇|opsgate) 변경 (내역|이력|사항)'],
  },
  tokenUsage: {
    en: [
      '(llm|model|) token (usage|consumption|spend)',
      'how many tokens (did we use|have we used|were used|did you use|did the bot use)',
    ],
    ko: ['(llm|모델|) 토큰 (사용량|소모량)', '토큰 얼마나 (썼|사용했)'],
  },
};

/**
 * Lists a subject's phrases, both alone and combined with each period. The combinations are needed because the general
 * vocabulary does not turn words such as "last week" into a parameter value.
 */
function subjectVocabulary([subject, { en, ko }]: [string, { en: string[]; ko: string[] }]): [string, string][] {
  const dated = Object.entries(PERIODS).map(([name, period]): [string, string] => {
    const phrases = [
      ...en.flatMap((phrase) => [`${phrase} (for|) ${period.en}`, `${period.en} ${phrase}`]),
      ...ko.map((phrase) => `${period.ko} (에|) ${phrase}`),
      ...(subject === 'botChanges' ? [`${BY_BOT} ${period.ko} (에|) ${CHANGED}`] : []),
    ];
    return [`${subject} the measure period=${name}`, phrases.join()];
  });
  return [[`${subject} measure`, [...en, ...ko].join()], ...dated];
}

const patternFor = (needs: string, allows: string): Pattern[] => [
  { needs, allows: `${allows} past`, takes: { period: 'period' } },
  { needs: `${needs} hours`, allows: `${allows} past recent within`, takes: { hours: 'hours' } },
];

export const phrasing: Phrasing = {
  vocabulary: {
    ...Object.fromEntries(Object.entries(SUBJECTS).flatMap(subjectVocabulary)),
    'botLog measure': `${BOT} (audit|) (log|logs), (asked|ask|asks) ${BOT}, (봇|opsgate) (감사|사용) (로그|기록|내역), 봇 (한테|에게) (물어|질문)`,
  },
  topics: { bot: 'botChanges tokenUsage botLog' },
  patterns: {
    'bot.changes': patternFor('botChanges', 'list log'),
    'bot.usage': patternFor('tokenUsage', 'amount total how'),
  },
  changes: [],
};
