import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { commandName, deriveKeyring, OpsError } from '#libs/base';
import { readPolicy, readSettings, type Environment } from '#libs/config';
import { readModelSettings } from '#libs/model';
import { catalogs } from '#libs/sources';
import { readTeam } from '#libs/team';
import { urlOf } from '../../data-directory/files.ts';
import { asOperator, keepSecrets } from '../../data-directory/secrets.ts';
import { FOLDER, openFolder, writeContainer } from './folder.ts';
import { portableVariables, requirePortable } from './portability.ts';
import { bundledUrls, serverContainers, type Passwords } from './servers.ts';
import { opsgateContainers } from './services.ts';

const PASSWORDS = join(FOLDER, 'passwords.json');
const Kept = z.object({ version: z.literal(1), postgres: z.string(), audit: z.string(), grafana: z.string() });

/** Everything is checked before a container's files change, and the same input writes the same files. */
export async function compose(env: Environment): Promise<void> {
  if (!existsSync('docker-compose.yml'))
    throw new OpsError('Run this in the checkout, beside docker-compose.yml.', { code: 'usage' });
  const settings = readSettings(env);
  const policy = readPolicy(settings.OPSGATE_CONFIG, catalogs);
  readModelSettings(env);
  readTeam(env);
  const given = portableVariables(env, policy);
  await requirePortable(given, settings, policy);

  const { adminKey } = keepSecrets(env);
  const { secret, former } = asOperator(env);
  requireSameSecret(secret, former);
  openFolder();
  const passwords = keepPasswords();
  const urls = bundledUrls(passwords);
  const variables = { OPSGATE_ADMIN_KEY: adminKey, ...urls, ...given, OPSGATE_FORMER_SECRETS: former.join() };
  const containers = { ...opsgateContainers(variables, secret, policy), ...serverContainers(secret, passwords) };
  const changed = Object.entries(containers).flatMap(([name, container]) =>
    writeContainer(name, container) ? name : [],
  );

  const outside = Object.keys(urls).filter((name) => name in given);
  const lines = [
    changed.length > 0 ? `Wrote ${FOLDER}/ for ${changed.join(', ')}.` : `${FOLDER}/ is up to date.`,
    ...outside.map((name) => `${name} is set, so the services use that server and not the one that Compose starts.`),
    ...(containers.operator.files['opsgate.yaml'] ? [] : ['There is no opsgate.yaml, so the default policy applies.']),
    'Next: docker compose up --detach --build',
    `Then: ${commandName()} console, for ${urlOf(settings.OPSGATE_HOST, settings.OPSGATE_PORT)}`,
  ];
  console.log(lines.join('\n'));
}

/** A lost `secrets.json`, or a shell without the variable, must not start the services on data that they cannot open. */
function requireSameSecret(secret: string, former: string[]): void {
  const file = join(FOLDER, 'audit.env');
  if (!existsSync(file)) return;
  const before = readFileSync(file, 'utf8');
  if (deriveKeyring(secret, former, 'chain').some((key) => before.includes(key.toString('hex')))) return;
  throw new OpsError(
    `The secret is not the one that ${FOLDER}/ was written with, so what the volumes hold would not open. Set OPSGATE_SECRET to that one, or name it in OPSGATE_FORMER_SECRETS. To start afresh, remove the volumes and ${FOLDER}/.`,
    { code: 'settings_invalid' },
  );
}

/** PostgreSQL and Grafana store theirs at the first start, so these must outlast a new `OPSGATE_SECRET`. */
function keepPasswords(): Passwords {
  if (!existsSync(PASSWORDS)) {
    const random = (): string => randomBytes(24).toString('hex');
    const fresh = { version: 1, postgres: random(), audit: random(), grafana: random() };
    writeFileSync(PASSWORDS, `${JSON.stringify(fresh, undefined, 2)}\n`, { mode: 0o600, flush: true });
  }
  try {
    return Kept.parse(JSON.parse(readFileSync(PASSWORDS, 'utf8')));
  } catch (cause) {
    throw new OpsError(`${PASSWORDS} cannot be read. Put it back from a copy: the volumes need its passwords.`, {
      code: 'settings_invalid',
      cause,
    });
  }
}
