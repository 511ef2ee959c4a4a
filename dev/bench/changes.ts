import { z } from 'zod';
import { check, elapsedMs, percentile, rounded } from './measure.ts';
import { callDirectly, Result, withSystem } from './system.ts';

const STEPS = 50;
const WARM_UP = 4;
const ROUNDS = 8;

const Named = z.looseObject({ name: z.string() });

/** Times a change of 50 writes from plan to result, and the same API calls made directly. In ms. */
export function benchChanges(): Promise<Record<string, object>> {
  return withSystem(async (system) => {
    const { id: zoneId } = system.cloudflare.account.zone('example.com');
    const [ours, direct]: [number[], number[]] = [[], []];

    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      const code = `for (let n = 0; n < ${STEPS}; n++) await cloudflare.request({ method: 'POST', path: '/zones/${zoneId}/dns_records',
        body: { type: 'A', name: 'bench-${round}-' + n + '.example.com', content: '192.0.2.1' } });`;
      ours.push(
        await elapsedMs(async () => {
          const planned = Result.parse(await system.run(code));
          check(planned.approval?.steps.length === STEPS, 'the plan is not one card');
          check(Result.parse((await system.decide(planned)).body).status === 'applied', 'the plan was not applied');
        }),
      );
      // The direct calls use other names, since those records now exist.
      const calls = system.cloudflare.requests.splice(0).map((call) => {
        const record = Named.safeParse(call.body).data;
        return record ? { ...call, body: { ...record, name: `direct-${record.name}` } } : call;
      });
      direct.push(await elapsedMs(() => callDirectly(system, calls)));
      system.cloudflare.requests.length = 0;
    }

    const [oursMs, directMs] = [percentile(ours.slice(WARM_UP), 0.5), percentile(direct.slice(WARM_UP), 0.5)];
    return {
      [`${STEPS} writes`]: { ours: oursMs, direct: directMs, extraPerStep: rounded((oursMs - directMs) / STEPS) },
    };
  });
}
