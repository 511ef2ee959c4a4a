// Korean grammar for answers: the particle that fits a word, and conditions as a clause before a noun.
import { label, sayValues, type Field } from '#libs/forms';
import type { Condition, Operator } from '#libs/messages';

const FIRST_SYLLABLE = 0xac00;
const FINALS = 28;

/** Adds the particle that fits a word's last sound: `particle('존', '은', '는')` is 존은. */
export function particle(word: string, afterConsonant: string, afterVowel: string): string {
  const last = word.replace(/[^\w가-힣%]+$/, '').at(-1) ?? '';
  const isClosed = /[가-힣]/.test(last)
    ? (last.charCodeAt(0) - FIRST_SYLLABLE) % FINALS > 0
    : /[lmnr013678]/i.test(last);
  return word + (isClosed ? afterConsonant : afterVowel);
}

const asSubject = (word: string): string => particle(word, '이', '가');

/** A clause ends one way before another clause, and another way before its noun. */
type Clause = [stem: string, beforeClause: string, beforeNoun: string];

const BOUNDS: Partial<Record<Operator, string>> = { over: '초과', atLeast: '이상', under: '미만', atMost: '이하' };
const EDGES: Partial<Record<Operator, string>> = { startsWith: '시작', endsWith: '끝' };

/** "프록시가 꺼져 있고 유형이 A인 ", to go before a noun. It is empty without conditions. */
export function describing(conditions: Condition[], fields: Record<string, Field>): string {
  return conditions
    .map((condition, index) => {
      const [stem, beforeClause, beforeNoun] = clauseOf(condition, fields[condition.field]);
      return `${stem}${index < conditions.length - 1 ? beforeClause : beforeNoun} `;
    })
    .join('');
}

function clauseOf(condition: Condition, field: Field = { en: '', ko: condition.field }): Clause {
  const { op, values, not = false } = condition;
  const [name, said] = [label(field, 'ko'), sayValues(condition, field, 'ko')];
  if (op === 'set') return [`${asSubject(name)} ${not ? '없' : '있'}`, '고', '는'];
  if (op === 'contains') return [`${name}에 ${asSubject(said)} ${not ? '없' : '있'}`, '고', '는'];
  if (op === 'is' && values.length === 1 && ['켜짐', '꺼짐'].includes(said) && !not)
    return [`${asSubject(name)} ${said.charAt(0)}져 있`, '고', '는'];

  const topic = asSubject(EDGES[op] ? `${name}의 ${EDGES[op]}` : name);
  const value = BOUNDS[op] ? `${said} ${BOUNDS[op]}` : said;
  return not ? [`${topic} ${asSubject(value)} `, '아니고', '아닌'] : [`${topic} ${value}`, '이고', '인'];
}
