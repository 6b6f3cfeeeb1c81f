export { bundle as setup } from "./bundle.ts";
