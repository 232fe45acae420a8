// Runs the job that its argument asks for, and prints the figures as JSON.
import { JOBS } from './jobs/list.js';
import { serve } from './request.js';

console.log(JSON.stringify(await serve(JOBS, JSON.parse(process.argv[2] ?? ''))));
