import {
  checkByListing,
  connectTelemetry,
  defineReader,
  listNames,
  type Reader,
  type ReaderOptions,
} from '#libs/sources/kit';
import type { TempoApi } from '../catalog/api.ts';
import { openApi } from './api.ts';
import { catalog, TempoPolicy } from '../catalog/index.ts';

export function createReader({ instances, policy }: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const limits = TempoPolicy.parse(policy ?? {});
  const connect = connectTelemetry(catalog.name, limits, openApi);
  return defineReader({ catalog, instances, limits, connect, describe });
}

/**
 * Matches the attributes that OpenTelemetry's instrumentation sets. Models already know these, so the application's own
 * attributes are listed first.
 */
const STANDARD = /^(?:http|url|net|network|server|client|db|rpc|messaging|thread|code|user_agent|otel)\./;

async function describe(tempo: TempoApi): Promise<string[]> {
  const recent = { hours: 1 };
  const [services, tags] = await Promise.all([tempo.values('resource.service.name', recent), tempo.tags(recent)]);
  const attributes = tags.values.flatMap((tag) => (tag.startsWith('span.') ? tag.slice('span.'.length) : []));
  attributes.sort((a, b) => Number(STANDARD.test(a)) - Number(STANDARD.test(b)));
  return [listNames('Tempo services', services.values, 220), listNames('Span attributes', attributes, 380)];
}

export const check = checkByListing(catalog, createReader, {
  call: 'tags',
  noun: 'attribute',
  whenEmpty: 'Check TEMPO_TENANT, and that traces have arrived lately.',
});
