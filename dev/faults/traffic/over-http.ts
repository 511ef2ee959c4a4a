import { setTimeout as sleep } from 'node:timers/promises';
import { cycle } from '../../../demo/synthetic/random.ts';
import type { Api, Result } from './api.ts';
import { hasEnded, PEOPLE, type Senders, type Transcript } from './transcript.ts';

const AGAIN_AFTER_MS = 500;

/** HTTP callers. Each retries its request until it is accepted, then polls it to the end and decides its cards. */
export async function createHttpSenders(api: Api, signal: AbortSignal): Promise<Senders> {
  const keys = await Promise.all(PEOPLE.map((person) => api.createKey(person.toLowerCase())));
  const senderKey = ({ scenario }: Transcript): string => cycle(keys, Number(scenario.name.slice(1)));

  const cardsShown = new Map<string, PromiseWithResolvers<void>>();

  /** Resolves once that scenario has its card, or has ended without one. */
  function cardShown(name: string): PromiseWithResolvers<void> {
    const known = cardsShown.get(name) ?? Promise.withResolvers<void>();
    cardsShown.set(name, known);
    return known;
  }

  function note(transcript: Transcript, result: Result | undefined): void {
    if (!result) return;
    Object.assign(transcript, { id: result.id, isAcknowledged: true });
    if (result.text !== transcript.results.at(-1)?.text) transcript.results.push(result);
  }

  async function refresh(transcript: Transcript): Promise<void> {
    if (transcript.id) note(transcript, await api.read(transcript.id, senderKey(transcript)));
  }

  async function decide(transcript: Transcript, { approval, plans }: Result): Promise<void> {
    if (!approval) return;
    const { clicks, rival } = transcript.scenario;
    if (rival) await cardShown(rival).promise;
    if (clicks.includes('approve')) transcript.approvals.push({ round: plans.length - 1, at: Date.now() });
    await Promise.all(clicks.map(async (click) => note(transcript, await api.decide(approval.id, click))));
  }

  return {
    refresh,
    async send(transcript) {
      for (; !signal.aborted; await sleep(AGAIN_AFTER_MS)) {
        if (transcript.id) await refresh(transcript);
        else
          note(
            transcript,
            await api.submit(transcript.scenario.input, senderKey(transcript), transcript.scenario.name),
          );
        const latest = transcript.results.at(-1);
        if (transcript.scenario.rival && latest && latest.status !== 'working')
          cardShown(transcript.scenario.name).resolve();
        if (latest && hasEnded(latest.status)) return;
        if (latest) await decide(transcript, latest);
      }
    },
  };
}
