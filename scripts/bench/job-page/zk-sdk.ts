// The SDK's build for the web, ready to use as its build for Node is.
import start from '@solana/zk-sdk/web';

await start();

export * from '@solana/zk-sdk/web';
