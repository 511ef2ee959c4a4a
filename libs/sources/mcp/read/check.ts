import { counted } from '#libs/base';
import { fault, ok, unproven, warning, type CheckOptions, type Findings } from '#libs/sources/kit';
import { toolsInClass } from '../catalog/policy.ts';
import { openUpstreams, type Upstream } from './upstream.ts';

/** Checks a server for `opsgate doctor`. Lists its tools with the read token and the write token, but calls no tool. */
export async function* check({ instance, config, log }: CheckOptions): Findings {
  const [reading, writing] = (['MCP_READ_TOKEN', 'MCP_WRITE_TOKEN'] as const).map((variable) =>
    openUpstreams({ instances: [instance], policy: config.mcp, log }, variable).get(instance.name),
  );
  if (!reading) return;
  const section = `mcp.servers.${instance.name}.tools`;

  async function* offers(upstream: Upstream, kind: 'read' | 'approval'): Findings {
    const offered = await upstream.tools();
    const { true: found = [], false: absent = [] } = Object.groupBy(
      toolsInClass(upstream.server, kind).keys(),
      (tool) => `${offered.has(tool)}` as const,
    );
    yield ok(`It offers ${counted(found.length, 'tool')} of the class ${kind}.`);
    for (const tool of absent)
      yield fault(`It offers no tool ${tool}.`, `Check the name under ${section}, and ${upstream.endpoint.variable}.`);
  }

  yield* offers(reading, 'read');
  if (toolsInClass(reading.server, 'read', 'approval').size === 0)
    yield fault('No tool can be called.', `Give each a class under ${section}.`);
  if (toolsInClass(reading.server, 'approval').size === 0) return;
  if (!writing) {
    return yield warning(
      'Its tools of the class approval cannot be called.',
      `Set ${reading.endpoint.variable.replace('READ', 'WRITE')}.`,
    );
  }
  yield* offers(writing, 'approval');
  yield unproven(`Only a call would show that ${writing.endpoint.variable} may run them.`);
}
