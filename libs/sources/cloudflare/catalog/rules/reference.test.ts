import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { classify } from './index.ts';
import { readRoutes } from './routes.ts';
import { routeShape } from './template.ts';

const directory = process.env.OPSGATE_REFERENCE_DATA;
const ID = '023e105f4ecef8ad9ca31a8372d0c353';

/** GETs that return credentials or stored data, or fields that may hold them and that nothing masks. */
const SECRET_GETS = [
  /\/(?:cfd_tunnel|warp_connector)\/\{\}\/token$/,
  /\/upload-token$/,
  /\/challenges\/widgets/,
  /\/secondary_dns\/tsigs/,
  /\/stream\/(?:live_inputs|webhook)/,
  /\/access\/identity_providers/,
  /\/logpush\/.*jobs/,
  /\/ai-gateway\/gateways/,
  /\/workers\/.*\/(?:settings|script-settings|versions|secrets|bindings)/,
  /\/workers\/scripts\/\{\}$/,
  /\/settings\/zaraz/,
  /\/origin_tls_client_auth(?!\/settings$)/,
  /\/r2\/buckets\/\{\}\/objects/,
  /\/kv\/namespaces\/\{\}\/(?:values|metadata|keys)/,
  /\/content(?:\/v2)?$/,
  /\/(?:tokens|members|billing)(?:\/|$)/,
];

describe.skipIf(!directory)('every route of the SDK', () => {
  let walked: ReturnType<typeof walk> | undefined;
  const routes = () => (walked ??= walk());

  function walk() {
    const lines = readFileSync(join(directory!, 'cloudflare/sdk-7.3.0-routes.tsv'), 'utf8').trim().split('\n').slice(1);
    return lines.map((line) => {
      const [method, path] = line.split('\t');
      const classified = classify({ method, path: path!.replaceAll(/\{\w+\}/g, ID), body: {} });
      return { method, shape: routeShape(path!), classified };
    });
  }

  test('only GETs are reads, each through its own template and never a sibling parameter', () => {
    const reads = routes().filter(({ classified }) => classified.class === 'read');
    const allowed = readRoutes.map(({ template }) => `GET ${routeShape(template)}`);
    // Cloudflare still serves the one route that its SDK has dropped.
    const listed = [...reads.map(({ method, shape }) => `${method} ${shape}`), 'GET /zones/{}/settings'];
    expect(new Set(listed)).toEqual(new Set(allowed));
  });

  test.each(SECRET_GETS)('%s is never read', (pattern) => {
    const matching = routes().filter(({ method, shape }) => method === 'GET' && pattern.test(shape));
    expect(matching.length).toBeGreaterThan(0);
    expect(matching.filter(({ classified }) => classified.class !== 'forbidden' || classified.malformed)).toEqual([]);
  });

  test('no DELETE can even be approved', () => {
    const classes = routes().flatMap(({ method, classified }) => (method === 'DELETE' ? classified.class : []));
    expect(new Set(classes)).toEqual(new Set(['forbidden']));
  });
});
