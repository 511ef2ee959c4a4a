import { RE2JS } from 're2js';
import { refuse, type Condition, type LogQuery, type Matcher, type Stage } from './query.ts';
import { compileRegex, readDuration, readNumber, readString } from './literals.ts';
import { all, child, find, oneOf, unsupported, type Node } from './tree.ts';

const COMPARISONS = {
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '=': (a, b) => a === b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
} satisfies Record<string, (a: number, b: number) => boolean>;

const PATH_STEP = /\.?([\w-]+)|\["([^"]*)"\]|\[(\d+)\]/gy;

/** Reads a log query from the selector and the pipeline stages that are anywhere below the node. */
export function readLogs(node: Node): LogQuery {
  const matchers = all(node, 'Selector').flatMap((selector) => all(selector, 'Matcher').map(readMatcher));
  if (matchers.every(({ test }) => test(''))) {
    refuse('parse error: a selector needs one matcher that an empty value fails. Use =~".+" in place of =~".*".');
  }
  return { kind: 'logs', matchers, stages: all(node, 'PipelineStage').flatMap((stage) => readStage(child(stage, -1))) };
}

export function readStage(node: Node): Stage[] {
  switch (node.name) {
    case 'LineFilters':
      // An empty filter, which Grafana's editor starts with, lets everything through.
      return all(node, 'LineFilter')
        .map(readLineFilter)
        .filter(({ substring }) => substring !== '');
    case 'LabelParser':
      return [{ kind: oneOf(['json'], child(node, 0)), paths: undefined }];
    case 'JsonExpressionParser':
      return [{ kind: 'json', paths: all(node, 'LabelExtractionExpression').map(readPath) }];
    case 'LogfmtParser':
    case 'LogfmtExpressionParser':
      return node.children.length === 1 ? [{ kind: 'logfmt' }] : unsupported(node.text);
    case 'LabelFilter':
      return [{ kind: 'filter', condition: readCondition(node) }];
    case 'DropLabelsExpr':
      return [{ kind: 'drop', labels: all(node, 'DropLabel').map(readNamed) }];
    case 'KeepLabelsExpr':
      return [{ kind: 'keep', labels: all(node, 'KeepLabel').map(readNamed) }];
    default:
      return unsupported(child(node, 0).text);
  }
}

function readMatcher(node: Node): Matcher {
  const operator = child(node, 1).text;
  const wanted = readString(child(node, 'String'));
  const regex = operator.endsWith('~') ? compileRegex(wanted, RE2JS.DOTALL) : undefined;
  const negated = operator.startsWith('!');
  return {
    kind: 'match',
    label: child(node, 0).text,
    only: operator === '=' ? wanted : undefined,
    test: (value) => (regex ? regex.testExact(value) : value === wanted) !== negated,
  };
}

function readNamed(node: Node): Matcher {
  const matcher = find(node, 'Matcher');
  return matcher ? readMatcher(matcher) : { kind: 'match', label: node.text, only: undefined, test: () => true };
}

function readLineFilter(node: Node): Stage & { kind: 'line' } {
  if (all(node, 'FilterOp').length > 0) unsupported('ip()');
  const operator = oneOf(['|=', '!=', '|~', '!~'], child(node, 'Filter'));
  const texts = all(node, 'String').map(readString);
  const regexes = operator.endsWith('~') ? texts.map((text) => compileRegex(text)) : undefined;
  const found = (line: string): boolean =>
    regexes ? regexes.some((regex) => regex.test(line)) : texts.some((text) => line.includes(text));
  const negated = operator.startsWith('!');
  return {
    kind: 'line',
    substring: operator === '|=' && texts.length === 1 ? texts[0] : undefined,
    test: (line) => found(line) !== negated,
  };
}

function readPath(node: Node): [label: string, path: string[]] {
  const label = child(node, 'Identifier').text;
  const given = find(node, 'String');
  const path = given ? readString(given) : label;
  const steps = [...path.matchAll(PATH_STEP)];
  if (path === '' || steps.map(([text]) => text).join('') !== path) {
    refuse(`parse error: ${path} is not a path such as steps[0].action.`);
  }
  return [label, steps.map(([, name, quoted, index]) => name ?? quoted ?? index ?? '')];
}

function readCondition(node: Node): Condition {
  switch (node.name) {
    case 'Matcher':
      return readMatcher(node);
    case 'NumberFilter':
    case 'DurationFilter': {
      const unit = node.name === 'NumberFilter' ? 'number' : 'duration';
      const bound = unit === 'number' ? readNumber(child(node, 2)) : readDuration(child(node, 2)) / 1e9;
      const compare = COMPARISONS[oneOf(['>', '>=', '<', '<=', '=', '==', '!='], child(node, 1))];
      return { kind: 'compare', label: child(node, 0).text, unit, test: (value) => compare(value, bound) };
    }
    case 'LabelFilter':
    case 'UnitFilter': {
      if (node.children.length === 1) return readCondition(child(node, 0));
      return { kind: find(node, 'Or') ? 'or' : 'and', parts: [child(node, 0), child(node, -1)].map(readCondition) };
    }
    default:
      return unsupported(node.text);
  }
}
