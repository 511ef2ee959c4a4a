// A trial is one timed change in a zone of its own, so that every write to that zone belongs to it.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DemoCloudflare } from '#demo';
import type { Api, Result } from '../traffic/api.ts';
import { hasEnded } from '../traffic/transcript.ts';

/** The shortest time limit that there is. */
export const FOR_MS = 60_000;
export const LEVELS = { original: 'low', edited: 'high' };
const ADDRESS = '198.51.100.201';
const RETRY_MS = 500;
/** A request that is failed by a fault is asked again, up to this many times in all. */
const MAX_ASKS = 3;

export const KINDS = ['block', 'under attack', 'two blocks of one address', "someone else's edit"] as const;
export type Kind = (typeof KINDS)[number];

/** All that happened to one timed change. It is plain data. */
export interface Trial {
  kind: Kind;
  /** What it was put through, such as a freeze. */
  episode: string;
  zone: string;
  requests: { id: string; clickedAt: number; status: string; notices: string[] }[];
  /** Every write that Cloudflare carried out, and whether the change was in force before it and after. */
  writes: { at: number; before: boolean; after: boolean }[];
  isEdited: boolean;
  isInForce: boolean;
  level: unknown;
}

export interface Trials extends Disposable {
  all: Trial[];
  /** Resolves when the change is applied, or has failed for good. */
  start(kind: Kind, episode: string): Promise<Trial>;
  /** Brings every trial up to date. Notices add up, since a restore forgets those that came after its backup. */
  refresh(): Promise<void>;
}

type Zone = DemoCloudflare['account']['zones'][number];

const levelOf = ({ settings }: Zone): unknown => settings.security_level?.value;
const isInForce = (zone: Zone): boolean =>
  levelOf(zone) === 'under_attack' || JSON.stringify(zone.rulesets).includes(ADDRESS);

function setLevel({ settings }: Zone, value: string): void {
  Object.assign(settings.security_level ?? {}, { value, modified_on: new Date().toISOString() });
}

/** Call it after the API's faults are in place, so that it sees only the writes that get past them. */
export async function createTrials(api: Api, cloudflare: DemoCloudflare): Promise<Trials> {
  const key = await api.createKey('mitigator');
  const hasRoom = ({ rulesets }: Zone): boolean => rulesets.every(({ rules }) => rules.length < 4);
  const free = cloudflare.account.zones.filter((zone) => zone.status === 'active' && hasRoom(zone));
  const running = new Map<Trial, Zone>();
  const over = new AbortController();

  cloudflare.intercept(async ({ token, path }, proceed) => {
    const [trial, zone] = (token === 'write' && running.entries().find(([, { id }]) => path.includes(id))) || [];
    if (!trial || !zone) return;
    const before = isInForce(zone);
    await proceed();
    trial.writes.push({ at: Date.now(), before, after: isInForce(zone) });
  });

  /** Calls until `isEnough`, as a person would while replicas are down. */
  async function keepCalling(
    call: () => Promise<Result | undefined>,
    isEnough: (result: Result) => boolean,
  ): Promise<Result> {
    for (; ; await sleep(RETRY_MS, undefined, { signal: over.signal })) {
      const result = await call();
      if (result && isEnough(result)) return result;
    }
  }

  async function askForCard(text: string): Promise<Result> {
    const once = randomUUID();
    const { id } = await keepCalling(
      () => api.submit({ text }, key, once),
      () => true,
    );
    return keepCalling(
      () => api.read(id, key),
      ({ status }) => status !== 'working',
    );
  }

  async function approve(trial: Trial, { id, approval }: Result): Promise<string> {
    if (!approval) return 'failed';
    const request = { id, clickedAt: Date.now(), status: 'working', notices: [] };
    trial.requests.push(request);
    const click = (): Promise<Result | undefined> => api.decide(approval.id, 'approve').then(() => api.read(id, key));
    return (request.status = (await keepCalling(click, ({ status }) => hasEnded(status))).status);
  }

  async function start(kind: Kind, episode: string): Promise<Trial> {
    const zone = free.pop();
    if (!zone) throw new Error('There are more timed changes than zones for them');
    setLevel(zone, LEVELS.original);
    const trial: Trial = {
      kind,
      episode,
      zone: zone.name,
      requests: [],
      writes: [],
      isEdited: false,
      isInForce: false,
      level: null,
    };
    running.set(trial, zone);

    const isBlock = kind === 'block' || kind === 'two blocks of one address';
    const text = `${isBlock ? `block ${ADDRESS}` : 'turn on under attack mode'} on ${zone.name} for 1 minute`;
    for (let asks = 0; asks < MAX_ASKS && trial.writes.length === 0; asks++) {
      const cards = await Promise.all(
        Array.from({ length: kind === 'two blocks of one address' ? 2 : 1 }, () => askForCard(text)),
      );
      // The second card is open while the first is applied, and is approved a little later, so it must move the end.
      await Promise.all(cards.map((card, index) => sleep(index * 3_000).then(() => approve(trial, card))));
    }
    trial.isEdited = kind === "someone else's edit" && isInForce(zone);
    if (trial.isEdited) setLevel(zone, LEVELS.edited);
    return trial;
  }

  async function refresh(): Promise<void> {
    for (const [trial, zone] of running) {
      for (const request of trial.requests) {
        const notices = (await api.read(request.id, key))?.notices.map(({ kind }) => kind) ?? [];
        request.notices = [...new Set([...request.notices, ...notices])];
      }
      Object.assign(trial, { isInForce: isInForce(zone), level: levelOf(zone) });
    }
  }

  return {
    get all() {
      return [...running.keys()];
    },
    start,
    refresh,
    [Symbol.dispose]: () => over.abort(),
  };
}
