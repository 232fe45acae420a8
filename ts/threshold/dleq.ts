export { proveDleq, verifyDleq as checkMultiples } from '../proofs/dleq/prime-order.js';
