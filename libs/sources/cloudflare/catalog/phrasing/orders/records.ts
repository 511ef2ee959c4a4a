// Orders to add a DNS record, to edit one, and to move every record from one address to another.
import { isIPv4, isIPv6 } from 'node:net';
import { one, takeOne, type Order, type OrderSlot, type Said, type Word } from '#libs/understanding';
import { isWithin } from '../../names.ts';
import { isZone, narrowest, PLACE_NOUNS, scopeOf } from './places.ts';

const RECORD_WORDS = `record wildcard typeNoun address ${PLACE_NOUNS}`;
const NEW_VALUE = 'to target at with';
const LABEL = /^(?:\*|(?:\*\.)?\w[\w-]*(?:\.\w[\w-]*)*)$/;
/** Labels that nobody uses as ordinary words of an order. */
const USUAL_LABEL = /^(?:www|api|blog|shop|app|staging|vpn|docs|ftp|smtp|beta|static|admin|\*)$/i;
const ADVERB =
  /ly$|^(?:in|on|at|to|for|us|hello|hi|team|here|somewhere|anyway|soon|first|instead|not|no|never|maybe|if|unless|except|but|yet|already)$/i;

const typeOf = (said: Said): string | undefined => said.find('type')[0]?.value?.toString();

/** The record's new content. Of two host names it is the one that is pointed at, or else the last. */
function contentOf(said: Said): Word | undefined {
  const type = typeOf(said);
  if (type === 'TXT' || type === 'CAA') {
    const texts = said.words.filter(
      (word) => word.isQuoted ?? (word.concept === 'pair' || (word.concept === 'name' && word.role === 'target')),
    );
    const text = texts.filter(({ role }) => role !== 'from' && role !== 'former').at(-1);
    return text?.isUnclear === true || text?.isPart === true ? undefined : text;
  }
  if (said.has('ip')) return said.find('ip', `none ${NEW_VALUE} on`).at(-1);
  const hosts = said.find('host');
  const [target] = said.find('host', 'target');
  const last = hosts.at(-1);
  if (target ?? !last) return target;
  const others = hosts.filter((host) => host !== last);
  if (others.length === 0 && !said.has('name unknown')) return undefined;
  // In "add blog.example.com to example.com", the last name is the zone.
  const isRelated = others.some(
    ({ value }) =>
      isWithin(String(value), String(last.value)) ||
      (isZone(last) === false &&
        others.length === 1 &&
        isWithin(String(last.value), String(value)) &&
        type === 'CNAME' &&
        !said.has('name unknown')),
  );
  const isPointedAt = ['to', 'at'].includes(last.role ?? '');
  if (isPointedAt)
    return !isRelated || said.has('point change') || String(others[0]?.value).startsWith('www.') ? last : undefined;
  const isPlaced =
    last.role !== undefined && last.role !== others.at(-1)?.role && last.role !== 'with' && !said.has('attach');
  return type && !isRelated && !isPlaced && (others.every(({ role }) => role !== 'to') || others.every(isZone))
    ? last
    : undefined;
}

/** The content that the record has now. */
function formerOf(said: Said): Word | undefined {
  const content = contentOf(said);
  const rivals = said.words.filter((word) => word !== content && word.concept === content?.concept);
  const isName = (word: Word): boolean => word.concept === 'host' && (rivals.length < 2 || word === rivals[0]);
  return rivals.find(
    (word) => !isName(word) && (word.concept === 'ip' || word.role === 'from' || word.role === 'former'),
  );
}

/** In "add a temporary A record", the word before the type is no label. Amid Korean, a Latin word stands out as one. */
function isLabel(word: Word, { words }: Said): boolean {
  if (word.isUnclear === true || word.isPart === true) return false;
  if (word.role === 'called') return word.concept !== 'host' && LABEL.test(word.typed);
  if (!['name', 'unknown', 'quote'].includes(word.concept) || !LABEL.test(word.typed) || ADVERB.test(word.typed))
    return false;
  if (word.concept !== 'unknown' || USUAL_LABEL.test(word.typed) || words.some(({ isKorean }) => isKorean)) return true;
  return ['type', 'record'].includes(words[words.indexOf(word) - 1]?.concept ?? '');
}

/** The record's full name, from a host, a host and its zone, or a label and its zone. */
const name: OrderSlot = (said) => {
  const values = [contentOf(said), formerOf(said)];
  const hosts = said.find('host').filter((word) => !values.includes(word));
  const [label, ...rivals] = said.words.filter((word) => !values.includes(word) && isLabel(word, said));
  const [host, ...others] = narrowest([...new Set(hosts.map(({ value }) => String(value)))]);
  if (host === undefined || others.length > 0 || rivals.length > 0 || said.has('all records')) return undefined;
  if (hosts.length > 1 && said.has('and') && !said.has('ttl proxied proxy')) return undefined;
  if (label && !hosts.every(isZone)) return undefined;
  // A word such as "dns" after the type could be the label, and would be lost.
  const afterType = said.words.slice(said.words.findIndex(({ concept }) => concept === 'type') + 1);
  const isApex = !label && hosts.every(isZone);
  if (
    isApex &&
    (afterType[1]?.typed === 'dns' ||
      said.words.some((word, at) => word.concept === 'address' && said.words[at + 1]?.concept === 'type') ||
      (afterType.slice(0, 2).some(({ concept }) => ['new', 'cloudflare', 'hostNoun'].includes(concept)) &&
        !said.words.some(({ isKorean }) => isKorean)))
  )
    return undefined;
  // A DMARC or DKIM record is never at the name that people say.
  if (said.find('mail').some(({ typed }) => !/spf/i.test(typed)) && isApex) return undefined;
  [...hosts, label, ...(isApex ? said.find('apex') : [])].forEach(said.take);
  return label ? `${label.typed.toLowerCase()}.${host}` : host;
};

const content: OrderSlot = (said) => {
  const word = contentOf(said);
  const type = typeOf(said);
  const text = type === 'TXT' || type === 'CAA' ? word?.typed : word?.value?.toString();
  const fits =
    word?.concept === 'ip' && type !== 'TXT'
      ? addressType(word) !== undefined && addressType(word) === (type ?? addressType(word))
      : type !== 'A' && type !== 'AAAA';
  return word && fits ? (said.take(word), text) : undefined;
};

function addressType(word: Word | undefined): string | undefined {
  return isIPv4(String(word?.value)) ? 'A' : isIPv6(String(word?.value)) ? 'AAAA' : undefined;
}

/** The number that follows a word such as "ttl", or stands just before it. */
function figureOf(said: Said, concept: string, kinds: string): Word | undefined {
  const at = said.words.findIndex((word) => word.concept === concept);
  const figures = said.find(kinds, `none on ${NEW_VALUE}`);
  const next = said.words
    .slice(at + 1)
    .find((word) => figures.includes(word) || ['ttl', 'priority'].includes(word.concept));
  const figure = at < 0 ? undefined : figures.find((word) => word === (next ?? said.words[at - 1]));
  if (figure) [said.words[at], figure, ...said.find(kinds, 'from')].forEach(said.take);
  return figure;
}

const ttl: OrderSlot = (said) => {
  const figure = figureOf(said, 'ttl', 'number span automatic');
  return figure?.concept === 'automatic' ? 1 : figure?.value;
};

/** "Orange cloud" turns the proxy on, but "turn off the orange cloud" turns it off. */
const proxied: OrderSlot = (said) => {
  if (!said.has('proxy proxied')) return undefined;
  const named = takeOne(said, said.find('proxied'));
  const switched = said.has('delete')
    ? (said.find('delete').forEach(said.take), 'off')
    : takeOne(said, said.find('switch'));
  if (named === 'off' && switched === 'off') return 'unclear';
  const state =
    named === 'off' ? named : (switched ?? named ?? (said.find('proxy', 'with').length > 0 ? 'on' : undefined));
  if (state !== undefined) said.find('proxy').forEach(said.take);
  return state === undefined ? undefined : state === 'on';
};

const newRecord: Order = {
  recipe: 'dns.create',
  action: 'dns:createRecord',
  needs: 'create|new|missing|onboard',
  allows: `create new missing point attach set mail ${RECORD_WORDS}`,
  borrows: 'host',
  slots: {
    name,
    type: (said) =>
      said.has('type')
        ? one('type')(said)
        : said.has('record hostNoun missing point')
          ? addressType(contentOf(said))
          : undefined,
    content,
    proxied,
    ttl,
    priority: (said) =>
      figureOf(said, 'priority', 'number')?.value ?? (typeOf(said) === 'MX' ? one('number', 'none')(said) : undefined),
  },
  without: 'bare',
};

const edit: Order = {
  recipe: 'dns.update',
  action: 'dns:updateRecord',
  needs: 'change|set|point|raise|lower|switch|proxied|ttl|delete',
  allows: `change set point raise lower ${RECORD_WORDS}`,
  borrows: 'host ttl|ip|proxy|proxied',
  slots: { name, type: one('type'), from: (said) => said.take(formerOf(said)), content, ttl, proxied },
  without: 'asked',
};

/** The old value comes first, unless it has a "from". */
function ends(said: Said): Word[] {
  const given = said.has('ip') ? said.find('ip') : said.find('host').filter((word) => !isZone(word));
  const values = [...said.find('present'), ...given];
  const [from, to] = values[1]?.role === 'from' ? values.toReversed() : values;
  const isClear = from && to && values.length === 2 && NEW_VALUE.split(' ').includes(to.role ?? '');
  return isClear &&
    (said.has('all records those') ||
      (from.concept === 'ip' &&
        said.find('host').every((host) => isZone(host) && (host.role === 'on' || said.has('zone')))))
    ? [from, to]
    : [];
}

const move: Order = {
  recipe: 'dns.move',
  action: 'dns:updateRecord',
  needs: 'change|point|redirect',
  allows: `change point set all records whose type ${RECORD_WORDS}`,
  borrows: 'present place',
  // An address has one type of record, so naming that type narrows nothing.
  when: (said) =>
    (!said.has('redirect') || said.has('ip')) &&
    said.find('type').every(({ value }) => value === (addressType(ends(said)[0]) ?? 'CNAME')),
  slots: {
    from: (said) => said.take(ends(said)[0]),
    to: (said) => said.take(ends(said)[1]),
    scope: (said) =>
      scopeOf(
        said,
        said.find('host place').filter((word) => !ends(said).includes(word)),
      ),
  },
};

export const records: Order[] = [
  newRecord,
  // A type, a name and a value with no verb are a line of a zone file.
  { ...newRecord, needs: 'type', allows: `attach mail ${RECORD_WORDS}`, borrows: '' },
  // "Make" creates a record, unless it makes one point somewhere.
  {
    ...newRecord,
    needs: 'set type',
    when: (said) => said.find('set')[0]?.typed.toLowerCase() === 'make' && !said.has('point'),
  },
  move,
  // A change of TTL comes before a move, so the time of the move may be mentioned.
  { ...edit, needs: 'ttl', mayMention: 'later', requires: ['ttl'], without: 'asked' },
  edit,
  { ...edit, needs: 'ip|type', when: (said) => said.find('ip host', 'target to').length > 0 },
  { ...edit, needs: 'proxy|proxied switch|ip', without: 'bare' },
];
