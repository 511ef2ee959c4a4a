// `opsgate compose`: writes the variables and files that docker-compose.yml gives each container, so that a container
// sees only its own credentials.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { commandName, deriveKeyring, OpsError } from '#libs/base';
import { readPolicy, readSettings, type Environment } from '#libs/config';
import { readModelSettings } from '#libs/model';
import { catalogs } from '#libs/sources';
import { readTeam } from '#libs/team';
import { localUrl } from '../../data-directory/files.ts';
import { asOperator, ensureSecrets } from '../../data-directory/secrets.ts';
import { usage } from '../../usage.ts';
import { COMPOSE_FOLDER, openFolder, writeContainer } from './folder.ts';
import { portableVariables, requirePortable } from './portability.ts';
import { bundledUrls, serverContainers, type Passwords } from './servers.ts';
import { opsgateContainers } from './services.ts';

const PASSWORDS = join(COMPOSE_FOLDER, 'passwords.json');
const PasswordsFile = z.object({ version: z.literal(1), postgres: z.string(), audit: z.string(), grafana: z.string() });

/** Checks everything before it changes any container's files. The same input always writes the same files. */
export async function compose(env: Environment): Promise<void> {
  if (!existsSync('docker-compose.yml')) throw usage('Run this in the checkout, beside docker-compose.yml.');
  const settings = readSettings(env);
  const policy = readPolicy(settings.OPSGATE_CONFIG, catalogs);
  readModelSettings(env);
  readTeam(env);
  const given = portableVariables(env, policy);
  await requirePortable(given, settings, policy);

  const { adminKey } = ensureSecrets(env);
  const { secret, former } = asOperator(env);
  requireSameSecret(secret, former);
  openFolder();
  const passwords = ensurePasswords();
  const urls = bundledUrls(passwords);
  const variables = { OPSGATE_ADMIN_KEY: adminKey, ...urls, ...given, OPSGATE_FORMER_SECRETS: former.join() };
  const containers = { ...opsgateContainers(variables, secret, policy), ...serverContainers(secret, passwords) };
  const changed = Object.entries(containers).flatMap(([name, container]) =>
    writeContainer(name, container) ? name : [],
  );

  const outside = Object.keys(urls).filter((name) => name in given);
  const lines = [
    changed.length > 0 ? `Wrote ${COMPOSE_FOLDER}/ for ${changed.join(', ')}.` : `${COMPOSE_FOLDER}/ is up to date.`,
    ...outside.map((name) => `${name} is set, so the services use that server and not the one that Compose starts.`),
    ...(containers.operator.files['opsgate.yaml'] ? [] : ['There is no opsgate.yaml, so the default policy applies.']),
    'Next: docker compose up --detach --build',
    `Then: ${commandName()} console, for ${localUrl(settings.OPSGATE_HOST, settings.OPSGATE_PORT)}`,
  ];
  console.log(lines.join('\n'));
}

/**
 * Throws if the secret has changed since the last run, as when `secrets.json` is lost or a shell lacks
 * `OPSGATE_SECRET`. The services would otherwise start on data that they cannot decrypt.
 */
function requireSameSecret(secret: string, former: string[]): void {
  const file = join(COMPOSE_FOLDER, 'audit.env');
  if (!existsSync(file)) return;
  const before = readFileSync(file, 'utf8');
  if (deriveKeyring(secret, former, 'chain').some((key) => before.includes(key.toString('hex')))) return;
  throw new OpsError(
    `The secret is not the one that ${COMPOSE_FOLDER}/ was written with, so what the volumes hold would not open. Set OPSGATE_SECRET to that one, or name it in OPSGATE_FORMER_SECRETS. To start afresh, remove the volumes and ${COMPOSE_FOLDER}/.`,
    { code: 'settings_invalid' },
  );
}

/**
 * Reads the passwords, or generates them the first time. They are not derived from `OPSGATE_SECRET`, which can change,
 * because PostgreSQL and Grafana store their passwords at the first start.
 */
function ensurePasswords(): Passwords {
  if (!existsSync(PASSWORDS)) {
    const random = (): string => randomBytes(24).toString('hex');
    const fresh = { version: 1, postgres: random(), audit: random(), grafana: random() };
    writeFileSync(PASSWORDS, `${JSON.stringify(fresh, undefined, 2)}\n`, { mode: 0o600, flush: true });
  }
  try {
    return PasswordsFile.parse(JSON.parse(readFileSync(PASSWORDS, 'utf8')));
  } catch (cause) {
    throw new OpsError(`${PASSWORDS} cannot be read. Put it back from a copy: the volumes need its passwords.`, {
      code: 'settings_invalid',
      cause,
    });
  }
}
