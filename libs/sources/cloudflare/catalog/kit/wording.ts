// The labels, headlines and table columns that several recipes use.
import { domainToUnicode } from 'node:url';
import type { Language, Phrase } from '#libs/base';
import { formatCount, buildTable, type Table } from '#libs/messages';
import type { Coverage } from './scope.ts';

const MAX_LISTED = 30;

export type Columns<Row> = Parameters<typeof buildTable<Row>>[1];

/** The column and fact labels that several recipes share. */
export const LABEL = {
  account: { en: 'Account', ko: '계정' },
  action: { en: 'Action', ko: '동작' },
  bucket: { en: 'Bucket', ko: '버킷' },
  country: { en: 'Country', ko: '국가' },
  host: { en: 'Host', ko: '호스트' },
  name: { en: 'Name', ko: '이름' },
  path: { en: 'Path', ko: '경로' },
  plan: { en: 'Plan', ko: '플랜' },
  requests: { en: 'Requests', ko: '요청 수' },
  share: { en: 'Share', ko: '비율' },
  status: { en: 'Status', ko: '상태' },
  time: { en: 'Time', ko: '시각' },
  transfer: { en: 'Data transfer', ko: '전송량' },
  type: { en: 'Type', ko: '유형' },
  value: { en: 'Value', ko: '값' },
  zone: { en: 'Zone', ko: '존' },
} satisfies Record<string, Phrase>;

export function isSingle({ zones, failed }: Coverage): boolean {
  return zones.length + failed.length === 1;
}

/**
 * Names the subject of a headline. The name includes any filter, so that filtered figures are not mistaken for totals.
 */
export function subjectName(scope: Coverage): Phrase {
  const zones = zonesName(scope);
  const filter = Object.entries(scope.filter ?? {})
    .map(conditionText)
    .join(', ');
  return filter === '' ? zones : { en: `${zones.en} (${filter})`, ko: `${zones.ko} (${filter})` };
}

const SIGNS: Record<string, string> = { geq: '≥', gt: '>', leq: '≤', lt: '<', neq: '≠', notin: '≠', in: '=' };

/** Formats a filter condition. For example, `edgeResponseStatus_geq: 500` becomes "edgeResponseStatus ≥ 500". */
function conditionText([key, operand]: [string, unknown]): string {
  const [dimension, operator = 'in'] = key.split('_');
  return `${dimension} ${SIGNS[operator] ?? operator} ${[operand].flat().join(' / ')}`;
}

/** Names the zones of an answer: "example.com", "300 zones", or "24 of 25 zones" when one zone failed. */
function zonesName(scope: Coverage): Phrase {
  if (isSingle(scope)) {
    const name = readableName(scope.host ?? scope.zones.join());
    return { en: name, ko: name };
  }
  const read = formatCount(scope.zones.length);
  if (scope.failed.length === 0) return { en: `${read} zones`, ko: `존 ${read}개` };
  const asked = formatCount(scope.zones.length + scope.failed.length);
  return { en: `${read} of ${asked} zones`, ko: `존 ${asked}개 중 ${read}개` };
}

/** Shows an internationalized name in both Unicode and punycode, since the reader may know only one spelling. */
export function readableName(name: string): string {
  const unicode = name.includes('xn--') ? domainToUnicode(name) : '';
  return unicode === '' ? name : `${unicode} (${name})`;
}

export function listed(names: string[]): Phrase {
  const shown = names.slice(0, MAX_LISTED).join(', ');
  const more = names.length - MAX_LISTED;
  return more > 0 ? { en: `${shown} and ${more} more`, ko: `${shown} 외 ${more}개` } : { en: shown, ko: shown };
}

/** "active 298, pending 2": how often each value occurs, commonest first. */
export function tally(values: string[]): string {
  return [...Map.groupBy(values, (value) => value)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([value, alike]) => `${value} ${formatCount(alike.length)}`)
    .join(', ');
}

export function yesNo(value: boolean, language: Language): string {
  return (value ? { en: 'yes', ko: '예' } : { en: 'no', ko: '아니요' })[language];
}

/** A nested value as one line of text, such as "edge_ttl.mode: override_origin, edge_ttl.default: 30". */
export function flatten(value: unknown, path: string[] = []): string {
  const label = path.length === 0 ? '' : `${path.join('.')}: `;
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return label + (typeof value === 'string' ? value : JSON.stringify(value));
  const parts = Array.isArray(value)
    ? value.map((item) => flatten(item, path))
    : Object.entries(value).map(([key, item]) => flatten(item, [...path, key]));
  return parts.filter(Boolean).join(', ');
}

/** Returns one table for the rows, or no table when there are no rows. */
export function toTables<Row>(rows: Row[], columns: Columns<Row>, language: Language, title?: Phrase): Table[] {
  if (rows.length === 0) return [];
  return [{ ...buildTable(rows, columns, language), ...(title && { title: title[language] }) }];
}

/** The zone column, which comes first in a table. It is omitted when the answer is about a single zone. */
export function zoneColumn(scope: Coverage): Columns<{ zone: string }> {
  return isSingle(scope) ? [] : [[LABEL.zone, ({ zone }) => readableName(zone)]];
}

/** The account column, which comes last in a table. It is omitted unless the rows come from several accounts. */
export function accountColumn(rows: { account: string }[]): Columns<{ account: string }> {
  return new Set(rows.map(({ account }) => account)).size > 1 ? [[LABEL.account, ({ account }) => account]] : [];
}

export function noTraffic(scope: Coverage): Phrase {
  const subject = subjectName(scope);
  return {
    en: `${subject.en} had no traffic in this window.`,
    ko: `${subject.ko}에는 이 구간에 트래픽이 없습니다.`,
  };
}
