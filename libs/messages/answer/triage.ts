import { z } from 'zod';
import { Answer } from './answer.ts';
import { Link } from './evidence.ts';

/** The issues of an answer's table, for a surface that can walk a person through them one at a time. */
export const Triage = z.object({
  repository: z.string(),
  issues: z.array(z.object({ number: z.int(), answer: Answer, link: Link })),
});
export type Triage = z.infer<typeof Triage>;
