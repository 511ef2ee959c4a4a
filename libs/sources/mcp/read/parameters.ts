import type { Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { clipBetweenValues } from '#libs/base';
import { malformed } from '#libs/sources/kit';

const MAX_PARAMETERS = 50;
const MAX_VALUES = 20;
const MAX_DESCRIPTION_CHARS = 300;
const MAX_SHAPE_CHARS = 1_000;

/** A name or value that is too short and plain to carry an instruction into a prompt. */
const WORD = /^[\w$.-]{1,40}$/;
const JsonType = z.enum(['string', 'number', 'integer', 'boolean', 'array', 'object']);

const Property = z
  .looseObject({
    type: JsonType.optional().catch(undefined),
    enum: z.array(z.string().regex(WORD)).max(MAX_VALUES).optional().catch(undefined),
    description: z.string().optional().catch(undefined),
  })
  .catch({});

export interface Parameter {
  name: string;
  required: boolean;
  type: string | undefined;
  values: string[] | undefined;
  description: string | undefined;
  /** The parameter's JSON Schema as text. Given for a list, an object or a parameter with no known type. */
  shape: string | undefined;
}

/**
 * Lists a tool's parameters. The server's schema is read but never compiled, because a regular expression in it could
 * stall the service.
 */
export function toolParameters({ inputSchema: { properties = {}, required = [] } }: Tool): Parameter[] {
  const plain = Object.entries(properties).filter(([name]) => WORD.test(name));
  return plain.slice(0, MAX_PARAMETERS).map(([name, schema]) => {
    const { type, enum: values, description } = Property.parse(schema);
    const isNested = type === undefined || type === 'array' || type === 'object';
    return {
      name,
      required: required.includes(name),
      type,
      values,
      description: description && clipBetweenValues(description, MAX_DESCRIPTION_CHARS),
      shape: isNested ? clipBetweenValues(JSON.stringify(schema), MAX_SHAPE_CHARS) : undefined,
    };
  });
}

/**
 * Writes a tool's parameters as a signature, such as `{joinCode:string,reason?:string}`, without the server's
 * descriptions.
 */
export function toolSignature(tool: Tool): string {
  const fields = toolParameters(tool).map(({ name, required, type = 'any', values }) => {
    const kind = values ? values.map((value) => `'${value}'`).join('|') : type;
    return `${name}${required ? '' : '?'}:${kind}`;
  });
  return `{${fields.join(',')}}`;
}

/**
 * Throws unless the arguments fit the tool's schema. Servers drop an argument that they do not know, and would then do
 * something other than what was asked and approved.
 */
export function requireFit(tool: Tool, args: Record<string, unknown>): void {
  const { properties, required = [], additionalProperties, patternProperties } = tool.inputSchema;
  const isOpen = !properties || Boolean(additionalProperties ?? patternProperties);
  const fits =
    required.every((name) => Object.hasOwn(args, name)) &&
    (isOpen || Object.keys(args).every((name) => Object.hasOwn(properties, name))) &&
    toolParameters(tool).every(
      (parameter) => !Object.hasOwn(args, parameter.name) || accepts(parameter, args[parameter.name]),
    );
  if (!fits) throw malformed(`Bad arguments: ${tool.name} takes ${toolSignature(tool)}.`);
}

function accepts({ type, values }: Parameter, value: unknown): boolean {
  if (values) return values.some((one) => one === value);
  if (type === 'integer') return Number.isInteger(value);
  return type === undefined || value === null || type === (Array.isArray(value) ? 'array' : typeof value);
}
