import { serve } from './servers.js';

console.log(JSON.stringify(await serve()));
