import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { createAuditClient, type AuditClient, type Service } from '#libs/runtime';
import { callerOf, HttpError } from '../http/caller.ts';
import { localeOf } from './locale.ts';
import { search, timeline } from './search.ts';
import { usage } from './usage.ts';

const MAX_EVENTS = 1_000;

const NO_PERIOD = {
  en: 'Choose a period that starts before it ends, within the years 1970 to 2200. In an address, "last" is a whole number and a unit, such as 90m, 2h or 3d.',
  ko: '1970년부터 2200년 사이에서, 시작이 끝보다 앞서도록 기간을 정해 주세요. 주소의 "last"에는 90m, 2h, 3d처럼 정수와 단위를 씁니다.',
};

/** The audit log counts nanoseconds from 1970, in 64 bits. */
const Instant = z.iso.datetime().refine((instant) => instant >= '1970' && instant < '2201');
const Period = z.object({ from: Instant, to: Instant }).refine(({ from, to }) => Date.parse(from) < Date.parse(to));
const Search = z.object({ query: z.string().trim().min(1), limit: z.coerce.number().int().min(1).max(MAX_EVENTS) });

export function auditRoutes(scope: FastifyInstance, { env, policy, redis, key }: Service): void {
  function auditFor(request: FastifyRequest): AuditClient {
    callerOf(request, 'audit');
    const url = env.OPSGATE_AUDIT_URL;
    if (!url) throw new OpsError('Set OPSGATE_AUDIT_URL for the ingest service.', { code: 'settings_invalid' });
    return createAuditClient({ url, key: key('audit').toString('hex') });
  }

  scope.get('/audit/events', async (request) =>
    search(auditFor(request), { ...Search.parse(request.query), ...periodOf(request) }, localeOf(request)),
  );
  scope.get<{ Params: { id: string } }>('/audit/requests/:id', async (request) =>
    timeline(auditFor(request), request.params.id.trim(), localeOf(request)),
  );
  scope.get('/usage', async (request) =>
    usage(auditFor(request), periodOf(request), { ...policy, redis }, localeOf(request)),
  );
}

function periodOf(request: FastifyRequest): z.infer<typeof Period> {
  const period = Period.safeParse(request.query).data;
  if (!period) throw new HttpError(400, NO_PERIOD[localeOf(request).language]);
  return period;
}
