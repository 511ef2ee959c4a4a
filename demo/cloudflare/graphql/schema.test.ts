import { isEnumType, isIntrospectionType, isScalarType, validateSchema } from 'graphql';
import { describe, expect, test } from 'vitest';
import { realSchema } from '#test/cloudflare/real-schema';
import { createSchema } from './schema.ts';

const referenceData = process.env.OPSGATE_REFERENCE_DATA;

/** One line for each type, field, argument and enum value. */
function shapesOf(schema) {
  return Object.values(schema.getTypeMap())
    .filter((type) => !isIntrospectionType(type))
    .flatMap((type) => {
      if (isScalarType(type)) return [`scalar ${type.name}`];
      if (isEnumType(type)) return type.getValues().map(({ name }) => `${type.name}.${name}`);
      return Object.values(type.getFields()).flatMap((field) => [
        `${type.name}.${field.name}: ${field.type}`,
        ...(field.args ?? []).map((argument) => `${type.name}.${field.name}(${argument.name}: ${argument.type})`),
      ]);
    });
}

test('the schema is valid', () => {
  expect(validateSchema(createSchema())).toEqual([]);
});

describe.skipIf(!referenceData)("against Cloudflare's schema", () => {
  test('every type, field, argument and enum value exists there with the same shape', () => {
    const real = new Set(shapesOf(realSchema()));
    const ours = shapesOf(createSchema());
    expect(ours.length).toBeGreaterThan(1000);
    expect(ours.filter((shape) => !real.has(shape))).toEqual([]);
  });
});
