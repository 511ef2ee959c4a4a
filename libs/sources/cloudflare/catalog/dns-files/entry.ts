// What the readers of both formats give: a file's records as they are written, and the lines that are wrong.
import { OpsError, type Phrase } from '#libs/base';
import { AUTOMATIC_TTL } from '../actions/record.ts';

const MAX_FAULTS_NAMED = 10;

/** One record of a file. Its names are as they are written, because the zone may not be known yet. */
export interface Entry {
  line: number;
  name: string;
  /** The `$ORIGIN` that its relative names are under. Without one, they are under the zone. */
  origin?: string | undefined;
  /** Set in a zone file with an `$ORIGIN` or an SOA record, where a name with no final dot is relative by the standard. */
  isStrict?: boolean;
  type: string;
  /** The value as a zone file has it, such as `10 mail`. A TXT value is already as Cloudflare takes it. */
  value: string;
  ttl?: number | undefined;
  proxied?: boolean | undefined;
  comment?: string | undefined;
  /** The record's tags, among them Cloudflare's own, such as `cf-flatten-cname`. */
  tags: string[];
}

export interface Fault {
  line: number;
  cause: Phrase;
}

export interface DnsFile {
  entries: Entry[];
  faults: Fault[];
  /** The domains that the file says it is about. */
  domains: string[];
  /** The positions of the CSV columns that hold nothing of a record, from 1. */
  unreadColumns?: number[];
}

/** The cause never quotes the line, because it goes to the audit log. */
export const badLine = (en: string, ko: string): OpsError => new OpsError({ en, ko }, { code: 'dns_line_invalid' });

/** Reads each item. One that throws `badLine` becomes a fault, so that a person hears of every bad line at once. */
export function readEach<Item extends { line: number }, Value>(
  items: Item[],
  read: (item: Item) => Value | undefined,
): { values: Value[]; faults: Fault[] } {
  const faults: Fault[] = [];
  const values = items.flatMap((item) => {
    try {
      return read(item) ?? [];
    } catch (error) {
      if (!(error instanceof OpsError)) throw error;
      faults.push({ line: item.line, cause: error.phrase });
      return [];
    }
  });
  return { values, faults };
}

export function unreadable({ en, ko }: Phrase): OpsError {
  return new OpsError(
    { en: `I planned nothing. ${en}`, ko: `아무것도 계획하지 않았습니다. ${ko}` },
    { code: 'dns_file_invalid', failure: 'clarify' },
  );
}

export function requireNoFaults(faults: Fault[]): void {
  if (faults.length === 0) return;
  const named = faults.toSorted((a, b) => a.line - b.line).slice(0, MAX_FAULTS_NAMED);
  const more = faults.length - named.length;
  throw unreadable({
    en: [
      'Correct the file, and send it again.',
      ...named.map(({ line, cause }) => `Line ${line}: ${cause.en}`),
      ...(more > 0 ? [`And ${more} more.`] : []),
    ].join('\n'),
    ko: [
      '파일을 고쳐서 다시 보내 주세요.',
      ...named.map(({ line, cause }) => `${line}번째 줄: ${cause.ko}`),
      ...(more > 0 ? [`외 ${more}건`] : []),
    ].join('\n'),
  });
}

const TTL_UNITS: [RegExp, number][] = [
  [/^(?:|s|secs?|seconds?|초)$/, 1],
  [/^(?:m|mins?|minutes?|분)$/, 60],
  [/^(?:h|hrs?|hours?|시간)$/, 3_600],
  [/^(?:d|days?|일)$/, 86_400],
  [/^(?:w|weeks?|주)$/, 604_800],
];

/** Reads "3600", "1h30m", "5 min" or "Auto", and a number as a spreadsheet writes it: "3,600" or "300.0". */
export function readTtl(text: string): number {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/\s|,(?=\d{3}\b)|[.,]0{1,2}$/g, '');
  if (/^(?:auto|automatic|자동)$/.test(plain)) return AUTOMATIC_TTL;
  const parts = /^\d/.test(plain) ? [...plain.matchAll(/(\d+)(\D*)/g)] : [];
  const seconds = parts.map(
    ([, count, unit = '']) => Number(count) * (TTL_UNITS.find(([is]) => is.test(unit))?.[1] ?? NaN),
  );
  const total = seconds.reduce((sum, part) => sum + part, 0);
  if (parts.length > 0 && Number.isSafeInteger(total)) return total;
  throw badLine('The TTL is not a length of time, such as 3600 or 1h.', 'TTL은 3600이나 1h 같은 시간이어야 합니다.');
}

/** The types that a zone file may hold: those of the DNS, and those that providers add to their exports. */
const TYPES = new Set(
  `A AAAA AFSDB ALIAS ANAME APL CAA CDNSKEY CDS CERT CNAME CSYNC DHCID DLV DNAME DNSKEY DS EUI48 EUI64 HINFO HIP HTTPS
  IPSECKEY KEY KX LOC MX NAPTR NS NSEC NSEC3 NSEC3PARAM OPENPGPKEY PTR RP RRSIG SIG SMIMEA SOA SPF SRV SSHFP SVCB TLSA TXT
  URI URL URL301 ZONEMD`.split(/\s+/),
);

export const isType = (text: string): boolean => TYPES.has(text.toUpperCase()) || /^TYPE\d{1,5}$/i.test(text);
