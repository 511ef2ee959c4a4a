import { isAny, type OrderPattern, type Value } from '#libs/matcher';
import { readRecord } from './new-record.ts';

/** By the name of a change recipe. */
export const orders: Record<string, OrderPattern> = {
  'r2.create': {
    action: 'r2:createBucket',
    allows: 'create r2 bucket called names cloudflare account',
    joinsHyphens: true,
    read: readBucket,
  },
  'cache.purge': {
    action: 'cache:purgeUrls',
    allows: 'purge delete cache cloudflare from and that page file',
    read: readUrls,
  },
  'dns.create': {
    action: 'dns:createRecord',
    allows: 'create dns record cloudflare named called names to arrow points resolves content address apex and',
    read: readRecord,
  },
};

/** A word is the name only where a name is put: not in "a temporary bucket", "for team-a" or "in eu-west". */
function readBucket([name, ...others]: Value[]): { name: string } | undefined {
  if (!name?.typed || others.length > 0) return undefined;
  const [before = ''] = name.before;
  const [after = ''] = name.after;
  const introduced = ['called', 'names'].includes(before) || after === 'called';
  const follows = before === 'bucket' && isAny(name, 'name unknown log system') && !name.typed.endsWith('ly');
  const precedes =
    ['bucket', 'r2'].includes(after) && (isAny(name, 'name') || (name.amidKorean && isAny(name, 'log system')));
  return introduced || follows || precedes ? { name: name.typed.toLowerCase() } : undefined;
}

function readUrls(values: Value[]): { urls: unknown[] } | undefined {
  if (!values.every((value) => isAny(value, 'url'))) return undefined;
  return { urls: [...new Set(values.map(({ typed }) => typed))] };
}
