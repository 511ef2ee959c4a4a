import { z } from 'zod';
import { OpsError } from '#libs/base';
import { requireRecipe } from '../recipe.ts';
import type { Catalog, Instance, Reader, Session } from '../source.ts';
import type { Run } from '../run.ts';
import { malformed } from './arguments.ts';
import { cacheDescription } from './description.ts';
import { createClientFactory, type LoadLimits, type InstanceClient } from './client.ts';

const WithInstance = z.looseObject({ instance: z.string() });

/** Gives a recipe access to every instance of a source. A question names no instance, so the recipe reads them all. */
export interface AllInstances<Api> {
  /**
   * Calls `read` on every instance. If an instance fails, the answer is marked incomplete. If all fail, this throws.
   * Each result has an `instance` field only when there are several instances.
   */
  each<Value extends object>(read: (api: Api) => Promise<Value>): Promise<(Value & { instance?: string })[]>;
}

interface Definition<Api> {
  catalog: Catalog<AllInstances<Api>>;
  instances: Instance[];
  limits: LoadLimits;
  /**
   * Called once for each instance at start-up, to check its settings. It must open no connection. The function that it
   * returns is called for each request, and gives the functions that programs and recipes can call.
   */
  connect(instance: Instance): (client: InstanceClient) => Api;
  /** What the source adds to the timeline and to other sources' reports. */
  forOthers?(instances: AllInstances<Api>): Pick<Session, 'changes' | 'runbook'>;
  /** Lines that tell a model what one server has. Empty ones are dropped. */
  describe?(api: Api): Promise<string[]>;
  /** How long a prompt waits for `describe`. Tests shorten it. */
  describeWaitMs?: number;
}

interface Opened<Api> {
  instance: string;
  api: Api;
}

/**
 * Builds a reader from the functions of one server. It exposes them to programs as `<source>.<function>`, adds the
 * `instance` option to each, runs the catalog's recipes, and caches the description.
 */
export function defineReader<Api extends Session['functions']>(definition: Definition<Api>): Reader {
  const { catalog, instances, limits } = definition;
  const names = instances.map(({ name }) => name);
  const servers = instances.map((instance) => {
    const clientFor = createClientFactory(catalog, instance.name, limits);
    const openApi = definition.connect(instance);
    return (run: Run): Opened<Api> => ({ instance: instance.name, api: openApi(clientFor(run)) });
  });
  const [first] = servers;
  if (!first) throw new Error('A reader needs an instance');
  const description = cacheDescription(
    async (run) => ((await definition.describe?.(first(run).api)) ?? []).filter(Boolean).join('\n'),
    definition.describeWaitMs,
  );

  function open(run: Run): Session {
    const opened = servers.map((server) => server(run));

    /** The `instance` option, which every function takes, picks the server. */
    async function call(name: string, args: unknown[]): Promise<unknown> {
      const chosen = WithInstance.safeParse(args.at(-1)).data;
      const { instance = names[0], ...options } = chosen ?? {};
      const read = opened.find((one) => one.instance === instance)?.api[name];
      if (!read) {
        run.requireGrant(catalog.name);
        throw malformed(`${catalog.title} has these instances: ${names.join(', ')}.`);
      }
      const result = await read(...(chosen ? args.with(-1, options) : args));
      run.markPeople(result);
      if (!chosen && names.length > 1) {
        run.notice({
          en: `${catalog.title} has several instances (${names.join(', ')}). A query that named none read only ${instance}.`,
          ko: `${catalog.title} 인스턴스가 여러 개입니다(${names.join(', ')}). 지정하지 않은 쿼리는 ${instance}에서만 조회했습니다.`,
        });
      }
      return result;
    }

    return {
      ...definition.forOthers?.(allInstances(run, opened)),
      functions: Object.fromEntries(
        Object.keys(opened[0]?.api ?? {}).map((name) => [`${catalog.name}.${name}`, (...args) => call(name, args)]),
      ),
      async runRecipe(name, params) {
        return requireRecipe(catalog.recipes, name).answer(allInstances(run, opened), params, run);
      },
      async describe() {
        run.requireGrant(catalog.name);
        const others =
          names.length > 1 && `Other ${catalog.title} servers, by the option instance: ${names.slice(1).join(' ')}`;
        return [await description(run), others].filter(Boolean).join('\n');
      },
    };
  }

  return { open };
}

function allInstances<Api>(run: Run, opened: Opened<Api>[]): AllInstances<Api> {
  return {
    async each(read) {
      const outcomes = await Promise.allSettled(
        opened.map(async ({ instance, api }) => ({ ...(opened.length > 1 && { instance }), ...(await read(api)) })),
      );
      const values = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
      run.markPeople(values);
      for (const outcome of outcomes) {
        if (outcome.status === 'fulfilled') continue;
        if (values.length === 0 || !(outcome.reason instanceof OpsError)) throw outcome.reason;
        run.incomplete(outcome.reason.phrase);
      }
      return values;
    },
  };
}
