import { jsonFields, logfmtFields, type Field } from '../engine/fields.ts';
import { parseQuantity, type Row } from '../engine/pipeline.ts';

export interface DetectedField {
  values: Set<string>;
  /** The parsers, `json` or `logfmt`, that found the field. Empty for metadata, which needs no parser. */
  parsers: Set<string>;
}

/** Finds the labels that a pipeline could filter these rows by, apart from the labels of their streams. */
export function detectFields(rows: Row[]): Map<string, DetectedField> {
  const detected = new Map<string, DetectedField>();
  function note(fields: Field[], parser?: string): void {
    for (const [label, value] of fields.filter(([, text]) => text !== '')) {
      const field = detected.get(label) ?? { values: new Set(), parsers: new Set() };
      field.values.add(value);
      if (parser) field.parsers.add(parser);
      detected.set(label, field);
    }
  }

  for (const { line, stream, metadata } of rows) {
    const json = jsonFields(line);
    const isNew = ([label]: Field): boolean => !Object.hasOwn(stream, label) && !Object.hasOwn(metadata, label);
    note(Object.entries(metadata));
    note((json ?? logfmtFields(line)).filter(isNew), json ? 'json' : 'logfmt');
  }
  return detected;
}

export function fieldType({ values }: DetectedField): string {
  const every = (test: (value: string) => boolean): boolean => values.values().every(test);
  if (every((value) => /^-?\d+$/.test(value))) return 'int';
  if (every((value) => !Number.isNaN(parseQuantity(value, 'number')))) return 'float';
  if (every((value) => value === 'true' || value === 'false')) return 'boolean';
  return every((value) => !Number.isNaN(parseQuantity(value, 'duration'))) ? 'duration' : 'string';
}
