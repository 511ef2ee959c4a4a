// Reads a DNS record's name, type and value from a request. Returns nothing if there is any doubt.
import { isIPv4, isIPv6 } from 'node:net';
import type { OrderValue } from '#libs/understanding';
import { isAny } from './vocabulary/index.ts';

const HOSTS = 'zone host';
const OPTIONS = 'recordType proxy ttl priority';
const LABEL = /^(?:@|\*|(?:\*\.)?\w[\w-]*)$/;
/** Words that could also be a record's label when they stand beside the type: "an A record dns on example.com". */
const NOUNS = 'dns cloudflare address content names create';

/** For each type of record, a test of whether a value can be the record's content. */
const CONTENT: Record<string, (value: OrderValue) => boolean> = {
  A: ({ value }) => isIPv4(String(value)),
  AAAA: ({ value }) => isIPv6(String(value)),
  CNAME: (value) => isAny(value, HOSTS),
  MX: (value) => isAny(value, HOSTS),
  TXT: isText,
};

/**
 * Reads the parameters of `dns.create`, if each value has only one possible role. The record's name must come first and
 * its content last.
 */
export function readRecord(values: OrderValue[]): Record<string, unknown> | undefined {
  const given = values.filter((value) => isAny(value, OPTIONS));
  const options = Object.fromEntries(given.map(({ concept, value }) => [concept, value]));
  if (Object.keys(options).length < given.length || Object.values(options).includes(undefined)) return undefined;

  const { recordType: type, proxy, ...numbers } = options;
  const parts = values.filter((value) => !isAny(value, OPTIONS));
  const content = parts.findLast((part) => CONTENT[String(type)]?.(part));
  const naming = parts.filter((part) => part !== content);
  const name = recordName(naming);
  if (!content || !name || naming.some(isTarget)) return undefined;
  if (naming.every((part) => isAny(part, 'zone')) && given.some(hidesLabel)) return undefined;
  if (isAny(content, HOSTS) && !isSurelyTarget(content, naming, name)) return undefined;
  return {
    name,
    type,
    content: type === 'TXT' ? content.typed : content.value,
    ...(proxy && { proxied: proxy === 'on' }),
    ...numbers,
  };
}

/** Reads the record's name from a full host name, a full host name and its zone, or a zone and a label. */
function recordName(parts: OrderValue[]): string | undefined {
  const [only] = parts;
  if (parts.length === 1) return only && isAny(only, HOSTS) ? String(only.value) : undefined;
  const zone = parts.find((part) => isAny(part, 'zone'));
  const below = parts.find((part) => part !== zone);
  if (parts.length > 2 || !zone || !below) return undefined;
  if (isAny(below, 'host')) return String(below.value).endsWith(`.${zone.value}`) ? String(below.value) : undefined;
  if (!isLabel(below)) return undefined;
  return below.typed === '@' ? String(zone.value) : `${below.typed?.toLowerCase()}.${zone.value}`;
}

/**
 * Whether a word is the record's label. In "add a temporary A record", "temporary" is not a label. In Korean text, a
 * Latin word beside the record's type is a label.
 */
function isLabel(label: OrderValue): boolean {
  const { typed = '', before, after } = label;
  if (!LABEL.test(typed) || isAny(label, 'limit figure hours')) return false;
  if (typed === 'www' || isAny(before[0], 'called names') || isAny(after[0], 'called')) return true;
  const besideType = isAny(after[0], 'recordType') || isAny(before[0], 'recordType record');
  return besideType && (isAny(label, 'name') || label.amidKorean);
}

/** Whether a host name is surely the record's target. It could instead be the record's name or its zone. */
function isSurelyTarget(content: OrderValue, naming: OrderValue[], name: string): boolean {
  if (isTarget(content)) return true;
  const related = name.endsWith(`.${content.value}`) || String(content.value).endsWith(`.${name}`);
  if (isAny(content.before[0], 'to')) return !related || name.startsWith('www.') || content.korean === true;
  return !related && !isAny(content.before[0], 'filler') && naming.every(({ before }) => !isAny(before[0], 'to'));
}

function isTarget({ before }: OrderValue): boolean {
  const mark = before.find((term) => !isAny(term, 'to filler'));
  return isAny(mark, 'arrow points content');
}

/**
 * Whether a value is surely the whole text of a TXT record. Unquoted text must be one word with a clear start and end.
 */
function isText(value: OrderValue): boolean {
  if (!value.exact) return false;
  if (isAny(value, 'quote')) return true;
  const [next, then] = value.after;
  const endsThere =
    value.amidKorean ||
    isAny(next, 'stop query request thanks ttl to') ||
    (isAny(next, 'filler') && isAny(then, 'zone host named ttl'));
  const beginsThere = isAny(value, 'pair') ? !isAny(value.before[0], 'article the') : isTarget(value);
  return isAny(value, 'pair name') && beginsThere && endsThere;
}

/** Whether a word beside the record's type might be the record's label, though the matcher read it as a keyword. */
function hidesLabel(value: OrderValue): boolean {
  const [next, then] = value.after;
  if (!isAny(value, 'recordType')) return false;
  if (value.amidKorean) return isAny(value.before[0], NOUNS);
  return !isAny(then, 'record') && isAny(isAny(next, 'record') ? then : next, NOUNS);
}
