// How people ask for Cloudflare's change recipes. libs/understanding/orders reads a message by these declarations.
import type { OrderWords } from '#libs/understanding';
import { creations } from './creations.ts';
import { impossible } from './impossible.ts';
import { mitigations } from './mitigations.ts';
import { pointedAt } from './pointers.ts';
import { purges } from './purges.ts';
import { records } from './records.ts';
import { redirect } from './redirects.ts';
import { settings } from './settings.ts';
import { verbs, words } from './vocabulary.ts';

export const orders: OrderWords = {
  verbs,
  words,
  orders: [...mitigations, ...settings, ...records, ...purges, redirect, ...creations],
  impossible,
  alike: [
    'ip asn country agent product',
    'span end forever awhile',
    'url path',
    'proxied proxy',
    'host zones',
    'name unknown',
  ],
  list: { subject: 'zones', nouns: 'zones zone' },
  pointedAt,
  usage: {
    'r2.create': {
      en: 'The name of a bucket is 3 to 63 lower-case letters, digits and inner hyphens.',
      ko: '버킷 이름은 3~63자의 영문 소문자, 숫자, 하이픈(처음과 끝 제외)이어야 합니다.',
    },
    'cache.purge': {
      en: 'Give each URL in full, as a browser sends it. If punctuation touches its end, put the URL in quotation marks.',
      ko: 'URL은 브라우저가 보내는 형태 그대로 전체를 적어 주세요. 끝에 문장 부호가 닿으면 URL을 따옴표로 묶어 주세요.',
    },
    'dns.create': {
      en: 'Give the full name, the type and a value that is valid for it: an IPv4 address for A, an IPv6 address for AAAA, a host name for CNAME or MX, and text in quotation marks for TXT.',
      ko: '전체 이름, 타입, 그 타입에 맞는 값을 적어 주세요. A는 IPv4 주소, AAAA는 IPv6 주소, CNAME과 MX는 호스트 이름, TXT는 따옴표로 묶은 텍스트입니다.',
    },
  },
};
