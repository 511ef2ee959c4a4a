// Says which requests an expression matches. An expression with any part that has no words is shown as it is.
import { DateTime } from 'luxon';
import type { Language, Phrase } from '#libs/base';
import { REQUEST_TIME } from './clauses.ts';
import { parseText } from './comparison.ts';
import { parseExpression, parseTest, type Expression, type Test } from './expression.ts';

const PATH = 'http.request.uri.path';
const COUNTRY = { en: 'country', ko: '국가' };
const ASN = { en: 'ASN', ko: 'ASN' };

const FIELDS = new Map<string, Phrase>(
  Object.entries({
    [PATH]: { en: 'path', ko: '경로' },
    'http.request.uri.path.extension': { en: 'extension', ko: '확장자' },
    'http.request.uri.query': { en: 'query', ko: '쿼리' },
    'http.request.uri': { en: 'path and query', ko: '경로와 쿼리' },
    'http.request.full_uri': { en: 'URL', ko: 'URL' },
    'http.request.method': { en: 'method', ko: '메서드' },
    'http.host': { en: 'host', ko: '호스트' },
    'http.user_agent': { en: 'user agent', ko: '유저 에이전트' },
    'http.referer': { en: 'referrer', ko: '리퍼러' },
    'http.cookie': { en: 'cookie', ko: '쿠키' },
    'http.response.code': { en: 'status', ko: '상태 코드' },
    'ip.src': { en: 'IP', ko: 'IP' },
    'ip.src.country': COUNTRY,
    'ip.geoip.country': COUNTRY,
    'ip.src.continent': { en: 'continent', ko: '대륙' },
    'ip.src.asnum': ASN,
    'ip.geoip.asnum': ASN,
    'cf.bot_management.score': { en: 'bot score', ko: '봇 점수' },
    'cf.threat_score': { en: 'threat score', ko: '위협 점수' },
    'cf.waf.score': { en: 'attack score', ko: '공격 점수' },
  }),
);

/** The fields that are true or false. */
const FLAGS = new Map<string, Phrase>([
  ['true', { en: 'every request', ko: '모든 요청' }],
  ['ssl', { en: 'HTTPS', ko: 'HTTPS' }],
  ['cf.client.bot', { en: 'a verified bot', ko: '검증된 봇' }],
  ['cf.bot_management.verified_bot', { en: 'a verified bot', ko: '검증된 봇' }],
]);

/** `#` stands for the values. */
const OPERATORS = new Map<string, Phrase>(
  Object.entries({
    eq: { en: '#', ko: '#' },
    ne: { en: 'other than #', ko: '# 이외' },
    contains: { en: 'containing #', ko: '# 포함' },
    starts_with: { en: 'starting with #', ko: '# 시작' },
    ends_with: { en: 'ending in #', ko: '# 끝' },
    wildcard: { en: 'like #', ko: '# 패턴' },
    matches: { en: 'matching the regular expression #', ko: '정규식 # 일치' },
    'in list': { en: 'in the list #', ko: '# 목록에 있음' },
    lt: { en: 'under #', ko: '# 미만' },
    le: { en: 'at most #', ko: '# 이하' },
    gt: { en: 'over #', ko: '# 초과' },
    ge: { en: 'at least #', ko: '# 이상' },
  }),
);

const JOINS = { and: { en: ' and ', ko: ' 그리고 ' }, or: { en: ' or ', ko: ' 또는 ' } };
/** A value that needs no quotation marks. One with `*` does, or it would read as a prefix. */
const PLAIN = /^\$?[\w./:-]+$/;

export function sayExpression(text: string, language: Language): string {
  return say(parseExpression(text), language) ?? text;
}

function say(expression: Expression, language: Language): string | undefined {
  if (expression.kind === 'xor') return undefined;
  if (expression.kind === 'test') {
    const test = parseTest(expression.tokens);
    return test && sayTest(test, language);
  }
  if (expression.kind === 'not') {
    const part = say(expression.part, language);
    return part && { en: `not (${part})`, ko: `(${part}) 아님` }[language];
  }
  const parts = expression.parts.map((part) => {
    const said = say(part, language);
    const hasChoice = part.kind === 'test' ? (parseTest(part.tokens)?.literals.length ?? 0) > 1 : part.kind !== 'not';
    return said && hasChoice ? `(${said})` : said;
  });
  return parts.includes(undefined) ? undefined : parts.join(JOINS[expression.kind][language]);
}

function sayTest({ field, operator, literals }: Test, language: Language): string | undefined {
  if (operator === 'holds') return FLAGS.get(field)?.[language];
  if (field === REQUEST_TIME && operator === 'lt') return sayEnd(Number(literals[0]))?.[language];
  const [name, template] = [FIELDS.get(field), OPERATORS.get(operator)];
  if (!name || !template || literals.length === 0) return undefined;
  const values = literals.map((literal) => parseText(literal) ?? literal);
  const said = values.map((value) => (PLAIN.test(value) ? value : `“${value}”`)).join(JOINS.or[language]);
  const arePaths = field === PATH && values.every((value) => value.startsWith('/') && PLAIN.test(value));
  if (arePaths && operator === 'eq') return said;
  if (arePaths && operator === 'starts_with') return `${said}*`;
  return `${name[language]} ${template[language].replace('#', () => said)}`;
}

function sayEnd(seconds: number): Phrase | undefined {
  const end = DateTime.fromSeconds(seconds || NaN, { zone: 'utc' });
  const at = end.toFormat("yyyy-MM-dd HH:mm 'UTC'");
  return end.isValid ? { en: `until ${at}`, ko: `${at}까지` } : undefined;
}
