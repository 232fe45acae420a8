// For importing on demand. Vite warns if that is done to a file that its user imports outright.
export { SURVEYS } from './terms.js';
