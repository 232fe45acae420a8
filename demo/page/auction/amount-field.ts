import { FieldError } from '../shared/failure.js';
import { type Money, parseAmount } from './amounts.js';

/** The amount in a field. A fault is thrown as that field's. */
export function amountIn(field: HTMLInputElement, money: Money): bigint {
  try {
    return parseAmount(field.value, money);
  } catch (error) {
    throw new FieldError(field, (error as Error).message);
  }
}
