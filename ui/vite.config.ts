import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const address = { host: "127.0.0.1", port: 14201, strictPort: true };

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  server: address,
  preview: address,
  // The bundle is read from the binary, not over a network, so its size costs little.
  build: { chunkSizeWarningLimit: 2000, reportCompressedSize: false },
  test: { include: ["src/**/*.test.ts"] },
});
