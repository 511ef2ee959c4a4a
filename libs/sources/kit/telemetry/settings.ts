import { z } from 'zod';
import type { Catalog } from '../source.ts';
import { httpVariables } from '../reader/http-settings.ts';
import { loadLimits, type LoadLimits } from '../reader/client.ts';

export interface TelemetryPolicy extends LoadLimits {
  maxHours: number;
  grafanaUids: Record<string, string>;
}

export function telemetryPolicy(defaults: { maxHours: number }): z.ZodType<TelemetryPolicy> {
  return z.strictObject({
    ...loadLimits,
    maxHours: z.number().min(1).default(defaults.maxHours).describe('The widest window of one query.'),
    grafanaUids: z
      .record(z.string(), z.string().trim().min(1))
      .default({})
      .describe("Each instance's data source in Grafana, for links."),
  });
}

export function telemetryReferences(schema: z.ZodType<TelemetryPolicy>): NonNullable<Catalog['references']> {
  return (policy) =>
    Object.keys(schema.parse(policy).grafanaUids).map((instance) => ({ instance, path: ['grafanaUids', instance] }));
}

export function telemetryVariables(source: string): Catalog['variables'] {
  const { read, write } = httpVariables(source);
  return { read: [...read, 'GRAFANA_URL'], write };
}
