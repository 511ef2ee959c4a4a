// `opsgate probe`: reads samples from a real Cloudflare account, and prints their shapes but no values.
import { Duration } from 'luxon';
import { counted, OpsError } from '#libs/base';
import { enabledInstances, readPolicy, type Environment } from '#libs/config';
import { catalogs } from '#libs/sources';
import type { Instance } from '#libs/sources/kit';
import { catalog, survey, type Finding } from '../../libs/sources/cloudflare/operator.ts';

interface ProbeOptions {
  instances: Instance[];
  zone?: string | undefined;
  json: boolean;
}

interface Report {
  instance: string;
  findings: Finding[];
  /** Why the probe of this instance stopped early. */
  error?: string;
  code?: string;
}

export async function probeConfigured(
  env: Environment,
  { zone, json = false }: { zone?: string; json?: boolean },
): Promise<void> {
  const instances = enabledInstances(catalog, readPolicy(env.OPSGATE_CONFIG, catalogs), env);
  process.exitCode = await probe({ instances, zone, json });
}

/** Prints the shapes, sizes and dataset limits that each account really gives. Returns the exit code. */
export async function probe(
  { instances, zone, json }: ProbeOptions,
  print: (line: string) => void = console.log,
): Promise<number> {
  if (instances.length === 0) {
    throw new OpsError('Set CLOUDFLARE_READ_TOKEN to probe an account.', { code: 'cloudflare_unconfigured' });
  }
  const say = json ? undefined : print;
  const reports: Report[] = [];
  for (const instance of instances) {
    const report: Report = { instance: instance.name, findings: [] };
    reports.push(report);
    say?.(`Cloudflare instance ${instance.name}\n`);
    try {
      for await (const finding of survey(instance, zone)) {
        report.findings.push(finding);
        say?.(formatFinding(finding));
      }
    } catch (error) {
      if (!(error instanceof OpsError)) throw error;
      Object.assign(report, { error: error.message, code: error.code });
      say?.(`Stopped: ${error.message}\n`);
    }
  }
  if (json) print(JSON.stringify({ version: 1, reports }, null, 2));

  // A named zone belongs to one instance, so the other instances do not fail by not knowing it.
  const relevant = reports.filter(({ code }) => zone === undefined || code !== 'zone_unknown');
  return relevant.length > 0 && relevant.every(({ error }) => error === undefined) ? 0 : 1;
}

function formatFinding({ name, status, bytes, ms, error, needs, rows, total, shape, limits }: Finding): string {
  const size = rows === undefined ? [] : [counted(rows, 'row') + (total === undefined ? '' : ` of ${total}`)];
  const facts = [`HTTP ${status}`, counted(bytes, 'byte'), `${ms} ms`, ...size].join(', ');
  const detail = error ? `${error}${needs ? `: needs ${needs}` : ''}` : (shape ?? formatLimits(limits));
  return `${name}  (${facts})\n  ${detail}\n`;
}

function formatLimits(limits: Finding['limits']): string {
  if (!limits) return 'no limits reported';
  if (!limits.enabled) return 'not on this plan';
  const span = (seconds: number): string =>
    Duration.fromObject({ seconds }, { locale: 'en' }).shiftTo('days', 'hours').toHuman({ showZeros: false });
  const page = `${counted(limits.maxPageSize, 'row')}, ${counted(limits.maxNumberOfFields, 'field')}`;
  return `${span(limits.maxDuration)} wide, ${span(limits.notOlderThan)} back, ${page}`;
}
