import { serve } from '../../servers.js';

export async function GET() {
  return Response.json(await serve());
}
