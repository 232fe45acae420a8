// Vite bundles a stylesheet with the module that imports it.
declare module '*.css';
