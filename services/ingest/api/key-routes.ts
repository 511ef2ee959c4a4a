import type { FastifyInstance, FastifyRequest } from 'fastify';
import { isAdmin, newKeySchema, type ApiKey } from '#libs/access';
import { catalogs } from '#libs/sources';
import { requireCaller, HttpError, keySubject } from '../http/caller.ts';
import type { HttpContext } from '../http/server.ts';

const NewKey = newKeySchema(catalogs.map(({ name }) => name));

export function keyRoutes(
  scope: FastifyInstance,
  { keys, trail: openTrail }: Pick<HttpContext, 'keys' | 'trail'>,
): void {
  function record(admin: ApiKey, detail: Record<string, unknown>): Promise<void> {
    const trail = openTrail(keySubject(admin));
    trail.add('key', detail);
    return trail.flush();
  }

  scope.get('/keys', (request) => {
    requireAdmin(request);
    return keys.list();
  });

  scope.post('/keys', async (request, reply) => {
    const admin = requireAdmin(request);
    const created = await keys.create(NewKey.parse(request.body));
    const { name, owner, roles, sources, tools, untokenized } = created;
    await record(admin, { change: 'created', name, owner, roles, sources, tools, untokenized }).catch(
      async (error: unknown) => {
        // No key may exist without an audit event. Nobody has seen the new key's secret yet, so the key is revoked.
        await keys.revoke(name);
        throw error;
      },
    );
    return reply.code(201).send(created);
  });

  scope.delete<{ Params: { name: string } }>('/keys/:name', async (request) => {
    const admin = requireAdmin(request);
    const name = request.params.name.trim().toLowerCase();
    if (!(await keys.revoke(name))) throw new HttpError(404, `There is no key named ${name}.`);
    await record(admin, { change: 'revoked', name });
    return { revoked: name };
  });
}

function requireAdmin(request: FastifyRequest): ApiKey {
  const key = requireCaller(request);
  if (!isAdmin(key)) throw new HttpError(403, 'Only OPSGATE_ADMIN_KEY manages keys.');
  return key;
}
