// Reads a file of DNS records in either format. Its content tells which, since a paste has no file name.
import { formatCount } from '#libs/messages';
import { readBind } from './bind.ts';
import { findHeader } from './csv-header.ts';
import { readCsv } from './csv.ts';
import { unreadable, type DnsFile } from './entry.ts';

export const MAX_LINES = 20_000;
/** Room for the longest TXT value, with an escape for each of its bytes. */
const MAX_LINE_CHARS = 20_000;

export const splitLines = (text: string): string[] => text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);

export function readDnsFile(text: string): DnsFile {
  // A decoder puts U+FFFD where the bytes are not UTF-8, and UTF-16 has a zero byte beside each ASCII letter.
  if (/[\0\uFFFD]/.test(text) || !text.isWellFormed()) {
    throw unreadable({
      en: 'The file is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8"), and send it again.',
      ko: 'UTF-8 텍스트 파일이 아닙니다. UTF-8로 저장해서(엑셀에서는 "CSV UTF-8") 다시 보내 주세요.',
    });
  }
  const lines = splitLines(text.trimEnd());
  if (lines.length > MAX_LINES) {
    const [count, limit] = [lines.length, MAX_LINES].map(formatCount);
    throw unreadable({
      en: `The file has ${count} lines, and the limit is ${limit}. Send it in parts.`,
      ko: `파일이 ${count}줄로 한도(${limit}줄)를 넘습니다. 나누어 보내 주세요.`,
    });
  }
  const long = lines.findIndex(({ length }) => length > MAX_LINE_CHARS);
  if (long >= 0) {
    const limit = formatCount(MAX_LINE_CHARS);
    const cause = { en: `It is longer than ${limit} characters.`, ko: `길이가 ${limit}자를 넘습니다.` };
    return { entries: [], domains: [], faults: [{ line: long + 1, cause }] };
  }
  const header = findHeader(lines);
  return header ? readCsv(lines, header) : readBind(lines);
}
