// Reads records from CSV, as spreadsheets save it.
import { dnsName } from '../names.ts';
import type { Column, Header } from './csv-header.ts';
import { readRows, type Row } from './csv-rows.ts';
import { badLine, isType, readEach, readTtl, type DnsFile, type Entry, type Fault } from './entry.ts';
import { readTags } from './tags.ts';

/** An export puts an apostrophe before a cell that a spreadsheet would run as a formula. */
export const GUARDED = /^'+[-=+@\t\r＝＋－＠]/;

const BLANK = /^(?:|[-–—]|n\/a|null)$/i;
const YES = /^(?:true|yes|y|on|1|o|proxied|예|네|참|켜짐|켬|사용|프록시(?:됨)?)$/i;
const NO =
  /^(?:false|no|n|off|0|x|dns[ _-]?only|(?:un|not )proxied|아니[요오]|거짓|꺼짐|끔|미사용|사용 안 ?함|dns 전용)$/i;

/** The columns that may hold the numbers with which a type's value begins, and how many words the value has with them. */
const LEADING: Record<string, { columns: Column[]; words: number }> = {
  MX: { columns: ['priority'], words: 2 },
  SRV: { columns: ['priority', 'weight', 'port'], words: 4 },
};

export function readCsv(lines: string[], header: Header): DnsFile {
  const { index: at, separator, columns } = header;
  const fault = headerFault(header);
  const { rows, faults } = fault
    ? { rows: [], faults: [fault] }
    : readRows(lines.slice(at + 1).join('\n'), separator, at + 2);
  const read = readEach(rows, (row) => readRow(row, columns));
  const isFilled = (index: number): boolean => rows.some(({ cells }) => cells[index]);
  return {
    entries: read.values,
    faults: [...read.faults, ...faults],
    domains: read.values.flatMap(({ origin }) => origin ?? []),
    unreadColumns: columns.flatMap((column, index) => (column === undefined && isFilled(index) ? index + 1 : [])),
  };
}

function headerFault({ index, columns }: Header): Fault | undefined {
  const twice = columns.find((column, at) => column && columns.indexOf(column) < at);
  const lacking = (['name', 'value'] as const).find((column) => !columns.includes(column));
  const cause = twice
    ? { en: `Two columns give the ${twice}. Keep one.`, ko: `${twice} 열이 둘입니다. 하나만 남겨 주세요.` }
    : {
        en: `The header has no column for the ${lacking}. It needs Name, Type and Content.`,
        ko: `머리글에 ${lacking} 열이 없습니다. 이름, 유형, 값 열이 필요합니다.`,
      };
  return (twice ?? lacking) && { line: index + 1, cause };
}

function readRow({ line, cells }: Row, columns: Header['columns']): Entry | undefined {
  if (cells.every((text) => text === '') || (cells[0]?.startsWith('#') && !cells.some(isType))) return undefined;
  if (cells.slice(columns.length).some(Boolean)) {
    throw badLine(
      'It has more cells than the header. Put a value that holds the separator in double quotes.',
      '머리글보다 칸이 많습니다. 구분자가 들어 있는 값은 큰따옴표로 감싸 주세요.',
    );
  }
  function cell(column: Column): string {
    const text = cells[columns.indexOf(column)] ?? '';
    return GUARDED.test(text) ? text.slice(1) : text;
  }
  const given = (column: Column): string | undefined => (BLANK.test(cell(column)) ? undefined : cell(column));

  const [type, ttl, zone] = [cell('type').toUpperCase(), given('ttl'), given('zone')];
  if (!isType(type))
    throw badLine('The type is not a known one, such as A or TXT.', 'A, TXT 같은 올바른 타입이 아닙니다.');
  // An empty name may be a merged cell as well as the zone itself.
  if (!cell('name'))
    throw badLine(
      'The name is empty. Write @ for the zone itself.',
      '이름이 비어 있습니다. 존 자체는 @로 적어 주세요.',
    );
  const origin = zone && dnsName(zone);
  if (zone && !origin) throw badLine('The zone is not a DNS name.', '존 값이 DNS 이름이 아닙니다.');
  return {
    line,
    name: cell('name'),
    origin,
    type,
    value: withNumbers(type, cell('value'), given),
    ttl: ttl === undefined ? undefined : readTtl(ttl),
    proxied: readProxied(given('proxied')),
    comment: cell('comment'),
    tags: readTags(given('tags') ?? ''),
  };
}

/** Puts the numbers that have columns of their own, such as an MX priority, in front of a value that lacks them. */
function withNumbers(type: string, value: string, given: (column: Column) => string | undefined): string {
  const { columns = [], words = 0 } = LEADING[type] ?? {};
  const numbers = columns.map((column) => given(column)?.replace(/[.,]0+$/, ''));
  const written = value.split(/\s+/);
  const whole = [...numbers.slice(0, Math.max(words - written.length, 0)), ...written];
  if (numbers.some((number, index) => number !== undefined && number !== whole[index])) {
    throw badLine('The value and a column give different numbers.', '값에 적힌 숫자와 열에 적힌 숫자가 다릅니다.');
  }
  return columns.length > 0 ? whole.join(' ') : value;
}

function readProxied(text: string | undefined): boolean | undefined {
  if (text === undefined) return undefined;
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  throw badLine('The proxy status is neither true nor false.', '프록시 값은 true 또는 false여야 합니다.');
}
