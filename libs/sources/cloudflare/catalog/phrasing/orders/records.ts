// Orders to add a DNS record, to edit one, and to move every record from one address to another.
import { one, type Order, type Said, type Word } from '#libs/understanding';
import { isZone, PLACE_NOUNS, scopeOf } from './places.ts';
import {
  addressType,
  content,
  contentOf,
  figureOf,
  formerOf,
  name,
  NEW_VALUE,
  proxied,
  ttl,
  typeOf,
} from './record-parts.ts';
import { specialRecords } from './special-records.ts';

const RECORD_WORDS = `record server wildcard typeNoun address ${PLACE_NOUNS}`;

/** In "point it at the new address", the record is not what is new. */
function isRecordNew(said: Said): boolean {
  const isOfValue = (word: Word): boolean =>
    ['address', 'server', 'ip'].includes(said.words[said.words.indexOf(word) + 1]?.concept ?? '');
  return said.has('create missing onboard') || said.find('new', 'none').some((word) => !isOfValue(word));
}

const create: Order = {
  recipe: 'dns.create',
  action: 'dns:createRecord',
  needs: 'create|new|missing|onboard',
  allows: `point attach set mail ${RECORD_WORDS}`,
  when: isRecordNew,
  borrows: 'host',
  mayMention: 'later',
  slots: {
    name,
    type: (said) =>
      said.has('type') || !(said.has('record hostNoun missing point') || said.find('host', 'none').length > 0)
        ? one('type')(said)
        : addressType(contentOf(said)),
    content,
    proxied,
    ttl,
    priority: (said) =>
      figureOf(said, 'priority', 'number')?.value ?? (typeOf(said) === 'MX' ? one('number', 'none')(said) : undefined),
  },
  without: 'bare',
};

function isEdit(said: Said): boolean {
  const next = contentOf(said);
  if (said.has('take')) return said.has('proxy proxied') && said.has('switch');
  // "Drop" and "remove" edit only a TTL or the proxy. "Drop 192.0.2.7 from api.example.com" sets nothing.
  if (said.has('lower raise delete')) return said.has('delete') ? said.has('proxy proxied') : said.has('ttl');
  // "Move api.example.com to example.org" may be about the zone that it is in.
  return !(next && isZone(next)) || said.has('type point');
}

const edit: Order = {
  recipe: 'dns.update',
  action: 'dns:updateRecord',
  needs: 'change|set|point|raise|lower|switch|proxied|delete',
  allows: `change set take point raise lower new ${RECORD_WORDS}`,
  when: isEdit,
  borrows: 'host ttl|ip|proxy|proxied',
  slots: { name, type: one('type'), from: (said) => said.take(formerOf(said)), content, ttl, proxied },
  without: 'asked',
};

/** The old value and the new. The old comes first, unless it has a "from". */
function ends(said: Said): Word[] {
  const given = said.has('ip') ? said.find('ip') : said.find('host').filter((word) => !isZone(word));
  const values = [...said.find('present'), ...given];
  const [from, to, ...others] = values[1]?.role === 'from' ? values.toReversed() : values;
  if (!from || !to || others.length > 0 || !NEW_VALUE.split(' ').includes(to.role ?? '')) return [];
  // "Change example.com from A to B" is about one record, and "replace A with B on example.com" about all.
  const namesNoRecord = said.find('host').every((host) => isZone(host) && (host.role === 'on' || said.has('zone')));
  return said.has('all records those') || (from.concept === 'ip' && namesNoRecord) ? [from, to] : [];
}

const move: Order = {
  recipe: 'dns.move',
  action: 'dns:updateRecord',
  needs: 'change|point|redirect',
  allows: `set new all records whose type ${RECORD_WORDS}`,
  // An address has one type of record, so naming that type narrows nothing.
  when: (said) =>
    (said.has('ip') || !said.has('redirect')) &&
    said.find('type').every(({ value }) => value === (addressType(ends(said)[0]) ?? 'CNAME')),
  borrows: 'present place',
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
  ...specialRecords,
  create,
  // A type, a name and a value with no verb are a line of a zone file.
  { ...create, needs: 'type', allows: `attach mail ${RECORD_WORDS}`, when: () => true, borrows: '' },
  // "Make" creates a record, unless it makes one point somewhere.
  {
    ...create,
    needs: 'set type',
    when: (said) => /^make$/i.test(said.find('set')[0]?.typed ?? '') && !said.has('point'),
  },
  move,
  // A TTL is lowered before a move, so a reason may give the time of the move.
  { ...edit, needs: 'ttl', requires: ['ttl'], mayMention: 'later' },
  edit,
  // Nothing is redirected to an address, so "send api.example.com to 192.0.2.4" is about its record.
  {
    ...edit,
    needs: 'redirect ip',
    allows: RECORD_WORDS,
    when: (said) =>
      said.find('ip', 'to target').length > 0 &&
      !said.has('zone') &&
      /^(?:send|넘겨|보내|.* go to)$/i.test(said.find('redirect')[0]?.typed ?? ''),
  },
  { ...edit, needs: 'attach ip', allows: RECORD_WORDS, when: (said) => said.find('ip', 'on target').length > 0 },
  { ...edit, needs: 'ip|type', when: (said) => said.find('ip host', 'target to').length > 0 },
  { ...edit, needs: 'proxy|proxied switch|ip', without: 'bare' },
];
