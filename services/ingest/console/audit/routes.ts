// The routes of the console's Audit and Usage views. They query the audit service in LogQL, for a key with the audit
// role.
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { createAuditClient, type AuditClient, type Service } from '#libs/runtime';
import { requireCaller, HttpError } from '../../http/caller.ts';
import { readerLocale } from '../locale.ts';
import { search, timeline } from './search.ts';
import { usage } from './usage.ts';

const MAX_EVENTS = 1_000;

const NO_PERIOD = {
  en: 'Choose a period that starts before it ends, within the years 1970 to 2200. In an address, "last" is a whole number and a unit, such as 90m, 2h or 3d.',
  ko: '1970년부터 2200년 사이에서, 시작이 끝보다 앞서도록 기간을 정해 주세요. 주소의 "last"에는 90m, 2h, 3d처럼 정수와 단위를 씁니다.',
};

/** The audit log keeps times as 64-bit nanoseconds since 1970, so only the years 1970 to 2200 are accepted. */
const Instant = z.iso.datetime().refine((instant) => instant >= '1970' && instant < '2201');
const Period = z.object({ from: Instant, to: Instant }).refine(({ from, to }) => Date.parse(from) < Date.parse(to));
const Search = z.object({ query: z.string().trim().min(1), limit: z.coerce.number().int().min(1).max(MAX_EVENTS) });

export function auditRoutes(
  scope: FastifyInstance,
  { env, policy, redis, key, now }: Pick<Service, 'env' | 'policy' | 'redis' | 'key' | 'now'>,
): void {
  function auditFor(request: FastifyRequest): AuditClient {
    requireCaller(request, 'audit');
    const url = env.OPSGATE_AUDIT_URL;
    if (!url) throw new OpsError('Set OPSGATE_AUDIT_URL for the ingest service.', { code: 'settings_invalid' });
    return createAuditClient({ url, key: key('audit').toString('hex') });
  }

  scope.get('/audit/events', async (request) =>
    search(auditFor(request), { ...Search.parse(request.query), ...requirePeriod(request) }, readerLocale(request)),
  );
  scope.get<{ Params: { id: string } }>('/audit/requests/:id', async (request) =>
    timeline(auditFor(request), request.params.id.trim(), readerLocale(request), now()),
  );
  scope.get('/usage', async (request) =>
    usage(auditFor(request), requirePeriod(request), { ...policy, redis }, readerLocale(request), now()),
  );
}

function requirePeriod(request: FastifyRequest): z.infer<typeof Period> {
  const period = Period.safeParse(request.query).data;
  if (!period) throw new HttpError(400, NO_PERIOD[readerLocale(request).language]);
  return period;
}
