import type { Reader, ReaderOptions } from '#libs/source';
import { connectHttp, createTelemetryReader } from '#libs/telemetry';
import { openApi } from './api.ts';
import { catalog, PrometheusPolicy } from './catalog.ts';
import { describe } from './describe.ts';
import { targetsDown } from './targets-down.ts';

export function createReader({ instances, policy }: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const limits = PrometheusPolicy.parse(policy ?? {});
  const connect = connectHttp(catalog.name, limits, openApi);
  return createTelemetryReader({ catalog, instances, limits, connect, describe, recipes: [targetsDown] });
}
