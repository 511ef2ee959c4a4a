import { connectTelemetry, defineReader, type Reader, type ReaderOptions } from '#libs/sources/kit';
import { openApi } from './api.ts';
import { catalog, PrometheusPolicy } from '../catalog/index.ts';
import { describe } from './describe.ts';

export function createReader({ instances, policy }: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const limits = PrometheusPolicy.parse(policy ?? {});
  const connect = connectTelemetry(catalog.name, limits, openApi);
  return defineReader({ catalog, instances, limits, connect, describe });
}
