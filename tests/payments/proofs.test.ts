import { describe } from 'vitest';
import { checkTransferProofs } from '../support/transfer-proofs.js';

// The slow tests have the same on ristretto255.
describe('transfers on secp256k1', () => checkTransferProofs('secp256k1'));
