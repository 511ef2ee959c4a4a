// Builds a redirect rule from two addresses, so that nobody has to write an expression.
import { z } from 'zod';
import { clip } from '#libs/base';
import { PurgedUrl } from '../actions/purge.ts';
import { updateRedirects } from '../actions/rules.ts';
import { askBack, changeRecipe } from './define.ts';

/** Browsers keep a permanent redirect, so an undo would not reach them. It must be asked for. */
const TEMPORARY = 302;

/** One end of a redirect. With `isPrefix`, it stands for everything that begins with its path. */
interface Address {
  url: URL;
  isPrefix: boolean;
}

const Typed = z.string().trim().min(1).max(2_000);

export const createRedirect = changeRecipe({
  name: 'redirect.create',
  example: {
    en: 'redirect shop.example.com/sale to shop.example.com/event with a 301',
    ko: 'shop.example.com/sale을 shop.example.com/event로 301 리다이렉트해줘',
  },
  params: z.strictObject({ from: Typed, to: Typed, status: z.literal([301, 302, 307, 308]).optional() }),
  async plan(planner, { from, to, status }) {
    const source = readAddress(from);
    const target = readAddress(to.startsWith('/') && !to.startsWith('//') ? `https://${source.url.host}${to}` : to);
    requireSound(source, target);
    const { account, id } = await planner.zone(source.url.hostname);
    if (status === undefined) {
      planner.api.run.notice({
        en: 'The redirect is temporary (302), since browsers keep a permanent one. For a permanent one, ask for a 301.',
        ko: '영구 리다이렉트는 브라우저에 저장되므로 임시(302)로 만듭니다. 영구로 하려면 301로 요청해 주세요.',
      });
    }
    const rule = {
      description: clip(`${from} to ${to}`, 200),
      expression: matching(source),
      action: 'redirect',
      action_parameters: {
        from_value: {
          status_code: status ?? TEMPORARY,
          target_url: targetUrl(source, target),
          preserve_query_string: target.url.search === '',
        },
      },
    };
    return [await planner.change({ action: updateRedirects, account, args: { zoneId: id, rule } })];
  },
});

/** A bare host stands for all of its pages. */
function readAddress(typed: string): Address {
  const bare = typed.replace(/\*$/, '');
  const url = URL.parse(PurgedUrl.safeParse(bare).data ?? '');
  if (!url?.hostname.includes('.')) {
    throw askBack(
      `Which address is "${clip(typed, 100)}"? Give it with its host, such as shop.example.com/sale. A * may only end it.`,
      `"${clip(typed, 100)}"의 주소를 shop.example.com/sale처럼 호스트와 함께 알려 주세요. *는 끝에만 쓸 수 있습니다.`,
    );
  }
  url.hash = /#.*/s.exec(bare)?.[0] ?? '';
  return { url, isPrefix: bare !== typed || /^(?:https?:\/\/)?[^/?#]*$/i.test(typed) };
}

function requireSound(source: Address, target: Address): void {
  const { search, hash, port, hostname, pathname } = source.url;
  if (search || hash || port) {
    throw askBack(
      'I can redirect a host or a path, but not one query string, fragment or port. Ask again without it.',
      '호스트나 경로는 리다이렉트할 수 있지만 쿼리 문자열, 프래그먼트, 포트로는 한정할 수 없습니다. 빼고 다시 요청해 주세요.',
    );
  }
  const landing = target.url.pathname;
  if (target.url.hostname !== hostname || !(source.isPrefix ? landing.startsWith(pathname) : landing === pathname))
    return;
  throw askBack(
    'That would redirect its own target, so visitors would loop. To send http:// to https://, turn on Always Use HTTPS.',
    '도착 주소도 다시 리다이렉트되어 무한 반복됩니다. http://를 https://로 보내려면 "항상 HTTPS 사용"을 켜 주세요.',
  );
}

/** A parsed URL is ASCII with no control characters, so JSON's escapes are those of a rule's string. */
const quote = (text: string): string => JSON.stringify(text);

function matching({ url: { hostname, pathname }, isPrefix }: Address): string {
  const host = `http.host eq ${quote(hostname)}`;
  if (!isPrefix) return `${host} and http.request.uri.path eq ${quote(pathname)}`;
  return pathname === '/' ? host : `${host} and starts_with(http.request.uri.path, ${quote(pathname)})`;
}

/** From one prefix to another, a page keeps the rest of its path. */
function targetUrl(source: Address, { url, isPrefix }: Address): { value: string } | { expression: string } {
  if (!source.isPrefix || !isPrefix) return { value: url.href };
  const [from, to] = [source.url.pathname, url.origin + url.pathname];
  return from === '/' && to.endsWith('/')
    ? { expression: `concat(${quote(to.slice(0, -1))}, http.request.uri.path)` }
    : { expression: `concat(${quote(to)}, substring(http.request.uri.path, ${from.length}))` };
}
