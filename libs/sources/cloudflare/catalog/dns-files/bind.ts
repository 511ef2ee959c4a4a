// Reads a BIND zone file (RFC 1035, section 5), as name servers keep it and as providers export it.
import { dnsName, isWithin } from '../names.ts';
import { readStatements, type Statement, type Word } from './bind-statements.ts';
import { badLine, isType, readEach, readTtl, type DnsFile, type Entry } from './entry.ts';
import { readTags, TAGS_MARK } from './tags.ts';
import { txtContent, unescaped } from './txt.ts';

/** What earlier statements have set. */
interface State {
  origin?: string;
  defaultTtl?: number;
  hasAuthority?: boolean;
  previous?: Pick<Entry, 'name' | 'origin' | 'ttl'>;
}

/** `AWS` is the class that Route 53's tools give an alias. */
const CLASS = /^(?:IN|AWS)$/i;
const TTL = /^(?:\d+[smhdw]?|(?:\d+[smhdw]){2,5}|auto)$/i;
/** Cloudflare's and GoDaddy's exports name their zone in a comment. */
const DOMAIN_COMMENT = /^;*\s*Domain:\s+(\S+)$/i;
const COMMENT = new RegExp(
  String.raw`^(?:"(?<inQuotes>(?:[^"\\]|\\.)*)"\s*|(?<plain>.*?))(?:(?<!\S)${TAGS_MARK}(?<tags>.*))?$`,
  's',
);

export function readBind(lines: string[]): DnsFile {
  const state: State = {};
  const domains = { commented: [] as string[], origins: [] as string[] };

  const { values: entries, faults } = readEach(readStatements(withoutIndent(lines)), (statement) => {
    const { words, comment = '', fault } = statement;
    if (fault) throw badLine(fault.en, fault.ko);
    if (words[0]?.text.startsWith('$')) {
      applyDirective(words, state);
      if (state.origin) domains.origins.push(state.origin);
    } else if (words.length > 0) {
      return readRecord(statement, state);
    } else {
      domains.commented.push(...(DOMAIN_COMMENT.exec(comment)?.slice(1) ?? []));
    }
    return undefined;
  });
  const authorities = entries.flatMap(({ type, name }) => (type === 'SOA' && /\w\.\w/.test(name) ? name : []));
  return { entries, faults, domains: [...authorities, ...domains.origins, ...domains.commented] };
}

/** A pasted file may be indented as a whole. */
function withoutIndent(lines: string[]): string[] {
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = Math.min(...indents);
  return lines.map((line) => line.slice(shared));
}

function applyDirective([directive, argument, extra]: Word[], state: State): void {
  const name = directive?.text.toUpperCase();
  if (name === '$INCLUDE' || name === '$GENERATE') {
    throw badLine(
      `${name} is not supported. Write out the records that it stands for.`,
      `${name} 지시문은 지원하지 않습니다. 해당 레코드를 직접 적어 주세요.`,
    );
  }
  if (!argument || extra || (name !== '$TTL' && name !== '$ORIGIN')) {
    throw badLine('Expected $ORIGIN or $TTL, with one value.', '지시문은 값이 하나인 $ORIGIN 또는 $TTL이어야 합니다.');
  }
  if (name === '$TTL') state.defaultTtl = readTtl(argument.text);
  else state.origin = nextOrigin(argument.text, state.origin);
}

/** The root is the empty origin. */
function nextOrigin(text: string, origin: string | undefined): string {
  const name = text === '.' ? '' : dnsName(text);
  if (name === undefined) throw badLine('The origin is not a DNS name.', '$ORIGIN 값이 DNS 이름이 아닙니다.');
  return text.endsWith('.') || !origin || isWithin(name, origin) ? name : `${name}.${origin}`;
}

function readRecord({ line, isIndented, words, comment }: Statement, state: State): Entry {
  // A stray space is common, so an indented line still has a name unless it reads well without one.
  const nameless = isIndented && state.previous && readHead(words);
  const isNamed = !nameless || (isType(words[0]?.text ?? '') && CLASS.test(words[1]?.text ?? ''));
  const head = isNamed ? readHead(words.slice(1)) : nameless;
  if (!head) {
    throw badLine(
      'Expected a name, a known type and a value, such as "www 300 IN A 192.0.2.1".',
      '"www 300 IN A 192.0.2.1"처럼 이름, 올바른 타입, 값이 있어야 합니다.',
    );
  }
  const { type, rest } = head;
  // Route 53 writes the asterisk of a wildcard as an escape in octal.
  const written = words[0]?.text.replace(/^\\052(?=\.|$)/, '*') ?? '';
  const owner = isNamed ? { name: unescaped(written), origin: state.origin } : state.previous;
  const ttl = head.ttl ?? state.defaultTtl ?? state.previous?.ttl;
  const name = owner?.origin === state.origin ? (owner?.name ?? '') : absolute(owner);
  state.previous = { name, origin: state.origin, ttl };
  state.hasAuthority ||= type === 'SOA';
  const isStrict = state.hasAuthority || state.origin !== undefined;
  const value = type === 'TXT' ? readText(rest) : rest.map(asWritten).join(' ');
  return { line, ...state.previous, isStrict, type, value, ...readComment(comment) };
}

/** A name that is carried past a new `$ORIGIN` stays under the old one. */
function absolute({ name, origin }: Pick<Entry, 'name' | 'origin'> = { name: '' }): string {
  if (name.endsWith('.') || origin === undefined) return name;
  return `${[name === '@' ? '' : name, origin].filter(Boolean).join('.')}.`;
}

/** Reads the TTL and the class, which are optional and in either order, and then the type. */
function readHead(words: Word[]): { ttl: number | undefined; type: string; rest: Word[] } | undefined {
  const at = words.findIndex(({ text }) => !CLASS.test(text) && !TTL.test(text));
  const ttls = words.slice(0, at).filter(({ text }) => TTL.test(text));
  const type = words[at]?.text.toUpperCase() ?? '';
  if (!isType(type) || ttls.length > 1 || at - ttls.length > 1 || at === words.length - 1) return undefined;
  return { ttl: ttls[0] && readTtl(ttls[0].text), type, rest: words.slice(at + 1) };
}

const asWritten = ({ text, isQuoted }: Word): string => (isQuoted ? `"${text}"` : text);

function readText(words: Word[]): string {
  // A name server would join the words with no spaces and stop at a semicolon, which is never what was meant.
  if (words.some(({ isQuoted, touchesComment }) => !isQuoted && (words.length > 1 || touchesComment))) {
    throw badLine(
      'Put the TXT value in straight double quotes, since it has a space or a semicolon.',
      '공백이나 세미콜론이 있는 TXT 값은 큰따옴표로 감싸야 합니다.',
    );
  }
  return txtContent(words.map(({ text }) => unescaped(text)));
}

/** Cloudflare's export keeps a record's comment, tags and proxy status in the line's comment. */
function readComment(text = ''): Pick<Entry, 'comment' | 'tags'> {
  const { inQuotes, plain = '', tags = '' } = COMMENT.exec(text)?.groups ?? {};
  return { comment: inQuotes === undefined ? plain.trim() : unescaped(inQuotes), tags: readTags(tags) };
}
