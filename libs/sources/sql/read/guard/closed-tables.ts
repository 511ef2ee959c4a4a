// Why a listed table is closed to all queries. A table is closed whenever its rules cannot be applied with certainty.
import type { Phrase } from '#libs/base';

/** Why the rules of a view's columns cannot be known. */
export class ViewFault extends Error {
  override readonly name = 'ViewFault';
  readonly reason: Phrase;

  constructor(reason: Phrase) {
    super(reason.en);
    this.reason = reason;
  }
}

export const unreadableDefinition = (view: string): ViewFault =>
  new ViewFault({
    en: `The definition of ${view} cannot be read. On MySQL and MariaDB the account needs SHOW VIEW and SELECT on it; on PostgreSQL a lock may be in the way.`,
    ko: `${view} 뷰의 정의를 읽을 수 없습니다. MySQL과 MariaDB에서는 계정에 SHOW VIEW, SELECT 권한이 필요하고, PostgreSQL에서는 잠금 때문일 수 있습니다.`,
  });

export const hiddenTable = (table: string): ViewFault =>
  new ViewFault({
    en: `The account is not shown the columns of ${table}.`,
    ko: `계정이 ${table} 테이블의 컬럼을 볼 수 없습니다.`,
  });

export const opaqueFunction = (view: string, name: string): ViewFault =>
  new ViewFault({
    en: `${view} calls ${name}, which could read any table. If it reads none, it can be added to sql.functions.`,
    ko: `${view} 뷰가 어떤 테이블이든 읽을 수 있는 ${name} 함수를 호출합니다. 테이블을 읽지 않는 함수라면 sql.functions에 추가할 수 있습니다.`,
  });

/**
 * The fault for a view whose definition cannot be traced. Only the first sentence of the refusal is kept, because the
 * rest is advice to a query's author and may list columns.
 */
export function untraceable(view: string, refusal: Phrase | undefined): ViewFault {
  const cause = (text: string | undefined): string => (text ? ` (${text.split(/\.(?: |$)/)[0]})` : '');
  return new ViewFault({
    en: `The definition of ${view} cannot be traced${cause(refusal?.en)}.`,
    ko: `${view} 뷰의 정의를 추적할 수 없습니다${cause(refusal?.ko)}.`,
  });
}

export const rulesUnknown = (label: string, { reason }: ViewFault): Phrase => ({
  en: `${label} is closed, because it may show columns that have rules. ${reason.en} An admin can also give a view deny and pii lists of its own, with inherit: false.`,
  ko: `${label}에 규칙이 있는 컬럼이 들어 있을 수 있어 조회할 수 없습니다. ${reason.ko} 관리자가 뷰에 deny, pii 목록을 직접 적고 inherit: false를 지정할 수도 있습니다.`,
});

export const listedTwice = (name: string): Phrase => ({
  en: `${name} is closed: sql.tables lists it twice. Ask an admin to keep one entry.`,
  ko: `${name} 테이블이 sql.tables에 두 번 있어 조회할 수 없습니다. 관리자에게 하나만 남겨 달라고 요청하세요.`,
});

export const noSuchTable = (label: string): Phrase => ({
  en: `sql.tables lists ${label}, but the database shows no such table. Ask an admin to check its spelling and the account's grants.`,
  ko: `sql.tables에 있는 ${label} 테이블이 데이터베이스에 없습니다. 관리자에게 철자와 계정 권한을 확인해 달라고 요청하세요.`,
});

export const noSuchColumns = (label: string, missing: string[]): Phrase => ({
  en: `${label} is closed: its deny or pii list names ${missing.join(', ')}, which the database does not show. Ask an admin to correct sql.tables.`,
  ko: `${label} 테이블의 deny 또는 pii 목록에 데이터베이스에 없는 컬럼(${missing.join(', ')})이 있어 조회할 수 없습니다. 관리자에게 sql.tables를 고쳐 달라고 요청하세요.`,
});
