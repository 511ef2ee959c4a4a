import type { Logger } from '#libs/base';
import { actionRefusal } from '#libs/changes';
import { enabledInstances, variableName, variableNames, type Config, type Environment } from '#libs/config';
import { openGate } from '#libs/gate';
import { allSources } from '#libs/sources';
import {
  fault,
  warning,
  type Catalog,
  type Finding,
  type Findings,
  type Instance,
  type Run,
  type Source,
} from '#libs/sources/kit';
import { faultsIn, type Part } from './part.ts';

/**
 * Returns a part for each enabled instance of each source, and a part for each source that is only partly configured.
 */
export function sourceParts(env: Environment, config: Config, log: Logger): Part[] {
  const parts = allSources.flatMap((source) => {
    try {
      return instanceParts(source, env, config, log);
    } catch (error) {
      return { name: source.catalog.title, probe: () => faultsIn(error) };
    }
  });
  if (parts.length > 0) return parts;
  return [
    {
      name: 'Sources',
      probe: () => [fault('No source is set, so there is nothing to ask about.', 'Run "opsgate init".')],
    },
  ];
}

function instanceParts({ catalog, check }: Source, env: Environment, config: Config, log: Logger): Part[] {
  if (!check) return [];
  const { name, title, variables, changes } = catalog;
  const instances = enabledInstances(catalog, config, env);
  const actions = changes?.actions.flatMap((action) => (actionRefusal(action, config) ? [] : action.name)) ?? [];
  const parts = instances.map((instance): Part => ({
    name: instance.name === 'default' ? title : `${title} (${instance.name})`,
    async *probe(signal): Findings {
      yield* checkSeparation(catalog, instance, env, config);
      yield* (await check()).check({ instance, config, actions, run: readingRun(name, signal), log });
      if (instance === instances[0]) yield* checkGrants(catalog, env, config);
    },
  }));

  const [first] = variables.read;
  const idle = [...variables.read, ...variables.write].filter(
    (each) => env[each] && each.startsWith(`${name.toUpperCase()}_`),
  );
  if (catalog.listed || env[first] || idle.length === 0) return parts;
  const finding = (instances.length > 0 ? warning : fault)(
    `Without ${first}, nothing uses ${idle.join(' or ')}.`,
    `Set ${first}.`,
  );
  return [{ name: title, probe: () => [finding] }, ...parts];
}

/** Opens the real gate, which checks every call to a source, for a request that may only read one source. */
function readingRun(source: string, signal: AbortSignal): Run {
  const asker = { id: 'key:doctor', person: 'doctor', sources: [source], memberships: [] };
  return openGate({
    request: { asOf: new Date().toISOString(), timezone: 'UTC', language: 'en', asker },
    concealer: { conceal: () => '[PII]', reveal: () => Promise.resolve(undefined) },
    signal,
    onProgress() {},
  }).run;
}

/**
 * A write token must differ from every read token, because the service that runs generated code holds the read tokens.
 */
function checkSeparation(catalog: Catalog, { name, variables }: Instance, env: Environment, config: Config): Finding[] {
  return catalog.variables.write.flatMap((written) => {
    const twin =
      variables[written] && variableNames(catalog, config, 'read').find((read) => env[read] === variables[written]);
    const remedy = `Give ${twin} a token of its own that can only read.`;
    return twin
      ? fault(`${variableName(written, name)} is the same as ${twin}, so opsgate will not start.`, remedy)
      : [];
  });
}

function checkGrants({ name, grantedByDefault }: Catalog, env: Environment, { grants }: Config): Finding[] {
  if (grantedByDefault || !env.SLACK_BOT_TOKEN || grants[name]?.length) return [];
  return [
    warning('Nobody may ask about it in Slack.', `Name channels or people under grants.${name} in opsgate.yaml.`),
  ];
}
