import { GraphQLError, GraphQLScalarType, valueFromASTUntyped } from 'graphql';
import { z } from 'zod';

function scalar(name: string, input: z.ZodType, output = (value: unknown): unknown => value): GraphQLScalarType {
  function coerceInputValue(value: unknown): unknown {
    const parsed = input.safeParse(value);
    if (!parsed.success) throw new GraphQLError(`${JSON.stringify(value)} is not a valid ${name}`);
    return parsed.data;
  }
  return new GraphQLScalarType({
    name,
    coerceInputValue,
    coerceInputLiteral: (literal) => coerceInputValue(valueFromASTUntyped(literal)),
    coerceOutputValue: output,
  });
}

const unsigned = (bits: number): z.ZodType =>
  z
    .int()
    .nonnegative()
    .lt(2 ** bits);
const iso = (time: unknown): string => new Date(Number(time)).toISOString();

/** The schema's scalar types. Inside the demo, times and dates are held as milliseconds since the epoch. */
export const SCALARS = {
  string: scalar('string', z.string()),
  bool: scalar('bool', z.boolean()),
  uint8: scalar('uint8', unsigned(8)),
  uint16: scalar('uint16', unsigned(16)),
  uint32: scalar('uint32', unsigned(32)),
  uint64: scalar('uint64', unsigned(64)),
  int64: scalar('int64', z.int()),
  float32: scalar('float32', z.number()),
  float64: scalar('float64', z.number()),
  Time: scalar('Time', z.iso.datetime({ offset: true }).transform(Date.parse), (time) => `${iso(time).slice(0, 19)}Z`),
  Date: scalar('Date', z.iso.date().transform(Date.parse), (time) => iso(time).slice(0, 10)),
};

export type ScalarName = keyof typeof SCALARS;
