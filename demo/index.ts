// Simulated systems for opsgate to work on. `opsgate up --demo`, the eval, the tests and the benchmarks use them.
//   cloudflare/  a Cloudflare account, behind its REST and GraphQL APIs
//   game/        a game backend with planted faults, behind SQL, Redis streams, Prometheus, Loki, Tempo and MCP
//   synthetic/   the seeded random numbers and the time units from which both generate their data
//   runbooks/    the runbooks and tickets of the game and the account
//   team/        the glossary and recipes of its team
export type { Account } from './cloudflare/account/account.ts';
export type { Bucket } from './cloudflare/account/buckets.ts';
export type { DnsRecord } from './cloudflare/account/records.ts';
export type { Rule, Ruleset } from './cloudflare/account/rulesets.ts';
export type { TokenScope, Token } from './cloudflare/account/tokens.ts';
export type { Plan, Zone } from './cloudflare/account/zones.ts';
export { dnsQueryRows } from './cloudflare/analytics/dns-queries.ts';
export { firewallRows } from './cloudflare/analytics/firewall.ts';
export { gatewayRows } from './cloudflare/analytics/gateway.ts';
export { r2OperationRows, r2StorageRows } from './cloudflare/analytics/r2.ts';
export type { Window } from './cloudflare/analytics/timeline.ts';
export type { TrafficRow } from './cloudflare/analytics/traffic-row.ts';
export { trafficRows } from './cloudflare/analytics/traffic.ts';
export { workerRows } from './cloudflare/analytics/workers.ts';
export type { Interceptor, ReceivedRequest } from './cloudflare/http/interception.ts';
export { failure, success, type Reply } from './cloudflare/http/reply.ts';
export { drawScenario } from './cloudflare/incidents/draw.ts';
export { SLICE_COLUMNS, type Scenario, type Slice, type Symptom, type Truth } from './cloudflare/incidents/scenario.ts';
export { applyScenario } from './cloudflare/incidents/traffic.ts';
export { PLANTED_SECRET } from './cloudflare/rest/secrets.ts';
export { startCloudflare, type CloudflareOptions, type DemoCloudflare } from './cloudflare/server.ts';
export { plantStories } from './cloudflare/stories/plant.ts';
export { startGame, type DemoGame } from './game/server.ts';
export { GAME_POLICY } from './game/settings.ts';
export { allActivities, errorBurstWindow } from './game/story/background.ts';
export { FAULTS, HARMLESS } from './game/story/faults.ts';
export type { Activity, Story } from './game/story/story.ts';
export type { Tables } from './game/story/tables.ts';
export { normal, poisson } from './synthetic/distributions.ts';
export { seededRandom, type Random } from './synthetic/random.ts';
