// `opsgate doctor`: probes each configured part (a server, Slack, the model, a source) with reads only, and prints each
// fault with its fix. Each kind of part has a file in this folder.
import { createLogger } from '#libs/base';
import type { Environment } from '#libs/config';
import { loadEnvironment } from '../../environment/env-file.ts';
import { alertParts } from './alerts.ts';
import { auditPart } from './audit-database.ts';
import { checkConfiguration } from './configuration.ts';
import { mitigationParts } from './mitigations.ts';
import { modelParts } from './model.ts';
import { natsPart } from './nats.ts';
import { faultsIn, probePart, type ProbedPart } from './part.ts';
import { watchProxy } from './proxy.ts';
import { redisPart } from './redis.ts';
import { buildReport, formatReport } from './report.ts';
import { slackPart } from './slack.ts';
import { sourceParts } from './sources.ts';

export interface DoctorOptions {
  json?: boolean;
  /** How many seconds the probe of each part may take. */
  timeout: number;
}

export async function doctor({ json, timeout }: DoctorOptions): Promise<never> {
  let env: Environment = {};
  let parts: ProbedPart[];
  try {
    env = loadEnvironment();
    parts = await probeAll(env, timeout);
  } catch (error) {
    parts = [{ name: 'Configuration', findings: faultsIn(error) }];
  }
  const report = buildReport(parts, env);
  const text = json ? JSON.stringify(report, null, 2) : formatReport(report);
  await new Promise((resolve) => process.stdout.write(`${text}\n`, resolve));
  // The exit is forced, because a probe that ran out of time may still hold a connection.
  process.exit(report.ok ? 0 : 1);
}

async function probeAll(env: Environment, limitSeconds: number): Promise<ProbedPart[]> {
  const log = createLogger('doctor', 'silent');
  const { findings, settings, config } = await checkConfiguration(env);
  const proxyReport = await watchProxy(env);
  const parts = [
    ...(settings ? [natsPart(env, settings), redisPart(env, log), auditPart(env, settings)] : []),
    slackPart(env, config, log),
    ...modelParts(env, log),
    ...(config ? [...sourceParts(env, config, log), ...mitigationParts(env, config), ...alertParts(env, config)] : []),
  ];
  return [
    { name: 'Configuration', findings },
    ...(await Promise.all(parts.map((part) => probePart(part, limitSeconds)))),
    ...proxyReport(),
  ];
}
