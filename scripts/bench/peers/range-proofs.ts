// A report as one range proof for each value, from a built checkout of commit eb1c21e.
import { randomBits } from '../timing.js';
import { loadRelease } from './release.js';

/** The greatest salary in cents, its square, 20 options and 200 values of 16 bits. */
const BOUNDS: bigint[] = [
  10n ** 8n,
  10n ** 16n,
  ...Array(20).fill(1n),
  ...Array(200).fill(65_535n),
];

export interface ProvedValue {
  statement: { ciphertext: Uint8Array };
  proof: Uint8Array;
}

export async function releaseReports(): Promise<{
  make(sender: string): Promise<ProvedValue[]>;
  check(reports: ProvedValue[][]): Promise<void>;
}> {
  const [elgamal, proofs] = await loadRelease(['schemes/elgamal', 'proofs']);
  const { publicKey } = await elgamal.generateKeys();
  return {
    async make(sender) {
      const report: ProvedValue[] = [];
      for (const [at, max] of BOUNDS.entries()) {
        const value = randomBits(64) % (max + 1n);
        const { ciphertext, opening } = await proofs.encryptWithOpening(publicKey, value);
        const context = `${sender} ${at}`;
        const statement = { type: 'range', publicKey, ciphertext, min: 0, max, context };
        report.push({ statement, proof: await proofs.prove(statement, opening) });
        opening.dispose();
      }
      return report;
    },
    check: (reports) => proofs.verifyMany(reports.flat()),
  };
}
