import { expect } from 'vitest';
import { changes } from '../../../libs/sources/cloudflare/catalog/index.ts';
import { createWriter } from '../../../libs/sources/cloudflare/write/index.ts';
import { timings, UNLIMITED, useCloudflareReader } from './reader.ts';
import { testRun } from '../gate.ts';
import { silentLog } from '../servers.ts';

const ALL_ACTIONS = Object.fromEntries(changes.actions.map(({ name }) => [name, 'approval' as const]));

/** Steps, memos and proofs all travel as JSON. */
const stored = (value) => JSON.parse(JSON.stringify(value));

/** Call at the top of a test file. Each test gets a demo account, and takes steps as the approval service does. */
export function useCloudflareWriter() {
  const start = useCloudflareReader();

  return async (setup?: Parameters<typeof start>[0]) => {
    const { demo, redis, open, ...rest } = await start({ policy: UNLIMITED, ...setup });
    const variables = {
      CLOUDFLARE_READ_TOKEN: demo.readToken,
      CLOUDFLARE_WRITE_TOKEN: demo.writeToken,
      CLOUDFLARE_BASE_URL: demo.url,
    };
    const options = {
      instances: [{ name: 'default', variables }],
      policy: setup?.policy ?? UNLIMITED,
      redis,
      timings,
      log: silentLog,
    };
    const writer = createWriter(options);
    const operation = (step) => writer['proof' in step.args ? 'undo' : 'change'](stored(step), testRun().run);
    const inspect = async (step, earlier = []) => stored(await operation(step).inspect(stored(earlier)));
    const undoOf = (step, { preview, memo }, { proof }) => ({
      ...step,
      args: { args: step.args, preview, memo, proof },
    });

    /** `Z` stands for example.com, `Z(name)` for another zone and `A` for the account. */
    const pathOf = (path) =>
      path
        .replace(/^Z(?:\((.*?)\))?/, (_, name = 'example.com') => `/zones/${demo.account.zone(name).id}`)
        .replace(/^A/, `/accounts/${demo.accountId}`);

    function program(actions = ALL_ACTIONS) {
      const opened = open({ actions });
      const request = (method, path, body?, query?) =>
        opened.call('request', { method, path: pathOf(path), body, query });
      return { ...opened, request };
    }

    /** Shows every step, then applies each if it is still as shown. Gives the steps that undo them. */
    async function apply(...steps) {
      const cards = await Promise.all(steps.map((step, index) => inspect(step, steps.slice(0, index))));
      const [undo, responses] = [[], []];
      for (const [index, step] of steps.entries()) {
        const inspection = await inspect(step, steps.slice(0, index));
        expect(inspection.preview).toEqual(cards[index].preview);
        if (inspection.inPlace) continue;
        await operation(step).reserve();
        const sent = await operation(step).send(inspection);
        if (sent.kind !== 'applied') throw new Error(sent.reason.en);
        undo.unshift(undoOf(step, inspection, sent.receipt));
        responses.push(sent.receipt.response);
      }
      return { previews: cards.map(({ preview }) => preview), undo, responses };
    }

    return {
      ...rest,
      demo,
      open,
      options,
      program,
      operation,
      inspect,
      apply,
      undoOf,
      step: async (method, path, body, query?) => (await program().request(method, path, body, query)).step,
      writes: () => demo.requests.filter(({ method, path }) => method !== 'GET' && path !== '/graphql'),
      /** A write by someone else. */
      meddle: async (method, path, body?) => {
        const headers = { authorization: `Bearer ${demo.writeToken}` };
        const response = await fetch(demo.url + pathOf(path), { method, headers, body: JSON.stringify(body) });
        expect(response.ok, await response.text()).toBe(true);
      },
    };
  };
}
