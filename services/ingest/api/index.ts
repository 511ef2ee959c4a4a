// The public HTTP API, under /v1. The command line is one of its clients. Every route needs an API key.
import type { FastifyInstance } from 'fastify';
import { requireKey } from '../http/caller.ts';
import { useJson, type HttpContext } from '../http/server.ts';
import { approvalRoutes } from './approval-routes.ts';
import { bulletinRoutes } from './bulletin-routes.ts';
import { keyRoutes } from './key-routes.ts';
import { requestRoutes } from './request-routes.ts';
import { reviewRoutes } from './review-routes.ts';
import { watchRoutes } from './watch-routes.ts';

export function apiRoutes(scope: FastifyInstance, context: HttpContext): void {
  requireKey(scope, context.keys);
  useJson(scope, context.log);
  requestRoutes(scope, context);
  approvalRoutes(scope, context);
  reviewRoutes(scope, context);
  bulletinRoutes(scope, context);
  watchRoutes(scope, context);
  keyRoutes(scope, context);
}
