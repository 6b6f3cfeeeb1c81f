import { extractionsFrom } from "../extract/candidates.ts";
import { closedClassOf } from "../extract/python/home.ts";
import type { Rule } from "../rule.ts";

export const extractFromClass: Rule = {
  name: "extract-from-class",
  family: "readability",
  reach: "file",
  summary: "Extracts part of a method into a module-level function, where a new method would be noticed.",
  example: {
    before: `class Shell:
    def commands(self):
        return dir(self)

    def run(self, scripts):
        for script in scripts:
            script.load()

            # Print the warnings.
            for line in script.lines:
                if line.is_old:
                    self.out.write(line.warning)
                if line.is_long:
                    self.out.write(line.hint)

            if script.is_ready:
                script.start()
            script.unload()
`,
    after: `class Shell:
    def commands(self):
        return dir(self)

    def run(self, scripts):
        for script in scripts:
            script.load()

            _print_warnings(self, script)

            if script.is_ready:
                script.start()
            script.unload()


def _print_warnings(self, script):
    # Print the warnings.
    for line in script.lines:
        if line.is_old:
            self.out.write(line.warning)
        if line.is_long:
            self.out.write(line.hint)
`,
  },
  propose(node, site) {
    if (node.kind !== "function") return;
    const owner = closedClassOf(node, site);
    return owner && extractionsFrom(node, site, owner);
  },
};
