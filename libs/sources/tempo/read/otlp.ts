// Traces and their ids as Tempo sends them. This is OpenTelemetry's Protobuf written as JSON: 64-bit numbers are
// strings, and a field with its default value is left out.
import { z } from 'zod';
import type { Attribute } from '../catalog/api.ts';

const AnyValue: z.ZodType<Attribute> = z
  .object({
    stringValue: z.string().optional(),
    intValue: z.coerce.string().optional(),
    doubleValue: z.union([z.number(), z.string()]).optional(),
    boolValue: z.boolean().optional(),
    arrayValue: z.object({ values: z.array(z.lazy(() => AnyValue)).default([]) }).optional(),
  })
  .transform(({ stringValue, intValue, doubleValue, boolValue, arrayValue }) => {
    if (intValue !== undefined) return Number.isSafeInteger(Number(intValue)) ? Number(intValue) : intValue;
    return stringValue ?? doubleValue ?? boolValue ?? arrayValue?.values ?? null;
  });

export const Attributes = z
  .array(z.object({ key: z.string(), value: AnyValue.prefault({}) }))
  .default([])
  .transform((pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, value])));

export const Nanos = z
  .string()
  .regex(/^\d{1,20}$/)
  .default('0')
  .transform(BigInt);

/** Converts nanoseconds to milliseconds, with microsecond precision. */
export const nanosToMillis = (nanos: bigint): number => Number(nanos / 1_000n) / 1_000;

const Span = z.object({
  spanId: z.string(),
  parentSpanId: z.string().default(''),
  name: z.string().default(''),
  startTimeUnixNano: Nanos,
  endTimeUnixNano: Nanos,
  attributes: Attributes,
  events: z.array(z.object({ name: z.string().optional(), attributes: Attributes })).default([]),
  status: z.object({ code: z.union([z.string(), z.number()]).optional(), message: z.string().optional() }).default({}),
});
export type Span = z.infer<typeof Span> & { service: string };

const ResourceSpans = z
  .object({
    resource: z.object({ attributes: Attributes }).prefault({}),
    scopeSpans: z.array(z.object({ spans: z.array(Span).default([]) })).default([]),
  })
  .transform(({ resource, scopeSpans }): Span[] => {
    const service = String(resource.attributes['service.name'] ?? 'unknown');
    return scopeSpans.flatMap(({ spans }) => spans.map((span) => ({ ...span, service })));
  });

/** For a trace that it does not have, Tempo answers with HTTP 200 and an empty `trace`. */
export const TraceReply = z.object({
  trace: z.object({ resourceSpans: z.array(ResourceSpans).default([]) }),
  status: z.string().optional(),
  message: z.string().optional(),
});

const BASE64_ID = /^[\w+/-]{22}==$/;

/** Pads an id to 32 digits. Tempo's search drops an id's leading zeros, but logs keep them. */
export const padId = (hex: string): string => hex.toLowerCase().padStart(32, '0');

/** Normalizes a trace id (hex, with or without dashes, or Base64) to 32 hex digits, which are safe in a URL path. */
export const TraceId = z
  .string()
  .trim()
  .transform((id) => (BASE64_ID.test(id) ? Buffer.from(id, 'base64').toString('hex') : id.replaceAll('-', '')))
  .pipe(z.string().regex(/^[\da-f]{1,32}$/i, 'A trace id is up to 32 hex digits'))
  .transform(padId);
