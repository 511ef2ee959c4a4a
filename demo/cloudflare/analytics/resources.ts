// What the visitors of a simulated zone ask for.
import { weighted } from '../../synthetic/random.ts';

export interface Resource {
  /** What precedes the zone's name, such as `www.`. */
  host: string;
  path: string;
  type: string;
  bytes: number;
  cacheStatuses: string[];
  methods: string[];
  /** The HTTP status, set only when Cloudflare's edge answers without asking the origin. */
  status?: number;
  security?: { action: string; source: string };
}

const CACHEABLE = weighted([28, 'hit'], [5, 'miss'], [3, 'expired'], [2, 'revalidated'], [1, 'stale'], [1, 'updating']);
const GET = ['GET'];

export function asset(path: string, type: string, bytes: number): Resource {
  return { host: 'static.', path, type, bytes, cacheStatuses: CACHEABLE, methods: GET };
}

export function webPage(host: string, path: string): Resource {
  const cacheStatuses = ['dynamic', 'dynamic', 'hit', 'bypass'];
  return { host, path, type: 'html', bytes: 42_000, cacheStatuses, methods: weighted([19, 'GET'], [1, 'HEAD']) };
}

export function endpoint(path: string, ...methods: string[]): Resource {
  return { host: 'api.', path, type: 'json', bytes: 6000, cacheStatuses: ['dynamic', 'dynamic', 'bypass'], methods };
}

function atEdge(path: string, status: number, security?: Resource['security']): Resource {
  return { host: '', path, type: 'html', bytes: 3000, cacheStatuses: ['none'], methods: GET, status, security };
}

export const RESOURCES = weighted<Resource>(
  [16, webPage('www.', '/')],
  [5, webPage('', '/pricing')],
  [3, webPage('www.', '/news')],
  [2, webPage('', '/sale')],
  [13, asset('/js/app.js', 'js', 180_000)],
  [9, asset('/css/site.css', 'css', 36_000)],
  [11, asset('/img/banner.png', 'png', 320_000)],
  [6, asset('/img/logo.webp', 'webp', 14_000)],
  [4, asset('/fonts/body.woff2', 'woff2', 48_000)],
  [1, asset('/downloads/guide.pdf', 'pdf', 1_400_000)],
  [2, { ...asset('/robots.txt', 'txt', 400), host: '' }],
  [8, endpoint('/api/products', 'GET')],
  [7, endpoint('/api/cart', 'GET', 'POST', 'POST', 'PUT', 'DELETE')],
  [3, endpoint('/api/checkout', 'POST', 'POST', 'OPTIONS')],
  [2, atEdge('/blog', 301)],
  [3, atEdge('/wp-login.php', 403, { action: 'block', source: 'firewallCustom' })],
  [1, atEdge('/.env', 403, { action: 'block', source: 'firewallCustom' })],
  [2, atEdge('/login', 403, { action: 'managed_challenge', source: 'firewallCustom' })],
  [1, atEdge('/index.php', 403, { action: 'block', source: 'firewallManaged' })],
  [1, { ...endpoint('/api/search', 'GET'), security: { action: 'log', source: 'firewallManaged' } }],
);

/** Now and then a rate limit or DDoS protection stops a request before the rule that would have. */
export function stoppedEarlier(resource: Resource, second: number): Resource {
  if (second % 5 !== 0) return resource;
  if (resource.path === '/login')
    return { ...resource, status: 429, security: { action: 'block', source: 'ratelimit' } };
  return resource.path === '/index.php' ? { ...resource, security: { action: 'block', source: 'l7ddos' } } : resource;
}
