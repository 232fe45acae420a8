// Every scheme at 192 and 256-bit security.
import { expect, it } from 'vitest';
import { checkFrozen } from '../support/frozen.js';
import { frozenLabels } from '../support/keys.js';

const labels = [192, 256].flatMap(frozenLabels);

it('has keys of both sizes', () => expect(labels).toHaveLength(21));
it.each(labels)('%s opens and computes', { timeout: 900_000 }, checkFrozen);
