export { findSkills, skillNamed } from "./find.ts";
export { indexText } from "./index-text.ts";
export { readPage } from "./page.ts";
export { readSkill } from "./parse.ts";
export { narrowed } from "./rights.ts";
