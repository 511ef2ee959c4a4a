import { useCloudflareWriter } from './writer.ts';

/** Call at the top of a test file. Adds to the writer's helpers those that tests of mitigations share. */
export function useMitigations() {
  const start = useCloudflareWriter();

  return async (setup?: Parameters<typeof start>[0]) => {
    const started = await start(setup);
    const { demo, program, meddle } = started;
    const ruleset = (phase = 'http_request_firewall_custom', zone = 'example.com') =>
      demo.account.zone(zone).rulesets.find((one) => one.phase === phase);
    const shared = (name = 'opsgate: blocks') => ruleset().rules.find(({ description }) => description === name);

    async function plan(recipe, params) {
      const planned = await program().session.planRecipe(recipe, { scope: ['example.com'], ...params });
      return planned.map(({ step }) => step);
    }

    return {
      ...started,
      ruleset,
      shared,
      plan,
      block: (values, params?) => plan('waf.block', { by: 'ip', values: [values].flat(), ...params }),
      zoneOn: (wanted) => demo.account.zones.find(({ plan, status }) => plan === wanted && status === 'active').name,
      /** Someone else's edit of the rule that blocks share. */
      editShared: (edit) => {
        const rule = shared();
        return meddle('PATCH', `Z/rulesets/${ruleset().id}/rules/${rule.id}`, { ...rule, ...edit(rule) });
      },
    };
  };
}
