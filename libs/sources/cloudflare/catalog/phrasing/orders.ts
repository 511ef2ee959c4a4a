// Requests for a change that are plain enough to plan with no model.
import type { OrderPattern, OrderValue } from '#libs/understanding';
import { PurgedUrl } from '../actions/purge.ts';
import { readRecord } from './new-record.ts';
import { isAny } from './vocabulary/index.ts';

/** The pattern for each change recipe, keyed by the recipe's name. */
export const orders: Record<string, OrderPattern> = {
  'r2.create': {
    action: 'r2:createBucket',
    allows: 'create r2 bucket called names cloudflare account',
    usage: {
      en: 'The name of a bucket is 3 to 63 lower-case letters, digits and inner hyphens.',
      ko: '버킷 이름은 3~63자의 영문 소문자, 숫자, 하이픈(처음과 끝 제외)이어야 합니다.',
    },
    joinsHyphens: true,
    read: readBucket,
  },
  'cache.purge': {
    action: 'cache:purgeUrls',
    allows: 'purge delete cache cloudflare from and that page file',
    usage: {
      en: 'Give each URL in full, as a browser sends it. If punctuation touches its end, put the URL in quotation marks.',
      ko: 'URL은 브라우저가 보내는 형태 그대로 전체를 적어 주세요. 끝에 문장 부호가 닿으면 URL을 따옴표로 묶어 주세요.',
    },
    read: readUrls,
  },
  'dns.create': {
    action: 'dns:createRecord',
    allows: 'create dns record cloudflare named called names to arrow points resolves content address apex and',
    usage: {
      en: 'Give the full name, the type and a value that is valid for it: an IPv4 address for A, an IPv6 address for AAAA, a host name for CNAME or MX, and text in quotation marks for TXT.',
      ko: '전체 이름, 타입, 그 타입에 맞는 값을 적어 주세요. A는 IPv4 주소, AAAA는 IPv6 주소, CNAME과 MX는 호스트 이름, TXT는 따옴표로 묶은 텍스트입니다.',
    },
    read: readRecord,
  },
};

/**
 * Reads a bucket's name. A word counts as the name only in a position where people put names, so "a temporary bucket",
 * "for team-a" and "in eu-west" give no name.
 */
function readBucket([name, ...others]: OrderValue[]): { name: string } | undefined {
  if (!name?.typed || others.length > 0 || name.typed !== name.typed.toLowerCase()) return undefined;
  const [before] = name.before;
  const [after] = name.after;
  const introduced = isAny(before, 'called names') || isAny(after, 'called');
  const follows = isAny(before, 'bucket') && isAny(name, 'name unknown vague log system') && !name.typed.endsWith('ly');
  const precedes =
    isAny(after, 'bucket r2') && (isAny(name, 'name') || (name.amidKorean && isAny(name, 'vague log system')));
  return introduced || follows || precedes ? { name: name.typed } : undefined;
}

function readUrls(values: OrderValue[]): { urls: unknown[] } | undefined {
  if (!values.every((value) => isAny(value, 'url') && value.exact && isPurgedAsTyped(value))) return undefined;
  return { urls: [...new Set(values.map(({ typed }) => typed))] };
}

/**
 * Whether a URL would be purged exactly as typed. A URL is purged as a browser would request it, so "#top" is dropped
 * and Korean is encoded.
 */
function isPurgedAsTyped({ typed = '' }: OrderValue): boolean {
  const pathOf = (url: string): string => url.replace(/^(?:https?:\/\/)?[^/]*/i, '');
  return pathOf(PurgedUrl.safeParse(typed).data ?? '') === pathOf(typed);
}
