// Orders to add the records whose value has several parts, or that people ask for by their purpose: SRV, CAA and NS.
import { one, takeList, type Order, type OrderSlot, type Said, type Word } from '#libs/understanding';
import { isZone, PLACE_NOUNS } from './places.ts';
import { isNameServer, typeOf } from './record-parts.ts';

const AUTHORITIES = ['letsencrypt.org', 'digicert.com', 'sectigo.com', 'pki.goog', 'amazon.com', 'globalsign.com'];
const SERVICE_PARTS = ['priority', 'weight', 'port'];

const only = (words: Word[]): Word | undefined => (words.length === 1 ? words[0] : undefined);
const hosts = (said: Said, test: (word: Word) => boolean): Word[] => said.find('host').filter(test);

function adding(type: string, order: Pick<Order, 'needs' | 'slots' | 'without'>, allows = ''): Order {
  return {
    ...order,
    recipe: 'dns.create',
    action: 'dns:createRecord',
    allows: `create new record typeNoun ${PLACE_NOUNS} ${allows}`,
    when: (said) => typeOf(said) === type,
    slots: { type: one('type'), ...order.slots },
  };
}

const isService = ({ value }: Word): boolean => /^_[\w-]+\._/.test(String(value));

/** The three numbers are in the order of a zone file, unless each has its label. */
const service: OrderSlot = (said) => {
  const after = (part: string): Word[] =>
    said.find('number').filter((word) => said.words[said.words.indexOf(word) - 1]?.concept === part);
  const numbers = said.has(SERVICE_PARTS.join(' '))
    ? SERVICE_PARTS.flatMap((part) => only(after(part)) ?? [])
    : said.find('number');
  const target = only(hosts(said, (word) => !isService(word)));
  // In "add it to example.com", the zone is no target.
  if (numbers.length !== SERVICE_PARTS.length || !target || (isZone(target) && target.role !== 'target'))
    return undefined;
  return [...numbers, target].map(said.take).join(' ');
};

const isAuthority = ({ value }: Word): boolean => AUTHORITIES.includes(String(value));

const issuer: OrderSlot = (said) => {
  const authority = only(said.find('authority host').filter(isAuthority));
  return authority && `0 issue "${said.take(authority)}"`;
};

/** A zone's own name servers are set at its registrar, so only a name inside a zone can be delegated. */
function delegated(said: Said): Word | undefined {
  const [first] = said.find('host');
  const name =
    only(hosts(said, (word) => !isNameServer(word))) ?? (said.has('delegate') && !first?.role ? first : undefined);
  return name && !isZone(name) && !isNameServer(name) ? name : undefined;
}

const nameServers: OrderSlot = (said) => {
  const servers = hosts(said, (word) => word !== delegated(said));
  const names = servers.some(isZone) ? undefined : takeList(said, servers)?.map(({ value }) => value);
  return names?.length === 1 ? names[0] : names;
};

export const specialRecords: Order[] = [
  adding(
    'SRV',
    {
      needs: 'type number',
      slots: { name: (said) => said.take(only(hosts(said, isService))), content: service },
      without: 'bare',
    },
    SERVICE_PARTS.join(' '),
  ),
  adding(
    'CAA',
    {
      needs: 'type',
      slots: { name: (said) => said.take(only(hosts(said, (word) => !isAuthority(word)))), content: issuer },
      without: 'asked',
    },
    'allow allowing',
  ),
  adding(
    'NS',
    {
      needs: 'delegate|create',
      slots: { name: (said) => said.take(delegated(said)), content: nameServers },
    },
    'records',
  ),
];
