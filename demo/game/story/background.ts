// Generates the traffic that belongs to no room: logins, the lobby and the rankings. This traffic includes two of the
// planted faults, `slowSpan` and `errorBurst`.
import { between, pick, seededRandom, type Random } from '../../synthetic/random.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../synthetic/time.ts';
import { FAULTS, HARMLESS } from './faults.ts';
import { queryStep, type Activity, type Story } from './story.ts';
import { userAddress } from './tables.ts';

/** Logs, traces and metrics reach this far back. */
export const KEPT_MS = DAY;
/** How far past the story's generation time the background traffic extends. The servers hide events in the future. */
export const AHEAD_MS = 3 * HOUR;

const TICK_MS = 30 * SECOND;
const RETRIES_PER_TICK = 6;

/** Returns every activity of the game's services, past and future, in order of time. */
export function allActivities(story: Story): Activity[] {
  const since = story.generatedAt - KEPT_MS;
  const random = seededRandom('background');
  const all = [...story.activities, ...deploys(story)];
  for (let tick = since; tick < story.generatedAt + AHEAD_MS; tick += TICK_MS) {
    const moment = (): number => tick + between(random, 0, TICK_MS - 1);
    const tries = isInBurst(story, tick) ? RETRIES_PER_TICK : 1;
    all.push(lobby(moment(), random), rankings(story, moment(), random));
    all.push(...Array.from({ length: tries }, () => login(story, moment(), random)));
    if (random() < 0.05) all.push(throttled(moment()));
  }
  return all.filter(({ at }) => at >= since).sort((a, b) => a.at - b.at);
}

export function errorBurstWindow({ generatedAt }: Story): { since: number; until: number } {
  const since = generatedAt - FAULTS.errorBurst.minutesAgo * MINUTE;
  return { since, until: since + FAULTS.errorBurst.minutes * MINUTE };
}

function isInBurst(story: Story, at: number): boolean {
  const { since, until } = errorBurstWindow(story);
  return at >= since && at < until;
}

function deploys(story: Story): Activity[] {
  const { service, version } = FAULTS.errorBurst;
  const { since, until } = errorBurstWindow(story);
  return [
    { at: story.generatedAt - 5 * HOUR, service: 'game-api', message: 'deployed version 5.1.3' },
    { at: since, service, message: `deployed version ${version}` },
    { at: until, service, message: 'rolled back to version 2.7.4' },
  ];
}

function lobby(at: number, random: Random): Activity {
  const operation = { name: 'GET /lobby', status: 200, steps: [queryStep('SELECT rooms', between(random, 3, 45))] };
  const log = random() < 0.04 ? ({ level: 'warn', message: 'client version is deprecated' } as const) : undefined;
  return { at, service: 'game-api', message: 'lobby listed', operation, ...log };
}

function rankings({ generatedAt }: Story, at: number, random: Random): Activity {
  const { service, route, span, peer, minutesAgo } = FAULTS.slowSpan;
  const ms = at < generatedAt - minutesAgo * MINUTE ? between(random, 15, 60) : between(random, 2_700, 3_900);
  const steps = [
    queryStep('SELECT players', between(random, 20, 70)),
    { name: span, ms, attributes: { 'peer.service': peer } },
  ];
  return { at, service, message: 'rankings listed', operation: { name: route, status: 200, steps } };
}

function login(story: Story, at: number, random: Random): Activity {
  const { service, route: name, error } = FAULTS.errorBurst;
  const user = pick(random, story.tables.users.slice(0, 400));
  const attempt = { at, service, fields: { email: user.email, ip: userAddress(user) } };
  const lookup = queryStep('SELECT users', between(random, 3, 20));
  if (isInBurst(story, at)) {
    const steps = [lookup, { name: 'signToken', ms: 2, error: `cannot sign for ${user.email}: ${error}` }];
    return { ...attempt, level: 'error', message: `login failed: ${error}`, operation: { name, status: 500, steps } };
  }
  return random() < 0.03
    ? { ...attempt, level: 'warn', message: 'wrong password', operation: { name, status: 401, steps: [lookup] } }
    : {
        ...attempt,
        message: 'logged in',
        operation: { name, status: 200, steps: [lookup, { name: 'signToken', ms: 6 }] },
      };
}

function throttled(at: number): Activity {
  return {
    at,
    service: 'game-api',
    level: 'warn',
    message: 'client throttled',
    fields: { ip: HARMLESS.throttledAddress },
    operation: { name: 'GET /lobby', status: 429, steps: [] },
  };
}
