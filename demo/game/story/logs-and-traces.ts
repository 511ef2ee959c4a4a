import { seededId } from '../../synthetic/random.ts';
import type { Span, Trace } from '../query/traceql/spans.ts';
import { operationMs, type Activity } from './story.ts';

export interface LogLine {
  at: number;
  labels: Record<string, string>;
  line: string;
}

const traceIdOf = (index: number): string => seededId('trace', index);

export function buildLogs(activities: Activity[]): LogLine[] {
  return activities.map(({ at, service, level = 'info', message, joinCode, fields, operation }, index) => {
    const traced = operation && {
      ...(operation.status && { route: operation.name, status: operation.status }),
      durationMs: operationMs(operation.steps),
      traceId: traceIdOf(index),
    };
    const line = JSON.stringify({ level: level.toUpperCase(), msg: message, joinCode, ...fields, ...traced });
    return { at, labels: { service_name: service, level }, line };
  });
}

export function buildTraces(activities: Activity[]): Trace[] {
  return activities.flatMap(({ at, service, joinCode, operation }, index) => {
    if (!operation) return [];
    const { name, status, steps } = operation;
    const room = joinCode === undefined ? undefined : { joinCode };
    const root: Span = {
      name,
      kind: status ? 'server' : 'consumer',
      start: at,
      ms: operationMs(steps),
      attributes: { ...room, ...(status && { 'http.route': name.replace(/^\w+ /, ''), 'http.status_code': status }) },
      error: steps.some(({ error }) => error) ? '' : undefined,
    };
    const children = steps.map((step, position): Span => {
      const start = at + operationMs(steps.slice(0, position)) - 1;
      return { ...step, kind: 'client', start, attributes: { ...room, ...step.attributes }, parent: root };
    });
    return [{ id: traceIdOf(index), service, spans: [root, ...children] }];
  });
}
