import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runKeyHolder, webSocketChannel } from 'blindsum/protocols';
import { expect, it } from 'vitest';
import { ROOT, scratchFolder } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';
import { describeWith } from '../support/needs.js';
import { listening } from '../support/protocols.js';
import { buildSite, serveSite, useChromium } from '../support/site.js';

const folder = scratchFolder();

/** Runs in a page: both parties over ports, and then the evaluator over a socket. */
async function inPage([url, keyBytes]) {
  const { lib, protocols } = window;
  const { publicKey, secretKey } = await lib.generateKeys();
  const { port1, port2 } = new MessageChannel();
  const [left, right] = [port1, port2].map(protocols.portChannel);
  const overPorts = await Promise.all([
    protocols.compareAsEvaluator(left, publicKey, [7, 9], { bits: 40 }),
    protocols.compareAsKeyHolder(right, secretKey, [8, 8], { bits: 40 }),
  ]);
  left.close();
  const afterClosing = await right.receive().catch(({ code }) => code);

  const key = await lib.importPublicKey(Uint8Array.from(keyBytes), { insecure: true });
  const [a, b] = await key.encryptMany([30, 47]);
  const channel = protocols.webSocketChannel(new WebSocket(url));
  const overSocket = await protocols.runEvaluator(channel, key, (evaluator) =>
    evaluator.compare([a, b], '<', [b, a], { bits: 40, result: 'public' }),
  );
  channel.close();
  return [...overPorts, afterClosing, overSocket];
}

describeWith(['Chromium'], 'protocols in Chromium', () => {
  const open = useChromium();

  it("run over the browser's own ports and sockets", async () => {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(ROOT, join(folder, 'node_modules/blindsum'));
    const entry = "import * as protocols from 'blindsum/protocols'; window.protocols = protocols;";
    const site = await buildSite(folder, entry);
    const { publicKey, secretKey } = await smallKeys('paillier');
    const { accepted, url } = await listening();
    const policy = { 'connect-src': `'self' ${url}` };
    const { page, problems } = await open(await serveSite(site, { isolated: true, policy }));
    const [results, revealed] = await Promise.all([
      page.evaluate(inPage, [url, [...publicKey.toBytes()]]),
      accepted.then((socket) => runKeyHolder(webSocketChannel(socket), secretKey)),
    ]);
    expect(revealed).toEqual([true, false]);
    expect(results).toEqual([revealed, revealed, 'UNAVAILABLE', revealed]);
    expect(problems).toEqual([]);
  });
});
