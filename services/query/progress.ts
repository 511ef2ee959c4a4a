import type { Phrase } from '#libs/base';
import { emptyEvidence, textReply, type Request } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Logbook } from './logbook.ts';

/** Sends only the latest text, at a bounded rate, until the signal aborts. */
export function reportProgress(
  service: Service,
  request: Request,
  logbook: Logbook,
  signal: AbortSignal,
): (text: Phrase) => void {
  const { progressMs } = service.timings.query;
  let latest: Phrase;
  let timer: NodeJS.Timeout | undefined;

  function send(): void {
    timer = undefined;
    if (signal.aborted) return;
    // Numbered by the clock, so that a replica that takes over counts on from the one that died.
    const ticks = Math.floor((service.now() - Date.parse(request.asOf)) / progressMs);
    const stage = { phase: 'working', update: 1 + ticks } as const;
    // They decide who may read the progress.
    const evidence = { ...emptyEvidence(request.asOf), personalSources: logbook.read().evidence.personalSources };
    service
      .reply(request, { ...textReply('working', latest, request), stage, evidence })
      .catch((err: unknown) => service.log.warn({ err, requestId: request.id }, 'progress not sent'));
  }

  return (text) => {
    latest = text;
    timer ??= setTimeout(send, progressMs).unref();
  };
}
