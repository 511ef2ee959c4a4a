import { z } from 'zod';

const BASE64_ID = /^[\w+/-]{22}==$/;

/** Tempo's search drops an id's leading zeros, which logs keep. */
export const padId = (hex: string): string => hex.toLowerCase().padStart(32, '0');

/** An id as people and tools write it, as 32 hex digits. Nothing else can come out, so it is safe in a path. */
export const TraceId = z
  .string()
  .trim()
  .transform((id) => (BASE64_ID.test(id) ? Buffer.from(id, 'base64').toString('hex') : id.replaceAll('-', '')))
  .pipe(z.string().regex(/^[\da-f]{1,32}$/i, 'A trace id is up to 32 hex digits'))
  .transform(padId);
