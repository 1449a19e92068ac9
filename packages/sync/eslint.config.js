// The package has no dependencies of its own, so it is linted with the Express recipe's.

import { createRequire } from "node:module";
import { URL } from "node:url";

const require = createRequire(new URL("../../examples/express/", import.meta.url));

export default [
  require("@eslint/js").configs.recommended,
  { files: ["{src,test}/*.js"], languageOptions: { globals: require("globals").browser } },
];
