// Orders to block or challenge visitors, to limit a rate, and to switch Under Attack or development mode.
import { isIPv4 } from 'node:net';
import {
  fixed,
  lifetime,
  list,
  one,
  takeList,
  takeOne,
  type Order,
  type OrderSlot,
  type Said,
} from '#libs/understanding';
import { pathAndScope, PLACE_NOUNS, scope } from './places.ts';

const RULE_WORDS = `create set all new rule firewall traffic pathNoun page prefix ${PLACE_NOUNS}`;
/** An address with a "to" is where requests go, and not where they come from. */
const SOURCE = 'none from on for with';

/** A bare number is an ASN only beside the word for one. */
const asns: OrderSlot = (said) =>
  takeList(said, said.find(said.has('asnNoun') ? 'asn number' : 'asn', SOURCE))?.map(({ value }) => String(value));

const until: OrderSlot = (said) => (said.has('span forever') ? undefined : one('end')(said));

const DESCRIBES = /^(?:empty|blank|missing|null|none|unknown|bad|fake|spoofed|suspicious|weird|above|below|like)$/i;

/** Any word can be a user agent, so it must be quoted or called one, unless it is a known crawler or has a version. */
const agents: OrderSlot = (said) => {
  const isCalled = said.has('agentNoun');
  const at = said.words.findIndex(({ concept }) => concept === 'agentNoun');
  const named = said.find(isCalled ? 'agent product quote name' : 'agent product');
  const [before, after] = [said.words[at - 1], said.words[at + 1]];
  // In "empty user agents", the word before the noun only describes it.
  const beside = [
    after,
    said.words[at]?.isKorean || /[A-Z]/.test(before?.typed ?? '') || said.find('mode')[0]?.isKorean
      ? before
      : undefined,
  ];
  const word = beside.find(
    (each) => isCalled && each?.concept === 'unknown' && /^[a-z]{3,}$/i.test(each.typed) && !DESCRIBES.test(each.typed),
  );
  if (named.length === 0 && word) return [said.takeTyped(word)];
  return takeList(said, named)?.map(({ value }) => value);
};

/** "The whole /24" widens an address to its range. */
const addresses: OrderSlot = (said) => {
  const given = takeList(said, said.find('ip', SOURCE))?.map(({ value }) => String(value));
  const bits = said.has('mask') ? Number(takeOne(said, said.find('mask'))) : undefined;
  if (bits === undefined || !given) return given;
  const range = (ip: string): string =>
    `${ip
      .split('.')
      .map((octet, at) => (at < bits / 8 ? octet : 0))
      .join('.')}/${bits}`;
  return bits % 8 === 0 && given.every(isIPv4) ? [...new Set(given.map(range))] : undefined;
};

/** "Drop" and "kill" block only where they cannot mean a record or an entry of a list. */
const mode: OrderSlot = (said) => {
  if (said.has('mode')) return one('mode')(said);
  // "Keep it out of example.com", and "keep it off".
  if (said.has('keep')) return takeOne(said, said.find('switch')) === 'off' ? 'block' : undefined;
  // "Stop 192.0.2.7 from hitting example.com". With no place, the address may be a server's.
  if (said.has('halt'))
    return said.has('traffic') || said.find('host', 'on').some(({ isLent }) => !isLent) ? 'block' : undefined;
  const [verb] = said.find('lower delete').filter(({ typed }) => /^(?:drop|kill|nuke)$/i.test(typed));
  const isOfVisitors = said.has('traffic all span') || said.find('ip asn').some(({ isLent }) => isLent);
  return verb && isOfVisitors && !said.has('rule firewall') ? 'block' : undefined;
};

function block(by: string, values: OrderSlot, nouns: string): Order {
  return {
    recipe: 'waf.block',
    action: 'waf:block',
    needs: 'mode|keep|lower|delete|halt',
    requires: ['mode'],
    // "Remove the block" is the opposite.
    when: (said) => !(said.has('mode') && said.has('keep lower delete halt')),
    allows: `${RULE_WORDS} ${nouns}`,
    borrows: 'ip|asn|country|agent|product|quote|number host|url',
    slots: { mode, by: fixed(by), values, ...pathAndScope({ mayBorrow: false }), minutes: lifetime, until },
    isTimed: true,
  };
}

const limited = pathAndScope({ mayBorrow: true });

const rateLimit: Order = {
  recipe: 'waf.rateLimit',
  action: 'waf:rateLimit',
  needs: 'limit|rate limit|mode|atMost|perAddress',
  allows: `${RULE_WORDS} limit perAddress address excess atMost`,
  borrows: 'path|url host|url',
  slots: {
    ...limited,
    path: (said) =>
      limited.path(said) ??
      (said.has('rate') && !said.has('path url pathNoun page') && said.find('host').some(({ isLent }) => !isLent)
        ? '/*'
        : undefined),
    requests: one('rate'),
    perSeconds: (said) => (said.find('rate').length === 1 ? said.find('rate')[0]?.perSeconds : undefined),
    mode: one('mode'),
    minutes: lifetime,
    until,
  },
  when: (said) =>
    // In "block for 5 minutes when exceeded", the time is each visitor's, and not the rule's.
    !(said.has('mode') && said.has('span end')) &&
    // "Rate limit on /login" may ask what the limit is.
    (said.has('rate set create that') || said.find('path url', 'on for at').length === 0),
  isTimed: true,
};

function isTurnedOn(said: Said, mode: string): boolean | undefined {
  if (said.has('switch')) return { on: true, off: false }[String(takeOne(said, said.find('switch')))];
  if (said.has('lower delete halt')) return said.has('set raise') ? undefined : false;
  // In "dev mode on example.com", the one "on" does for both the switch and the place.
  const isPlaced = said.find('host zones', 'on').some(({ isKorean }) => !isKorean);
  const isAlone = said.words.every(({ concept }) => [mode, 'host', 'modeNoun'].includes(concept));
  const isWanted = said.has('set raise create span end') || said.find(mode, 'to target on').length > 0;
  return isPlaced || isAlone || isWanted ? true : undefined;
}

function modeSwitch(mode: 'underAttack' | 'developmentMode'): Order[] {
  const order: Order = {
    recipe: `zone.${mode}`,
    action: `zone:${mode}`,
    needs: mode,
    allows: `set change create raise lower delete halt all modeNoun securityLevel ${PLACE_NOUNS}`,
    borrows: `host|url ${mode}|setting|otherSetting|underAttack|developmentMode`,
    slots: {
      scope,
      on: (said) => isTurnedOn(said, mode),
      minutes: (said) => (isTurnedOn(said, mode) ? lifetime(said) : undefined),
      until: (said) => (isTurnedOn(said, mode) ? until(said) : undefined),
    },
    isTimed: true,
  };
  // "Anything in development mode right now" asks, and "example.com under attack now" reports.
  const isPlain = (said: Said): boolean =>
    !said.has('all') &&
    !said.find('modeNoun').some(({ typed }) => /setting|설정/.test(typed)) &&
    said
      .find(mode)
      .every(
        ({ role, typed }) => role !== 'on' && (!/under attack$/i.test(typed) || said.find('host', 'on for').length > 0),
      );
  return [
    order,
    { ...order, needs: `${mode} take switch` },
    { ...order, without: 'asked', when: isPlain },
    {
      ...order,
      without: 'bare',
      when: (said) =>
        isPlain(said) && said.find('host', 'on').length > 0 && !said.words.some(({ isKorean }) => isKorean),
    },
    { ...order, needs: `${mode} keep switch span|end`, when: (said) => isTurnedOn(said, mode) === true },
    { ...order, needs: `${mode} switch|span|end`, without: 'bare', when: (said) => !said.has('zones') },
  ];
}

export const mitigations: Order[] = [
  block('ip', addresses, 'address culprit'),
  block('asn', asns, 'asnNoun address culprit'),
  block('country', list('country', SOURCE), 'countryNoun address'),
  block('userAgent', agents, 'agentNoun culprit crawling'),
  rateLimit,
  { ...rateLimit, needs: 'rate atMost perAddress', without: 'bare' },
  ...modeSwitch('underAttack'),
  ...modeSwitch('developmentMode'),
];
