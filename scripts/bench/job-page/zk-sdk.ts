// The SDK's build for the web, ready to use as its build for Node is.
import start, * as sdk from '@solana/zk-sdk/web';

await start();

// A bundler would pass over a file that only re-exports, since the package has no side effects.
export const { ElGamalKeypair } = sdk;
