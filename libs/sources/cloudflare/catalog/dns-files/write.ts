// Writes a zone's records in the formats that an import reads.
import type { Table } from '#libs/messages';
import { AUTOMATIC_TTL, recordValue, type DnsRecord } from '../actions/record.ts';
import { GUARDED } from './csv.ts';
import { PROXIED_TAG, SETTING_TAGS, TAGS_MARK, writeTags } from './tags.ts';
import { quoted, txtCell, txtInQuotes } from './txt.ts';

const HOST_TYPES = ['CNAME', 'NS', 'PTR', 'MX'];

const withDot = (name: unknown): string => String(name).replace(/\.?$/, '.');

/** The value as a zone file has it. Every name has its final dot, so none is taken to be relative. */
function zoneFileValue(record: DnsRecord): string {
  const { type, content = '', data, priority } = record;
  if (type === 'TXT') return txtInQuotes(content);
  if (!data) return [priority, HOST_TYPES.includes(type) ? withDot(content) : content].join(' ').trim();
  if (type === 'CAA') return [data.flags, data.tag, quoted(String(data.value))].join(' ');
  const words = recordValue(record).trim().split(' ');
  const target = type === 'SRV' ? 3 : 1;
  return words.with(target, withDot(words[target])).join(' ');
}

const tagsOf = ({ tags = [], settings }: DnsRecord): string[] =>
  settings?.flatten_cname ? [...tags, SETTING_TAGS.flatten_cname] : tags;

function lineComment(record: DnsRecord): string {
  const { comment, proxied } = record;
  const tags = [...tagsOf(record), ...(proxied === undefined ? [] : [PROXIED_TAG + String(proxied)])];
  // In quotes, a comment can hold a line break, or words that would be read as tags.
  const isPlain = comment && !comment.includes(TAGS_MARK) && quoted(comment) === `"${comment.trim()}"`;
  const parts = [comment && (isPlain ? comment : quoted(comment)), tags.length > 0 && TAGS_MARK + writeTags(tags)];
  return parts.some(Boolean) ? ` ; ${parts.filter(Boolean).join(' ')}` : '';
}

export function toBind(records: DnsRecord[], zoneName: string): string {
  const lines = records.map((record) => {
    const { name, ttl = AUTOMATIC_TTL, type } = record;
    return [withDot(name), ttl, 'IN', type, zoneFileValue(record)].join('\t') + lineComment(record);
  });
  const lead = "; A TTL of 1 is Cloudflare's automatic TTL. Cloudflare keeps the SOA and apex NS records itself.";
  return [lead, `$ORIGIN ${zoneName}.`, ...lines, ''].join('\n');
}

/** The headings are the same in every language, so that a script can rely on them. */
export function toTable(records: DnsRecord[]): Table {
  // Text that looks as if it were guarded against formulas gets a guard, since an import takes one off.
  const guarded = (text: string): string => (GUARDED.test(text) ? `'${text}` : text);
  return {
    columns: ['Name', 'Type', 'Content', 'TTL', 'Proxied', 'Comment', 'Tags'].map((label) => ({ label, kind: 'text' })),
    rows: records.map((record) => {
      const { name, type, content = '', ttl = AUTOMATIC_TTL, proxied, comment } = record;
      const value = type === 'TXT' ? txtCell(content) : zoneFileValue(record);
      const texts = [name, type, value, String(ttl), String(proxied ?? ''), comment ?? '', writeTags(tagsOf(record))];
      return texts.map((text) => guarded(text) || null);
    }),
  };
}
