import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { OpsError } from '#libs/base';

export type Environment = Record<string, string | undefined>;

const MIN_SECRET_CHARS = 16;

const Port = z.coerce.number('Use a port number').int().min(0).max(65_535);
const Secret = z.string().min(MIN_SECRET_CHARS, `Use at least ${MIN_SECRET_CHARS} random characters`);
const address = (protocol: RegExp, example: string): z.ZodURL =>
  z.url({ protocol, hostname: /./, error: `Use an address such as ${example}` });

const count = (max: number): z.ZodCoercedNumber => {
  const message = `Use a whole number from 1 to ${max}`;
  return z.coerce.number(message).int(message).min(1, message).max(max, message);
};
const file = z.string().refine(existsSync, 'There is no such file');
const listed = (text = ''): string[] => text.split(',').flatMap((item) => item.trim() || []);

const Variables = z.object({
  OPSGATE_CONFIG: z.string().optional(),
  OPSGATE_DATA_DIR: z.string().default('.opsgate'),
  OPSGATE_HOST: z.string().default('127.0.0.1'),
  OPSGATE_PORT: Port.default(8470),
  OPSGATE_AUDIT_PORT: Port.default(8471),
  OPSGATE_METRICS_PORT: Port.optional(),
  OPSGATE_MODEL_CONCURRENCY: count(1_000).default(16),
  OPSGATE_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error', 'silent']))
    .default('info'),
  OPSGATE_ADMIN_KEY: z.string().optional(),
  OPSGATE_SECRET: Secret.optional(),
  OPSGATE_FORMER_SECRETS: z.string().optional(),
  NATS_URL: z
    .string()
    .transform(listed)
    .pipe(z.array(address(/^(nats|tls)$/, 'nats://127.0.0.1:4222')))
    .transform((addresses) => addresses.join())
    .optional(),
  NATS_REPLICAS: count(5).optional(),
  NATS_CREDS: file.optional(),
  NATS_TLS_CERT: file.optional(),
  NATS_TLS_KEY: file.optional(),
  REDIS_URL: address(/^rediss?$/, 'redis://127.0.0.1:6379').optional(),
  REDIS_TLS_CERT: file.optional(),
  REDIS_TLS_KEY: file.optional(),
});

/** The core environment variables, after validation. Slack, the model and each source read their own variables. */
export type Settings = z.infer<typeof Variables>;

export function readSettings(env: Environment): Settings {
  const parsed = Variables.safeParse(env);
  if (!parsed.success) {
    const lines = parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}.`);
    throw new OpsError(lines.join('\n'), { code: 'settings_invalid' });
  }
  return { ...parsed.data, OPSGATE_DATA_DIR: resolve(parsed.data.OPSGATE_DATA_DIR) };
}

/** The secrets that were in use before `OPSGATE_SECRET`. Data that they encrypted or signed is still accepted. */
export const formerSecrets = (env: Environment): string[] => listed(env.OPSGATE_FORMER_SECRETS);

export const CORE_VARIABLES: string[] = Object.keys(Variables.shape);
