// Reads the reader's language and time zone. The server uses them for the text and the times in every view.
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { isTimezone, Language, type Locale } from '#libs/base';

const Headers = z.object({
  'accept-language': Language.catch('en'),
  'x-timezone': z.string().refine(isTimezone).catch('UTC'),
});

/** The page sends its language and the browser's time zone with every request. */
export function readerLocale({ headers }: FastifyRequest): Locale {
  const { 'accept-language': language, 'x-timezone': timezone } = Headers.parse(headers);
  return { language, timezone };
}
