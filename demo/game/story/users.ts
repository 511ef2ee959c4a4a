import { cycle, idOf, pick, randomOf, weighted } from '../../cloudflare/random.ts';
import { DAY } from '../../cloudflare/time.ts';
import type { User } from './tables.ts';

const USERS = 437;
const DAYS_OPEN = 90;
const NICKNAMES = ['BraveOtter', '졸린수달', 'QuietHeron', '빠른거북', 'LuckyBadger', '배고픈여우', 'TinyWalrus'];
const PROVIDERS = weighted([5, 'kakao'], [3, 'google'], [2, 'apple']);

export function createUsers(now: number): User[] {
  const random = randomOf('users');
  return Array.from({ length: USERS }, (_, index) => ({
    id: index + 1,
    email: `player.${idOf('email', index).slice(0, 6)}@example.${cycle(['com', 'org', 'net'], index)}`,
    nickname: `${cycle(NICKNAMES, index)}${100 + index}`,
    refresh_token: `rt_${idOf('refresh', index)}`,
    provider: pick(random, PROVIDERS),
    created_at: new Date(Math.floor(now - DAYS_OPEN * DAY * (1 - (index + random()) / USERS))),
  }));
}

export const addressOf = ({ id }: User): string => `198.51.100.${1 + (id % 250)}`;
