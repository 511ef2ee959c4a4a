import type { Phrase } from '#libs/base';
import { emptyEvidence, isUnattended, textReply, type Request } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Recorder } from './recorder.ts';

export type ProgressDeps = Pick<Service, 'reply' | 'log' | 'now' | 'timings'>;

/** Returns a function that tells the asker what is going on. It sends only the latest text, at a bounded rate. */
export function reportProgress(
  { reply, log, now, timings }: ProgressDeps,
  request: Request,
  recorder: Recorder,
  signal: AbortSignal,
): (text: Phrase) => void {
  const { progressMs } = timings.query;
  let latest: Phrase;
  let timer: NodeJS.Timeout | undefined;

  function send(): void {
    timer = undefined;
    if (signal.aborted) return;
    // Updates are numbered by the clock, so that a replica that takes over sends higher numbers than the one before.
    const ticks = Math.floor((now() - Date.parse(request.asOf)) / progressMs);
    const stage = { phase: 'working', update: 1 + ticks } as const;
    // Ingest needs `personalSources` to decide who may see the progress.
    const evidence = { ...emptyEvidence(request.asOf), personalSources: recorder.read().evidence.personalSources };
    reply(request, { ...textReply('working', latest, request), stage, evidence }).catch((err: unknown) =>
      log.warn({ err, requestId: request.id }, 'progress not sent'),
    );
  }

  return (text) => {
    if (isUnattended(request)) return;
    latest = text;
    timer ??= setTimeout(send, progressMs).unref();
  };
}
