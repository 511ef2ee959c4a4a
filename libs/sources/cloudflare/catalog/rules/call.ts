import { z } from 'zod';

const MAX_SUMMARY_LENGTH = 300;

/** The argument of `cloudflare.request`. */
export const Call = z.object({
  method: z.string().trim().toUpperCase().default('GET'),
  path: z.string(),
  query: z.unknown().optional(),
  body: z.unknown().optional(),
});

export function summarize(text: string): string {
  return text.slice(0, MAX_SUMMARY_LENGTH).replaceAll(/\p{Cc}/gu, ' ');
}
