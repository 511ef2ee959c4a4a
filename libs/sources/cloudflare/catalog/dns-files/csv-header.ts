// Finds the header of a CSV file of records, and with it the separator.

/** A title and notes may come before the header. */
const MAX_HEADER_LINE = 30;
const MAX_HEADER_CHARS = 2_000;
const SEPARATORS = [',', ';', '\t'];

/** Each column's headings, in lower case and with no spaces or punctuation. */
const HEADINGS = {
  name: /^(?:(?:dns|record|host)?name|host|fqdn|subdomain|owner|(?:레코드|호스트)?(?:이름|명)|호스트|서브도메인)$/,
  type: /^(?:(?:dns|rr|record)?type|(?:레코드)?(?:타입|유형|종류|형식))$/,
  value:
    /^(?:(?:record)?(?:content|values?|data)|rdata|target|answer|pointsto|destination|ip|(?:ip)?address|(?:레코드)?(?:값|내용)|[콘컨]텐츠|데이터|대상|(?:ip)?주소|값위치)$/,
  ttl: /^(?:ttl(?:s|sec|seconds|초)?|timetolive)$/,
  priority: /^(?:(?:mx)?(?:priority|prio|pref|preference|우선순위))$/,
  weight: /^(?:weight|가중치)$/,
  port: /^(?:port|포트)$/,
  proxied: /^(?:(?:is|cf)?proxied|proxy(?:status)?|프록시(?:상태|여부|사용|됨)?)$/,
  comment: /^(?:comments?|notes?|description|memo|코멘트|설명|메모|비고|주석)$/,
  tags: /^(?:tags?|태그)$/,
  zone: /^(?:(?:zone|domain)(?:name)?|존|영역|도메인)$/,
};

export type Column = keyof typeof HEADINGS;

export interface Header {
  /** The header's place among the file's lines, from 0. */
  index: number;
  separator: string;
  /** Undefined for a column with another heading. */
  columns: (Column | undefined)[];
}

function columnOf(heading: string): Column | undefined {
  const plain = heading
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[^\p{L}\d]/gu, '');
  return (Object.keys(HEADINGS) as Column[]).find((column) => HEADINGS[column].test(plain));
}

/** The header is the first line with a column for the type, and one for the name or the value. */
export function findHeader(lines: string[]): Header | undefined {
  for (const [index, line] of lines.slice(0, MAX_HEADER_LINE).entries()) {
    if (line.length > MAX_HEADER_CHARS) continue;
    for (const separator of SEPARATORS) {
      // A separator within quotes is part of a heading.
      const columns = line
        .replaceAll(/"[^"]*"/g, (heading) => heading.replaceAll(separator, ' '))
        .split(separator)
        .map(columnOf);
      if (columns.includes('type') && (columns.includes('name') || columns.includes('value'))) {
        return { index, separator, columns };
      }
    }
  }
  return undefined;
}
