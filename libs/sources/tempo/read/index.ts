import { connectTelemetry, defineReader, listing, type Reader, type ReaderOptions } from '#libs/sources/kit';
import { openApi, type TempoApi } from './api.ts';
import { catalog, TempoPolicy } from '../catalog/index.ts';

export function createReader({ instances, policy }: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const limits = TempoPolicy.parse(policy ?? {});
  const connect = connectTelemetry(catalog.name, limits, openApi);
  return defineReader({ catalog, instances, limits, connect, describe });
}

/** What OpenTelemetry's own instrumentation sets. Models know these, so the application's own come first. */
const STANDARD = /^(?:http|url|net|network|server|client|db|rpc|messaging|thread|code|user_agent|otel)\./;

async function describe(tempo: TempoApi): Promise<string[]> {
  const recent = { hours: 1 };
  const [services, tags] = await Promise.all([tempo.values('resource.service.name', recent), tempo.tags(recent)]);
  const attributes = tags.values.flatMap((tag) => (tag.startsWith('span.') ? tag.slice('span.'.length) : []));
  attributes.sort((a, b) => Number(STANDARD.test(a)) - Number(STANDARD.test(b)));
  return [listing('Tempo services', services.values, 220), listing('Span attributes', attributes, 380)];
}
