import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';
import { shipped } from '#libs/base';

const FILES = [
  { url: '/', name: 'index.html', type: 'text/html' },
  { url: '/console/main.js', name: 'main.js', type: 'text/javascript' },
  { url: '/console/main.css', name: 'main.css', type: 'text/css' },
  { url: '/console/icon.svg', name: 'icon.svg', type: 'image/svg+xml' },
];

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no Trusted Types policy allowed, the browser refuses to parse any string as markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

export const HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY.join('; '),
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/** Serves the page's static files. They hold no data, so no key is needed. */
export function pageRoutes(scope: FastifyInstance): void {
  for (const { url, name, type } of FILES) {
    scope.get(url, (_, reply) =>
      readFile(shipped(`console/dist/${name}`)).then(
        (content) => reply.type(`${type}; charset=utf-8`).send(content),
        () => reply.code(503).send('The console is not built. Run dev/scripts/build-console.sh.'),
      ),
    );
  }
}
