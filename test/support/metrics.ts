/** What a bot's /metrics says, by series, as in `deskhand_queue_depth{platform="slack"}`. */
export async function scrape({ url }) {
  const response = await fetch(`${url}/metrics`);
  if (!response.ok) throw new Error(`/metrics answered ${response.status}`);
  const samples = (await response.text()).matchAll(/^([^#\n].*) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, series, value]) => [series, Number(value)]));
}
