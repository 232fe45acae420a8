// A person in Firefox, which has no driver here (tests/matrix/firefox.ts says why). A proxy adds a
// script to each page, and that script takes the person's steps.
import { once } from 'node:events';
import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { proxy } from 'hono/proxy';
import { expect, onTestFinished, vi } from 'vitest';
import { openInFirefox } from '../matrix/firefox.js';

/** Runs in a page: asks the test for each step, takes it once the page allows, and reports back. */
async function takeSteps() {
  const shown = (selector, text) =>
    [...document.querySelectorAll(selector)].find(
      (part) => part.checkVisibility() && part.textContent.includes(text) && !part.ariaDisabled,
    );
  let saved = null;
  const { createObjectURL } = URL;
  URL.createObjectURL = (blob) => {
    saved = blob;
    return createObjectURL(blob);
  };
  // A download would leave a file behind.
  HTMLAnchorElement.prototype.click = () => {};
  const steps = {
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count
    sees: (text) => document.body.innerText.includes(text) && document.body.innerText,
    press(text) {
      const control = shown('dialog button', text) ?? shown('button, summary, label', text);
      control?.click();
      return Boolean(control);
    },
    fill(label, value) {
      const field = shown('label', label)?.control;
      return Boolean(field && Object.assign(field, { value }));
    },
    saved: async () => saved && [...(await saved.bytes())],
  };
  for (;;) {
    const { name, given } = await (await fetch('/steps/next')).json();
    let value = name === 'visit' || (await steps[name](...given));
    while (!value) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      value = await steps[name](...given);
    }
    await fetch('/steps/done', { method: 'POST', body: JSON.stringify(value) });
    if (name === 'visit') return given[0] ? location.assign(given[0]) : location.reload();
  }
}

/** Opens a link in a Firefox of its own, with a fresh profile. */
export async function arriveInFirefox(link) {
  const { origin, pathname, hash } = new URL(link);
  const [asked, answered] = [[], []];
  const next = (queue) => vi.waitUntil(() => queue.shift(), { timeout: 120_000, interval: 20 });
  const app = new Hono()
    .get('/steps.js', (c) => c.body(`(${takeSteps})()`, 200, { 'Content-Type': 'text/javascript' }))
    .get('/steps/next', async (c) => c.json(await next(asked).catch(() => null)))
    .post('/steps/done', async (c) => c.json(answered.push(await c.req.json())))
    .all('*', async (c) => {
      const url = c.req.url.replace(new URL(c.req.url).origin, origin);
      const response = await proxy(url, { raw: c.req.raw }).catch(() => c.body(null, 502));
      if (!c.req.path.endsWith('.html')) return response;
      response.headers.delete('Content-Length');
      const script = '<script type="module" src="/steps.js"></script>';
      return new Response((await response.text()).replace('</body>', `${script}</body>`), response);
    });
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { problems } = openInFirefox(`http://127.0.0.1:${server.address().port}${pathname}${hash}`);
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(problems).toEqual([]);
  });
  const step =
    (name) =>
    (...given) => {
      asked.push({ name, given });
      return next(answered).catch(() => expect.fail(`Firefox could not do: ${name} ${given}`));
    };
  return {
    /** Gives the page's whole text. */
    sees: step('sees'),
    press: step('press'),
    fill: step('fill'),
    /** The bytes of the file that the page saved last. */
    saved: async () => Buffer.from(await step('saved')()),
    /** With no address, it loads the page again. */
    visit: step('visit'),
  };
}
