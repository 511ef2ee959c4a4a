import type { Run } from '#libs/sources/kit';

/** The same run, for reads that are not the program's own and so need not wait for its planned writes. */
export function unordered(run: Run): Run {
  return {
    ...run,
    pass: (target, verdict, send) =>
      run.pass(target, verdict.class === 'read' ? { ...verdict, resource: undefined } : verdict, send),
  };
}
