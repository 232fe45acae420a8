import { raised } from '../../bignum/natural.js';
import { chineseRemainder, type Residue, Ring } from '../../bignum/ring.js';
import { asPlaintext } from '../../core/plaintexts.js';
import type { PublicKey } from '../../core/public-key.js';
import type { Bytes, Integer } from '../../runtime/arguments.js';
import { nonce } from '../residue/ingredients.js';
import { valuesOf } from '../residue/layout.js';
import { ResidueSecretKey } from '../residue/secret-key.js';
import { degreeOf, nonceBits, type PublicComponents, type SecretComponents } from './key.js';

/** Decrypts every plaintext, with no table. */
export class PaillierSecretKey extends ResidueSecretKey<
  SecretComponents,
  PublicKey<PublicComponents>
> {
  /** Encrypts as `publicKey.encrypt` does, but faster: the mask is made modulo each prime's power. */
  encrypt(plaintext: Integer): Bytes {
    const { engine, codec, plaintextRange } = this.backend;
    const m = this.backend.plaintexts([asPlaintext(plaintext, plaintextRange)]);
    const { bytes } = this.formula('encrypt', (parts, layout, formula) => {
      const s = degreeOf(parts);
      const { ring } = layout.encryption;
      const bits = nonceBits(parts);
      const r = nonce(ring, bits, formula);
      const half = (name: 'p' | 'q'): Residue => {
        const prime = parts.get(name);
        const wide = Ring.ofPower(prime, s + 1);
        if (parts.has('hs')) return wide.combPower(wide.of(parts.get('hs')).comb(bits), r, bits);
        // The n^s-th powers modulo p^(s+1) are its p^s-th powers.
        return wide.of(new Ring(prime).random(formula).value()).power(raised(prime, s));
      };
      const mask = ring.of(chineseRemainder(half('p'), half('q')));
      layout.writeParts(
        formula,
        valuesOf(layout.withPlaintext([mask], layout.readPlaintext(formula, 0))),
      );
    });
    const inputs = [bytes, undefined, m];
    return engine.call({
      operation: 'evaluate',
      inputs,
      output: codec.slotBytes,
      read: codec.fromSlot,
    });
  }
}
