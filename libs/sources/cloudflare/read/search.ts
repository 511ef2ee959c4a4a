// A program's `search(text)`, which finds routes of the API that it may read.
import { readFile } from 'node:fs/promises';
import MiniSearch from 'minisearch';
import { ROUTE_CATALOG_FILE, RouteCatalog, type RouteEntry } from '../catalog/route-catalog.ts';
import { routeShape } from '../catalog/rules/template.ts';

const MAX_RESULTS = 6;
const MAX_TEXT_LENGTH = 500;
const FILLER = /^(?:a|all|an|and|api|for|get|how|id|in|is|list|my|of|on|route|show|the|to|what|which|with)$/;

/**
 * Maps people's words to the API's words. A Korean word also matches inside a longer word, such as before a particle.
 */
const ALIASES: [RegExp, string][] = [
  [/\bwaf\b|방화벽/, 'firewall ruleset'],
  [/(?:cache|redirect|transform|origin|rate.?limit\w*) rule|캐시 ?(?:규칙|룰)|리다이렉트/, 'ruleset phase entrypoint'],
  [/ssl mode|tls version|always use https|설정/, 'fetch single zone setting'],
  [/\bcerts?\b|인증서/, 'certificate'],
  [/zero trust|제로 ?트러스트/, 'gateway access'],
  [/\bworkers?\b/, 'script'],
  [/존|도메인/, 'zone domain'],
  [/계정/, 'account'],
  [/레코드/, 'dns record'],
  [/캐시/, 'cache'],
  [/규칙|룰/, 'rule'],
  [/버킷/, 'r2 bucket'],
  [/감사|변경 ?이력/, 'audit log'],
  [/워커/, 'worker script'],
  [/페이지/, 'page'],
  [/배포/, 'deployment'],
  [/로드 ?밸런/, 'load balancer'],
  [/터널/, 'tunnel'],
  [/헬스 ?체크|상태 ?확인/, 'healthcheck'],
  [/대기실/, 'waiting room'],
  [/알림/, 'alerting'],
  [/메일/, 'email'],
  [/봇/, 'bot'],
  [/큐/, 'queue'],
];

type Search = (text: string) => Promise<RouteEntry[]>;

/** Finds allowed routes, best first. The catalog is read and indexed at the first search. */
export function createRouteSearch(): Search {
  let loading: Promise<(text: string) => RouteEntry[]> | undefined;
  return async (text) => {
    loading ??= loadIndex().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return (await loading)(text);
  };
}

async function loadIndex(): Promise<(text: string) => RouteEntry[]> {
  const { routes } = RouteCatalog.parse(JSON.parse(await readFile(ROUTE_CATALOG_FILE, 'utf8')));
  const index = new MiniSearch({
    fields: ['resource', 'path', 'summary', 'details'],
    tokenize: (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [],
    processTerm: (term) => (FILLER.test(term.toLowerCase()) ? null : singular(term.toLowerCase())),
    searchOptions: {
      boost: { resource: 2, path: 3, details: 0.3 },
      prefix: (term) => term.length > 3,
      fuzzy: (term) => term.length > 4 && 0.2,
    },
  });
  index.addAll(
    routes.map(({ path, summary, query, fields }, id) => {
      const words = path.replaceAll(/\/\{\w+\}/g, '');
      return { id, resource: words.split('/').at(-1), path: words, summary, details: [...query, ...fields].join(' ') };
    }),
  );

  return (given) => {
    const text = given.slice(0, MAX_TEXT_LENGTH).normalize('NFKC').toLowerCase();
    const aliases = ALIASES.filter(([pattern]) => pattern.test(text)).map(([, words]) => words);
    // Remove the Korean text, because Korean particles attach directly to Latin words, as in "dns를".
    const words = [text.replaceAll(/\p{Script=Hangul}+/gu, ' '), ...aliases].join(' ');
    // Shorter paths rank higher, so a list comes before its items, and a resource before its parts.
    const boostDocument = (id: number): number => 1 / (routes[id]?.path.split('/').length ?? 1);
    const ranked = index.search(words, { boostDocument }).flatMap(({ id }) => routes[Number(id)] ?? []);
    const named = new Set(routeShape(text).split(/\s+/));
    const exact = routes.filter(({ path }) => named.has(routeShape(path)));
    return [...new Set([...exact, ...ranked])].slice(0, MAX_RESULTS);
  };
}

function singular(word: string): string {
  return word.length > 3 ? word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '') : word;
}
