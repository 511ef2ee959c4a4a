import { closest } from 'fastest-levenshtein';
import type { Phrase } from '#libs/base';

/** The reason why a query is not sent. `malformed` is true for a mistake that the query's author can correct. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly reason: Phrase;
  readonly malformed: boolean;

  constructor(reason: Phrase, malformed: boolean) {
    super(reason.en);
    this.reason = reason;
    this.malformed = malformed;
  }
}

export const mistake = (en: string, ko: string): Refusal => new Refusal({ en, ko }, true);
const forbidden = (en: string, ko: string): Refusal => new Refusal({ en, ko }, false);

const MAX_LISTED = 40;

/** Suggests names for an error message: all the known names if there are few, or else the one closest to `name`. */
function choices(name: string, known: string[]): string {
  const distinct = [...new Set(known)];
  return distinct.length > MAX_LISTED ? `${closest(name, distinct)}, …` : distinct.join(', ') || '-';
}

export const notARead = (): Refusal =>
  forbidden(
    'SQL can only read: one SELECT, with no write, INTO or lock. Nothing was changed.',
    'SQL은 조회만 할 수 있습니다. 쓰기, INTO, 잠금이 없는 SELECT 하나만 실행합니다. 아무것도 변경하지 않았습니다.',
  );

export const notOneQuery = (): Refusal =>
  mistake('Send exactly one SELECT in each call.', '호출 한 번에 SELECT를 하나만 보내세요.');

export const syntax = (detail: string): Refusal =>
  mistake(
    `The SQL cannot be read: ${detail}. Check its syntax; parameters are written $1, $2.`,
    `SQL을 해석할 수 없습니다: ${detail}. 문법을 확인하세요. 파라미터는 $1, $2로 씁니다.`,
  );

export const unsupported = (what: string): Refusal =>
  mistake(
    `${what} is not supported in SQL here. Write the query without it.`,
    `여기서는 SQL에 ${what} 구문을 쓸 수 없습니다. 이 구문 없이 쿼리를 작성하세요.`,
  );

export const tooComplex = (): Refusal =>
  mistake(
    'The query is too large or too deeply nested to check. Split it into simpler ones.',
    '쿼리가 너무 크거나 중첩이 깊어 검사할 수 없습니다. 더 단순한 쿼리로 나누세요.',
  );

export const wildcard = (): Refusal =>
  mistake(
    'Name each column: * and whole rows cannot be read, except in count(*).',
    '컬럼 이름을 하나씩 적으세요. count(*) 외에는 *나 행 전체를 읽을 수 없습니다.',
  );

export const naturalJoin = (): Refusal =>
  mistake(
    'NATURAL JOIN compares columns without naming them. Use JOIN … ON.',
    'NATURAL JOIN은 이름을 적지 않은 컬럼을 비교합니다. JOIN … ON을 쓰세요.',
  );

export const renamedColumns = (table: string): Refusal =>
  mistake(
    `The columns of ${table} cannot be renamed by position. Use AS in the select list.`,
    `${table} 테이블의 컬럼 이름은 위치로 바꿀 수 없습니다. SELECT 목록에서 AS를 쓰세요.`,
  );

export const unevenColumns = (): Refusal =>
  mistake(
    'Give every arm of a UNION and every row of VALUES the same number of columns.',
    'UNION의 각 SELECT와 VALUES의 각 행은 컬럼 수가 같아야 합니다.',
  );

export const functionNotAllowed = (name: string): Refusal =>
  mistake(
    `The function ${name} is not allowed. Use a common one, or ask an admin to add it to sql.functions.`,
    `${name} 함수는 허용되지 않습니다. 일반적인 함수를 쓰거나 관리자에게 sql.functions에 추가해 달라고 요청하세요.`,
  );

export const unknownTable = (name: string, known: string[]): Refusal =>
  mistake(
    `The table ${name} is not listed in sql.tables. Readable tables: ${choices(name, known)}.`,
    `${name} 테이블은 sql.tables에 없습니다. 조회할 수 있는 테이블: ${choices(name, known)}.`,
  );

export const unknownColumn = (name: string, known: string[]): Refusal =>
  mistake(
    `There is no column ${name} here. Readable columns: ${choices(name, known)}.`,
    `여기에는 ${name} 컬럼이 없습니다. 조회할 수 있는 컬럼: ${choices(name, known)}.`,
  );

export const deniedColumn = (name: string): Refusal =>
  mistake(
    `The column ${name} may not be read. Leave it out of every clause.`,
    `${name} 컬럼은 조회할 수 없습니다. 모든 절에서 이 컬럼을 빼세요.`,
  );

export const deniedPath = (): Refusal =>
  mistake(
    'The query uses a part of a JSON column that may not be read. Select the column as it is, or reach the keys that you need by name, as with ->>.',
    '조회할 수 없는 JSON 경로가 쿼리에 포함되어 있습니다. 컬럼을 그대로 선택하거나 ->> 등으로 필요한 키를 직접 지정하세요.',
  );

export const misspelled = (written: string, name: string): Refusal =>
  mistake(
    `${written} is too like ${name}. Spell it the same way, or use a clearly different name.`,
    `${written}, ${name} 두 이름이 너무 비슷합니다. 똑같이 쓰거나 확실히 다른 이름을 쓰세요.`,
  );

export const usedTooEarly = (name: string): Refusal =>
  mistake(
    `In WITH RECURSIVE, ${name} is used before it is defined. Define it first, starting with a SELECT that does not use it.`,
    `WITH RECURSIVE에서 ${name} 이름을 정의하기 전에 사용했습니다. 자신을 참조하지 않는 SELECT로 먼저 정의하세요.`,
  );
