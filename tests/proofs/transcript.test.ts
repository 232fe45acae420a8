import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { PrimeOrderGroup } from '../../dist/group/prime-order-group.js';
import { LABELS, Transcript } from '../../dist/proofs/transcript.js';

/** The hash as docs/formats/notation.md defines it, by Node's SHA-256. */
function expected(fields: (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const field of fields.map((each) => Buffer.from(each))) {
    const length = Buffer.alloc(4);
    length.writeUInt32BE(field.length);
    hash.update(length).update(field);
  }
  return hash.digest('hex');
}

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

test('no two labels collide', async () => {
  expect(LABELS.filter((label, at) => LABELS.indexOf(label) !== at)).toEqual([]);
  expect(LABELS).not.toContain('payments/generator');
  const algebra = await PrimeOrderGroup.of('secp256k1');
  const digests = LABELS.map((label) => hex(Transcript.hash(algebra, label, [])));
  expect(new Set(digests).size).toBe(LABELS.length);
});

test('a challenge hashes the label, the domain, the fields and the commitments', async () => {
  const secret = Uint8Array.of(1, 2);
  const transcript = new Transcript(await PrimeOrderGroup.of('secp256k1'), 'ballot', [
    'é',
    -7n,
    secret,
  ]);
  const start = ['blindsum/1/ballot', 'secp256k1', 'é', '-7', Uint8Array.of(1, 2)];
  expect(hex(transcript.challenge([secret, 3]))).toBe(expected([...start, secret, '3']));
  expect(hex(transcript.challenge([]))).toBe(expected(start));
});

test('a transcript takes more fields than a call takes arguments', async () => {
  const fields = Array.from({ length: 200_000 }, (_, at) => String(at));
  expect(hex(Transcript.hash(await PrimeOrderGroup.of('secp256k1'), 'voters', fields))).toBe(
    expected(['blindsum/1/voters', 'secp256k1', ...fields]),
  );
});
