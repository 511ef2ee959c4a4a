import { cycle, seededId, pick, seededRandom, weighted } from '../../synthetic/random.ts';
import { DAY } from '../../synthetic/time.ts';

export interface User {
  id: number;
  email: string;
  nickname: string;
  refresh_token: string;
  provider: string;
  created_at: Date;
}

export interface Room {
  id: number;
  join_code: string;
  state: 'READY' | 'PLAYING' | 'ROULETTE' | 'DONE';
  host_id: number;
  created_at: Date;
  updated_at: Date;
}

export interface Player {
  id: number;
  room_id: number;
  user_id: number;
  score: number | null;
  joined_at: Date;
}

interface Game {
  id: number;
  room_id: number;
  kind: string;
  started_at: Date;
  finished_at: Date;
}

export interface OutboxEvent {
  id: number;
  room_id: number;
  event_type: 'ROOM_CREATED' | 'GAME_FINISHED' | 'ROOM_CLOSED';
  status: 'PUBLISHED' | 'DEAD_LETTER';
  attempts: number;
  last_error: string | null;
  created_at: Date;
  published_at: Date | null;
}

export interface Tables {
  users: User[];
  rooms: Room[];
  players: Player[];
  games: Game[];
  outbox_events: OutboxEvent[];
}

const USERS = 437;
const DAYS_OPEN = 90;
const NICKNAMES = ['BraveOtter', '졸린수달', 'QuietHeron', '빠른거북', 'LuckyBadger', '배고픈여우', 'TinyWalrus'];
const PROVIDERS = weighted([5, 'kakao'], [3, 'google'], [2, 'apple']);

export function createUsers(now: number): User[] {
  const random = seededRandom('users');
  return Array.from({ length: USERS }, (_, index) => ({
    id: index + 1,
    email: `player.${seededId('email', index).slice(0, 6)}@example.${cycle(['com', 'org', 'net'], index)}`,
    nickname: `${cycle(NICKNAMES, index)}${100 + index}`,
    refresh_token: `rt_${seededId('refresh', index)}`,
    provider: pick(random, PROVIDERS),
    created_at: new Date(Math.floor(now - DAYS_OPEN * DAY * (1 - (index + random()) / USERS))),
  }));
}

export const userAddress = ({ id }: User): string => `198.51.100.${1 + (id % 250)}`;
