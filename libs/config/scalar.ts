import { z } from 'zod';

type Shape = z.core.JSONSchema.JSONSchema;

const NUMBER = /^(?:[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|0x[\da-f]+|0o[0-7]+)$/i;

const isNumeric = ({ type }: Shape): boolean => type === 'integer' || type === 'number';

/** What "10", 300,000 or yes means where no text will do. */
export function scalarOf(text: string, shape: Shape): unknown {
  if (shape.type === 'boolean') return z.stringbool().safeParse(text).data ?? text;
  if (shape.type === 'integer' && /^[1-9]\d{0,2}([,_]\d{3})+$/.test(text)) return Number(text.replaceAll(/[,_]/g, ''));
  return isNumeric(shape) && NUMBER.test(text) ? Number(text) : text;
}

/** Much of the world writes 300.000 for 300,000, and a fraction needs no final zero. */
export function ambiguityOf(text: string, shape: Shape): string | undefined {
  if (!isNumeric(shape) || !/^[1-9]\d{0,2}\.\d{2}0$/.test(text)) return undefined;
  const thousands = Number(text.replace('.', ''));
  if (shape.type === 'number' && thousands > (shape.maximum ?? Infinity)) return undefined;
  return `${text} could mean ${Number(text)} or ${thousands}. Write one of those`;
}
