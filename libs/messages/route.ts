import { z } from 'zod';

/**
 * How an answer was made. `recipe` needs no model: it is a recipe, or a form that the rules or the caller filled in.
 * `form` is a form that a model filled in. `model` is a program that a model wrote, and `code` is the caller's own.
 */
export const Route = z.enum(['recipe', 'form', 'model', 'code']);
