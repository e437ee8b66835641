// Bundles the script of each page in pages/, with the library that it uses, into node_modules/.built/.
import { build } from "esbuild";

await build({
  entryPoints: ["pages/*.js"],
  outdir: "node_modules/.built",
  bundle: true,
  minify: true,
  loader: { ".js": "jsx", ".ttf": "dataurl", ".png": "dataurl", ".svg": "dataurl" },
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "error",
});
