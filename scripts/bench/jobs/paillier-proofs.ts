// Paillier's proofs, and two of three trustees, at 3072 bits.
import { importSecretKey } from 'blindsum/paillier';
import { encryptWithOpening, prove, type Statement, verify, type Witness } from 'blindsum/proofs';
import { memoryStore, PaillierThresholdKey, PaillierTrustee } from 'blindsum/threshold';
import { checked, entrant, expectSame, type Figures, race, repeat, sized } from '../timing.js';
import { storedKey } from '../variants.js';

const SAMPLES = 5;
const context = 'a benchmark';

async function proofs(): Promise<Figures> {
  const secretKey = await importSecretKey(storedKey('paillier.128'));
  const { publicKey } = secretKey;
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 1);
  const about = { publicKey, ciphertext, context };
  const examples: [Statement, Witness][] = [
    [{ type: 'plaintext', ...about }, opening],
    [{ type: 'set', ...about, values: [0, 1] }, opening],
    [{ type: 'decryption', ...about, plaintext: 1 }, secretKey],
  ];
  const figures = await race({
    'opening/make': entrant(repeat(SAMPLES), () => encryptWithOpening(publicKey, 1)),
  });
  for (const [statement, witness] of examples) {
    const { type } = statement;
    const proof = await prove(statement, witness);
    const times = await race({
      [`${type}/make`]: entrant(repeat(SAMPLES), () => prove(statement, witness)),
      [`${type}/check`]: entrant(repeat(SAMPLES), () => verify(statement, proof)),
    });
    Object.assign(figures, times, { [`${type}/bytes`]: proof.length });
  }
  return figures;
}

async function trustees(): Promise<Figures> {
  const open = (): Promise<PaillierTrustee> => PaillierTrustee.open(memoryStore());
  const [dealer, ...all] = await Promise.all([open(), open(), open(), open()]);
  const setup = {
    threshold: 2,
    trustees: all.map(({ identity }) => identity),
    dealer: dealer.identity,
    context,
    insecure: sized(false, true),
  };
  const start = performance.now();
  const deal = await dealer.deal(setup, { bits: sized(3072, 512) });
  const dealt = performance.now();
  const confirmations = await Promise.all(all.map((one) => one.confirm(setup, deal)));
  const figures: Figures = {
    'deal/make': dealt - start,
    'deal/bytes': deal.length,
    'confirmation/make': (performance.now() - dealt) / all.length,
    'confirmation/bytes': (confirmations[0] as Uint8Array).length,
  };
  for (const one of all) await one.finish(setup, deal, confirmations);

  const key = await PaillierThresholdKey.create(setup, deal, confirmations);
  for (const count of [1, 10]) {
    const totals = await key.publicKey.encryptMany(repeat(count));
    const shares = await Promise.all(all.slice(1).map((one) => one.decryptionShare(key, totals)));
    const times = await race({
      [`shares of ${count}/make`]: entrant(all, (one) => one.decryptionShare(key, totals)),
      [`shares of ${count}/check`]: checked(
        repeat(3),
        () => key.combine(totals, shares),
        (values) => expectSame(String(values), String(repeat(count))),
      ),
    });
    Object.assign(figures, times, { [`shares of ${count}/bytes`]: shares[0]?.length });
  }
  return figures;
}

export async function proofsAndTrustees(): Promise<Figures> {
  return { ...(await proofs()), ...(await trustees()) };
}
