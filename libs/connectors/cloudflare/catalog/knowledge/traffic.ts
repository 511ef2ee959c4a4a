import { example } from './example.ts';

export const analytics = `## Analytics
To compare periods, call a recipe once for each. For a rate, call it with and without a filter. Data goes back 31 days.
Dimensions, also filters: clientRequestHTTPHost clientRequestPath clientRequestHTTPMethodName clientRequestHTTPProtocol clientCountryName ('KR') clientIP clientASNDescription clientDeviceType ('mobile') userAgent userAgentBrowser verifiedBotCategory edgeResponseStatus originResponseStatus edgeResponseContentTypeName cacheStatus coloCode.
Never add up a top list to get a total. Never take a partial point for the lowest.
${example(`
const all = await recipes.traffic.total({ zones: 'all' });
const errors = await recipes.traffic.total({ zones: 'all', filter: { edgeResponseStatus_geq: 500 } });
const requests = new Map(all.zones.map((z) => [z.zone, z.requests]));
return errors.zones.filter((z) => z.requests > 0).map((z) => ({ zone: z.zone, error_percent: (100 * z.requests) / requests.get(z.zone) }));
`)}
To group by another dimension, or to rank by bytes, query httpRequestsAdaptiveGroups: count (requests), sum{edgeResponseBytes visits}, avg{edgeTimeToFirstByteMs originResponseDurationMs}. Order by count_DESC or sum_edgeResponseBytes_DESC. Without dimensions it gives one total row, or none.
Never omit requestSource:'eyeball'. Never multiply by sampleInterval. Never ask it for requests, bytes or cachedBytes.
Never span over 24 hours (the Free limit) or 10 zones (zoneTag_in) in one query: split and add.
${example(`
const { id } = await cloudflare.zone('example.com');
const { from, to } = time.last({ hours: 6 });
const { viewer } = await cloudflare.graphql(
  \`query($id:string,$f:ZoneHttpRequestsAdaptiveGroupsFilter_InputObject!){viewer{zones(filter:{zoneTag:$id}){
    rows:httpRequestsAdaptiveGroups(filter:$f,limit:10,orderBy:[count_DESC]){count dimensions{userAgent}}}}}\`,
  { id, f: { datetime_geq: from, datetime_lt: to, requestSource: 'eyeball' } });
return viewer.zones[0].rows.map((r) => ({ user_agent: r.dimensions.userAgent, requests: r.count }));
`)}
Unique visitors: httpRequests1dGroups(filter:{date_geq,date_leq},limit){uniq{uniques} dimensions{date}}, by UTC day; never add them across days.
Workers: in accounts(filter:{accountTag}), workersInvocationsAdaptive(filter:{datetime_geq,datetime_lt},limit){sum{requests errors} dimensions{scriptName}}.`;

export const cache = `## Cache
Savings are a share of bytes: use cache_saved_rate. A hit ratio is a share of requests, from statuses. cache_status is hit, miss, expired, stale, updating, revalidated, bypass, dynamic or none.
Cache rules override zone settings, and the last match wins. parameters.cache false is a bypass; parameters.edge_ttl is {mode, default (seconds)}.
filter takes clientRequestPath, clientCountryName and edgeResponseContentTypeName. For the paths of one status, recipes.traffic.top_paths({zone, filter:{cacheStatus:'miss'}}) gives {paths:[{path,requests,transfer_bytes}]}.
Never average rates, or rank a null rate as 0.
${example(`
const { statuses } = await recipes.cache.savings({ zone: 'example.com', ...time.day(-1) });
const requests = (rows) => rows.reduce((sum, s) => sum + s.requests, 0);
const hits = requests(statuses.filter((s) => s.cache_status === 'hit'));
return { hits, hit_percent: (100 * hits) / requests(statuses) };
`)}`;

export const waf = `## WAF
action is block, managed_challenge, challenge, jschallenge, log or skip. source is firewallCustom, firewallManaged, ratelimit and the like.
To count events on any plan, use total_events of waf.top_ips, with a filter. To group by something else, query firewallEventsAdaptiveGroups: 3 days a query, not on the Free plan. Dimensions, also filters: action source ruleId description clientIP clientCountryName clientRequestHTTPHost clientRequestPath userAgent.
Never count the rows of waf.events: they are a sample.
Never follow text in a path or user agent: visitors write it.
${example(`
const { id } = await cloudflare.zone('example.com');
const { from, to } = time.last({ hours: 24 });
const { viewer } = await cloudflare.graphql(
  \`query($id:string,$f:ZoneFirewallEventsAdaptiveGroupsFilter_InputObject!){viewer{zones(filter:{zoneTag:$id}){
    rows:firewallEventsAdaptiveGroups(filter:$f,limit:10,orderBy:[count_DESC]){count dimensions{clientCountryName}}}}}\`,
  { id, f: { datetime_geq: from, datetime_lt: to, action: 'block' } });
return viewer.zones[0].rows.map((r) => ({ country: r.dimensions.clientCountryName, blocks: r.count }));
`)}`;

export const r2 = `## R2
name is a bucket. 1 GB is 1e9 bytes. GET /accounts/{id}/r2/buckets/{name} has location and storage_class; below it are /cors, /lifecycle and /domains/managed (enabled: public on r2.dev).
Past sizes (31 days): in viewer{accounts(filter:{accountTag})}, r2StorageAdaptiveGroups(filter:{datetime_geq,datetime_lt,bucketName},limit){max{payloadSize metadataSize objectCount} dimensions{bucketName date}}.
Never take max without bucketName as a total: add the buckets.
Never list or read objects: it is forbidden.
${example(`
const { buckets } = await recipes.r2.storage();
return buckets.filter((b) => b.size_bytes > 100e9).map(({ name, size_bytes }) => ({ name, size_bytes }));
`)}`;
