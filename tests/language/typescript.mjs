import { createRequire } from "node:module";

// Through `require`, which is far quicker than having Node work out its exports.
export default createRequire(import.meta.url)("typescript");
