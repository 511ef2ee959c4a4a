// The variables that opsgate reads, and a check for misspelled ones.
import { CORE_VARIABLES, nearestSpelling, variableNames, type Config } from '#libs/config';
import { MODEL_VARIABLES } from '#libs/model';
import { catalogs } from '#libs/sources';
import { fault, warning, type Finding } from '#libs/sources/kit';
import { ENV_FILE, parseEnvLines, readEnvFile } from './env-file.ts';

/** A name within this many edits of a real name is a typo. A name further off may be meant for another program. */
const MAX_EDITS = 2;

const OTHER_VARIABLES = [
  ...['BOT_TOKEN', 'APP_TOKEN', 'SIGNING_SECRET', 'API_URL'].map((name) => `SLACK_${name}`),
  ...MODEL_VARIABLES,
  ...['TEAM_DIR', 'URL', 'API_KEY', 'BANNER', 'GRAFANA_PORT', 'PROMETHEUS_PORT'].map((name) => `OPSGATE_${name}`),
  'AUDIT_DATABASE_URL',
];
/** The launcher sets these. */
const DERIVED = /^OPSGATE_(KEY_\w+|\w+_DIGEST)$/;

const namePrefix = (name: string): string => name.split('_', 1)[0]?.toUpperCase() ?? '';

export function knownVariables(config: Config): string[] {
  const ofSources = catalogs.flatMap((catalog) => [
    ...variableNames(catalog, config, 'read'),
    ...variableNames(catalog, config, 'write'),
  ]);
  return [...new Set([...CORE_VARIABLES, ...OTHER_VARIABLES, ...ofSources])];
}

/** Whether opsgate or Node reads a variable of this name. A source's variable counts with any instance's suffix. */
export function isOwnVariable(name: string): boolean {
  const ofSources = catalogs.flatMap(({ variables }) => [...variables.read, ...variables.write]);
  if (ofSources.some((known) => name === known || name.startsWith(`${known}_`))) return true;
  return (
    [...CORE_VARIABLES, ...OTHER_VARIABLES].includes(name) || /^((HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i.test(name)
  );
}

/** Reports the variables that look like opsgate's but that nothing reads. */
export function checkNames(config: Config): Finding[] {
  const known = knownVariables(config);
  const prefixes = new Set([...known, ...catalogs.map(({ variables }) => variables.read[0])].map(namePrefix));
  const places = new Map([
    ...Object.keys(process.env).map((name) => [name, 'The environment'] as const),
    ...parseEnvLines(readEnvFile()).flatMap(({ number, assignment }) =>
      assignment ? [[assignment.name, `${ENV_FILE}:${number}`] as const] : [],
    ),
  ]);

  return [...places].flatMap(([name, place]) => {
    const nearest = known.includes(name) || DERIVED.test(name) ? undefined : nearestSpelling(name, known);
    if (!nearest) return [];
    const text = `${place}: ${name} is not read.`;
    const isInFile = place.startsWith(ENV_FILE);
    const isOurs = prefixes.has(namePrefix(name));
    // The environment is full of other programs' names, some of them short. So a name must be a closer match if it
    // lacks one of opsgate's prefixes.
    const isTypo = nearest.edits <= (isOurs || (isInFile && name.length > 12) ? MAX_EDITS : Number(isInFile));
    if (isTypo) return fault(text, `Did you mean ${nearest.name}?`);
    const unlisted = unlistedInstance(name);
    if (unlisted) return (isInFile ? fault : warning)(text, unlisted);
    return isInFile && isOurs ? warning(text, `The nearest that opsgate reads is ${nearest.name}.`) : [];
  });
}

/** The remedy, when the name is a source's variable with the suffix of an instance that the policy lacks. */
function unlistedInstance(name: string): string | undefined {
  for (const { name: source, variables, listed } of catalogs) {
    const [first] = variables.read;
    if (listed && [first, ...variables.write].includes(name)) return `Add the name of its server, as in ${name}_APP.`;
    const base = [first, ...variables.write].find((each) => name.startsWith(`${each}_`));
    if (!base) continue;
    const instance = name.slice(base.length + 1).toLowerCase();
    return `List ${instance} under ${listed ? source : `instances.${source}`} in opsgate.yaml, or check its spelling there.`;
  }
  return undefined;
}
