import { textReply } from '#libs/messages';
import type { Service, Worker } from '#libs/runtime';

/** The part of a worker's concurrency that one person may use. The rest stays free for other people. */
const SHARE = 0.75;
const MAX_WAITING = 500;

const TOO_MANY = {
  en: `opsgate is busy with ${MAX_WAITING} of your requests that are still waiting, so this one was not started. Ask again when they are done.`,
  ko: `대기 중인 본인의 요청이 ${MAX_WAITING}건이어서 이 요청은 시작하지 않았습니다. 앞선 요청이 끝난 뒤에 다시 요청해 주세요.`,
};

type RequestWorker = Worker<'recipes' | 'programs'>;

/** Keeps one person from occupying a whole worker. Requests beyond a person's share wait without holding a slot. */
export function withFairShare(reply: Service['reply'], worker: RequestWorker): RequestWorker {
  const share = Math.max(1, Math.floor(worker.concurrency * SHARE));
  const people = new Map<string, { working: number; waiting: (() => void)[] }>();

  return {
    ...worker,
    async handle(classified, delivery) {
      const { request } = classified;
      const own = people.get(request.asker.person) ?? { working: 0, waiting: [] };
      people.set(request.asker.person, own);
      if (own.waiting.length >= MAX_WAITING) return reply(request, textReply('failed', TOO_MANY, request));
      if (own.working < share) own.working += 1;
      else await delivery.aside(new Promise<void>((resolve) => own.waiting.push(resolve)));

      try {
        delivery.signal.throwIfAborted();
        await worker.handle(classified, delivery);
      } finally {
        // The slot passes straight to the person's next request.
        const next = own.waiting.shift();
        if (next) next();
        else if (--own.working === 0) people.delete(request.asker.person);
      }
    },
  };
}
