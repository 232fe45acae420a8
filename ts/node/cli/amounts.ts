export { MAX_DECIMALS, parseAmount } from '../csv/amounts.js';
