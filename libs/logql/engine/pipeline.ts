import { ERROR, ERROR_DETAILS, filterLabels, labelIn } from '../labels.ts';
import type { LogEntry, Labels } from '../store.ts';
import type { Condition, Stage, Unit } from '../syntax/query.ts';
import { parseNanos } from '../time.ts';
import { jsonFields, logfmtFields, type Field } from './fields.ts';

/** A log entry on its way through the pipeline stages, which add labels to it and remove labels from it. */
export interface Row extends LogEntry {
  parsed: Labels;
}

export const rowLabels = ({ stream, metadata, parsed }: Row): Labels => ({ ...stream, ...metadata, ...parsed });

export const rowLabel = (row: Row, name: string): string =>
  labelIn(row.parsed, name) || labelIn(row.metadata, name) || labelIn(row.stream, name);

/** Marks a row that a stage cannot read with the error labels. As in Loki, the row stays in the pipeline. */
export function markError(row: Row, error: string, details: string): void {
  if (!row.parsed[ERROR]) Object.assign(row.parsed, { [ERROR]: error, [ERROR_DETAILS]: details });
}

/** Parses a number, or a duration into seconds. Returns NaN when the text is not a valid value of `unit`. */
export function parseQuantity(text: string, unit: Unit): number {
  if (unit === 'duration') return parseNanos(text) / 1e9;
  return text.trim() === '' ? NaN : Number(text);
}

/** Runs the stages on a row. Returns false as soon as a stage filters the row out. */
export const passes = (row: Row, stages: Stage[]): boolean => stages.every((stage) => apply(stage, row));

function apply(stage: Stage, row: Row): boolean {
  switch (stage.kind) {
    case 'line':
      return stage.test(row.line);
    case 'filter':
      return holds(stage.condition, row);
    case 'json': {
      const fields = jsonFields(row.line, stage.paths);
      if (fields) addFields(row, fields);
      else markError(row, 'JSONParserErr', 'The line is not a JSON object');
      return true;
    }
    case 'logfmt':
      addFields(row, logfmtFields(row.line));
      return true;
    case 'drop':
    case 'keep': {
      const stays = (name: string, value: string): boolean => {
        const named = stage.labels.some(({ label, test }) => label === name && test(value));
        return stage.kind === 'drop' ? !named : named || name === ERROR || name === ERROR_DETAILS;
      };
      for (const part of ['stream', 'metadata', 'parsed'] as const) row[part] = filterLabels(row[part], stays);
      return true;
    }
  }
}

/**
 * Adds parsed fields to a row. A field whose name is taken gets the suffix `_extracted`, so that nothing in a line can
 * pose as one of the entry's own labels.
 */
function addFields(row: Row, fields: Field[]): void {
  for (const [name, value] of fields) {
    const taken = Object.hasOwn(row.stream, name) || Object.hasOwn(row.metadata, name);
    if (value !== '') row.parsed[taken ? `${name}_extracted` : name] = value;
  }
}

function holds(condition: Condition, row: Row): boolean {
  switch (condition.kind) {
    case 'and':
      return condition.parts.every((part) => holds(part, row));
    case 'or':
      return condition.parts.some((part) => holds(part, row));
    case 'match':
      return condition.test(rowLabel(row, condition.label));
    case 'compare': {
      const text = rowLabel(row, condition.label);
      if (text === '') return false;
      const value = parseQuantity(text, condition.unit);
      if (!Number.isNaN(value)) return condition.test(value);
      markError(row, 'LabelFilterErr', `${condition.label} is not a ${condition.unit}`);
      return true;
    }
  }
}
