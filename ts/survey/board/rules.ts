// A survey's reports, as the board sees them. The sender of one is the point of a credential.
//
//   entry   report | the credential's signature on the report's code
import type { BoardKey, Rules, Submission } from '../../board/application.js';
import { signatureBytes } from '../../proofs/sigma/schnorr.js';
import { Transcript } from '../../proofs/transcript.js';
import { asBytes, type Bytes } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { pageItems } from '../../runtime/pages.js';
import type { Layout } from '../layout.js';
import { invalidReport, type Report, ReportSpec } from '../report.js';
import { startCount } from './count.js';

const MAX_BATCH_SIZE = 256;

export interface SignedReport extends Submission {
  report: Report;
}

export interface ReportRules extends Rules<SignedReport> {
  spec: ReportSpec;
}

export const codeOf = ({ algebra, id }: ReportSpec, report: Uint8Array): Bytes =>
  Transcript.hash(algebra, 'report/code', [id, report]);

function readEntry(spec: ReportSpec, bytes: Uint8Array): SignedReport {
  const { algebra } = spec;
  const unsigned = asBytes(bytes, 'A report', 'INVALID_MESSAGE').subarray(
    0,
    -signatureBytes(algebra),
  );
  const report = spec.read(unsigned);
  if (report.sender.length !== algebra.pointBytes)
    throw invalidReport("The report's sender is not a credential.", 'Make it with sealReport.');
  const signature = bytes.subarray(unsigned.length);
  return {
    bytes,
    report,
    point: report.sender,
    code: codeOf(spec, unsigned),
    sequence: 0,
    signature,
  };
}

export function reportRulesOf(layout: Layout, { algebra, id, key }: BoardKey): ReportRules {
  const spec = new ReportSpec(algebra, key.point, layout, id);
  return {
    spec,
    maxBytes: spec.maxBytes + signatureBytes(algebra),
    batchSize: Math.min(pageItems(spec.maxBytes), MAX_BATCH_SIZE),
    read: (bytes) => readEntry(spec, bytes),
    digestOf: ({ code }) => code,
    async checkProofs(batch, { activity }) {
      const reports = batch.map(({ submission }) => submission.report);
      return (await spec.check(reports, { activity })).map((found) =>
        found instanceof BlindsumError ? { error: found } : { points: found },
      );
    },
    startCount: () => startCount(spec),
  };
}
