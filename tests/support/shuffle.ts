// Shuffles between the library's form and the bare bytes that tests/support/noble takes.
import { fromText, importPublicKey } from 'blindsum';
import { pieces } from '../../dist/core/bytes.js';
import { proofHeader } from '../../dist/proofs/header.js';
import { Point } from './noble/notation.js';

export const PROOF_HEADER_BYTES = 15;

export const rawRows = (publicKey, rows) =>
  Buffer.concat(rows.flat().map((ciphertext) => publicKey.toRaw(ciphertext)));

export const wholeRows = (publicKey, bytes, width) =>
  pieces(bytes, 66 * width).map((row) => pieces(row, 66).map((raw) => publicKey.fromRaw(raw)));

export const withHeader = (publicKey, body) =>
  Buffer.concat([proofHeader(publicKey, 'shuffle'), body]);

export const forNoble = ({ publicKey, rows, shuffled = [], context }) => ({
  key: Point.fromBytes(publicKey.components().point),
  context: Buffer.from(context ?? ''),
  width: rows[0].length,
  input: rawRows(publicKey, rows),
  output: rawRows(publicKey, shuffled),
});

/** The statement and the proof in the JSON of a frozen shuffle. */
export async function readShuffle({ publicKey, context, rows, shuffled, proof }) {
  const decode = (list) => list.map((row) => row.map((text) => fromText(text)));
  const lists = { rows: decode(rows), shuffled: decode(shuffled) };
  const statement = { publicKey: await importPublicKey(publicKey), context, ...lists };
  return { statement, proof: fromText(proof) };
}
