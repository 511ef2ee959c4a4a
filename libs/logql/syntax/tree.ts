// Runs Grafana's LogQL grammar, and gives its result as a plain tree with helpers to walk it.
import { parser } from '@grafana/lezer-logql';
import type { SyntaxNode } from '@lezer/common';
import { refuse } from './query.ts';

const MAX_QUERY_CHARS = 5_000;
/**
 * The greatest depth of a syntax tree. The grammar nests each stage and each operand of a list one level deeper, so
 * this also limits their number.
 */
const MAX_DEPTH = 300;

/** A syntax node with its text. Punctuation and comments are not nodes. */
export interface Node {
  name: string;
  text: string;
  children: Node[];
}

/**
 * A parser that stops at the first error. By default the parser skips text that it cannot read, and takes quadratic
 * time over a long run of such text.
 */
const strictParser = parser.configure({ strict: true });

/** Parses a query into a tree. Throws at the first place that the grammar cannot read. */
export function readTree(query: string): Node {
  if (query.length > MAX_QUERY_CHARS) refuse(`A query can have up to ${MAX_QUERY_CHARS} characters.`);

  function read(node: SyntaxNode, depth: number): Node {
    if (depth > MAX_DEPTH) refuse('The query is nested too deeply, or has too many parts.');
    const children: Node[] = [];
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.name !== 'LineComment') children.push(read(child, depth + 1));
    }
    return { name: node.name, text: query.slice(node.from, node.to), children };
  }
  return read(parse(query), 0);
}

function parse(query: string): SyntaxNode {
  try {
    return strictParser.parse(query).topNode;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return refuse(syntaxError(query, Number(/\d+$/.exec(error.message)?.[0])));
  }
}

function syntaxError(query: string, at: number): string {
  const lines = query.slice(0, at).split('\n');
  const rest = query.slice(at).trim().slice(0, 20);
  const place = `line ${lines.length}, col ${(lines.at(-1)?.length ?? 0) + 1}`;
  return `parse error at ${place}: ${rest ? `unexpected ${rest}` : 'the query ends too soon'}`;
}

export const find = (node: Node, name: string): Node | undefined => node.children.find((child) => child.name === name);

/** Returns a child by its name or index. Use it only for a child that the grammar guarantees. */
export function child(node: Node, which: string | number): Node {
  return (typeof which === 'number' ? node.children.at(which) : find(node, which)) ?? unsupported(node.text);
}

/** Finds the nodes called `name` below `node`, in order. It searches at any depth, because the grammar nests lists. */
export const all = (node: Node, name: string): Node[] =>
  node.children.flatMap((below) => (below.name === name ? [below] : all(below, name)));

export function unsupported(what: string): never {
  return refuse(`${what} is outside the LogQL that this server supports.`);
}

export function oneOf<T extends string>(supported: readonly T[], { text }: Node): T {
  return supported.find((name) => name === text.toLowerCase()) ?? unsupported(text);
}
