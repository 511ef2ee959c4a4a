import { isMap, isNode, isScalar, LineCounter, parseDocument, visit, type Document, type ErrorCode } from 'yaml';
import type { z } from 'zod';
import { fileFault, messageOf, readText } from '#libs/base';
import { fitToSchema, type Path } from './fit-to-schema.ts';

const MAX_FAULTS = 20;

const SYNTAX_FAULTS: Partial<Record<ErrorCode, string>> = {
  MULTILINE_IMPLICIT_KEY: 'This line is not "key: value". Look for a missing colon or space, or for a pasted ``` line',
  MULTIPLE_DOCS: 'A file holds one document, and a second one starts here. Remove this --- line, or split the file',
  TAG_RESOLVE_FAILED: 'Put a value that starts with ! in quotes',
};

interface YamlFile<Value> {
  value: Value;
  /** The line on which a key is written. */
  lineOf: (path: Path) => number;
}

interface Fault {
  path: Path;
  message: string;
}

/** Reads a YAML file and checks it against a schema. Every fault is reported with its file, line and key. */
export function readYaml<Value>(file: string, schema: z.ZodType<Value>): YamlFile<Value> {
  const lineCounter = new LineCounter();
  // `syntaxFaults` looks for repeated keys, because the library's own search for them takes quadratic time.
  const document = parseDocument(readText(file), { lineCounter, prettyErrors: false, uniqueKeys: false, merge: true });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const lineOf = (path: Path): number => lineAt(findOffset(document, path));

  function refuse<Each>(faults: Each[], line: (fault: Each) => [number, string]): never {
    const shown = faults.slice(0, MAX_FAULTS).map(line);
    const lines = shown.sort(([a], [b]) => a - b).map(([number, why]) => `${file}:${number}: ${why}`);
    throw fileFault(...lines, ...(faults.length > MAX_FAULTS ? [`${file}: ${faults.length - MAX_FAULTS} more`] : []));
  }

  const broken = syntaxFaults(document);
  if (broken.length > 0) refuse(broken, ([offset, message]) => [lineAt(offset), message]);

  keepSpelling(document);
  const { value, misfits } = fitToSchema(toPlainValue(file, document), schema);
  const parsed = schema.safeParse(value, { error: missing });
  if (parsed.success && misfits.length === 0) return { value: parsed.data, lineOf };

  // A key that is missing because it is misspelt is one fault, not two.
  const meant = new Set(misfits.map((misfit) => misfit.meant?.join('.')));
  const invalid = (parsed.error?.issues ?? []).flatMap(issueToFaults).filter(({ path }) => !meant.has(path.join('.')));
  return refuse([...misfits, ...invalid], ({ path, message }) => [
    lineOf(path),
    `${path.join('.') || 'the file'}: ${message}`,
  ]);
}

function syntaxFaults(document: Document): [offset: number, message: string][] {
  // Only the first syntax error is reported, because the later ones mostly follow from it.
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (error) return [[error.pos[0], SYNTAX_FAULTS[error.code] ?? error.message]];

  const faults: [number, string][] = [];
  const anchors = new Set<string | undefined>();
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, { source, range }) {
      if (!anchors.has(source)) faults.push([range?.[0] ?? 0, 'Put a value that starts with * in quotes']);
    },
    Map(_, { anchor, items }) {
      anchors.add(anchor);
      const seen = new Set<string>();
      for (const key of items.map((item) => item.key).filter(isScalar)) {
        const name = String(key.source);
        if (seen.has(name)) faults.push([key.range?.[0] ?? 0, `${name}: This key is written twice. Keep one`]);
        seen.add(name);
      }
    },
  });
  return faults;
}

/**
 * Turns a scalar back into the text that was written, where YAML would alter it. YAML reads 1.10 as 1.1, 007 as 7 and
 * NULL in a list as nothing. The schema then decides what the text means.
 */
function keepSpelling(document: Document): void {
  visit(document, {
    Scalar(place, scalar) {
      const { value, source } = scalar;
      if (!source || typeof value === 'symbol') return;
      const isAltered = value === null ? place !== 'value' && place !== null : JSON.stringify(value) !== source;
      if (isAltered) scalar.value = source;
    },
  });
}

function toPlainValue(file: string, document: Document): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw fileFault(`${file}: Its aliases cannot be expanded (${messageOf(error)}).`);
  }
}

function missing({ code, input }: z.core.$ZodRawIssue): string | undefined {
  if (code !== 'invalid_type') return undefined;
  if (input === null) return 'This has no value. Put one that starts with # in quotes';
  return input === undefined ? 'This key is required' : undefined;
}

function issueToFaults(issue: z.core.$ZodIssue): Fault[] {
  if (issue.code === 'invalid_key') return [{ path: issue.path, message: issue.issues[0]?.message ?? issue.message }];
  if (issue.code !== 'invalid_union') return [issue];
  // Where either text or a map is allowed, report only the faults of the form that was written.
  const form = issue.errors.find((issues) => issues.every(({ code, path }) => code !== 'invalid_type' || path.length));
  return form?.flatMap(issueToFaults).map((fault) => ({ ...fault, path: [...issue.path, ...fault.path] })) ?? [issue];
}

/** The offset at which a key or list item is written. If it is absent, this is the offset of its nearest parent. */
function findOffset(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? findOffset(document, path.slice(0, -1));
}
