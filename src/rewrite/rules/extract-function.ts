import { extractionsFrom } from "../extract/candidates.ts";
import { BOTH, type Rule } from "../rule.ts";

export const extractFunction: Rule = {
  name: "extract-function",
  family: "readability",
  languages: BOTH,
  summary:
    "Moves a branch, a loop's body or a paragraph of a complex function into a private function, named for what it does.",
  example: {
    before: `def settle(orders, ledger):
    for order in orders:
        ledger.open(order)

        # Compute the discount.
        if order.coupon:
            discount = 20 if order.total > 100 else 10
        elif order.is_first:
            discount = 15 if order.total > 100 else 5
        else:
            discount = 5 if order.total > 500 else 0

        for line in order.lines:
            ledger.post(line, discount)
        ledger.close(order)
`,
    after: `def settle(orders, ledger):
    for order in orders:
        ledger.open(order)

        discount = _compute_discount(order)

        for line in order.lines:
            ledger.post(line, discount)
        ledger.close(order)


def _compute_discount(order):
    # Compute the discount.
    if order.coupon:
        discount = 20 if order.total > 100 else 10
    elif order.is_first:
        discount = 15 if order.total > 100 else 5
    else:
        discount = 5 if order.total > 500 else 0
    return discount
`,
  },
  propose: (node, site) => (node.kind === "function" ? extractionsFrom(node, site) : undefined),
};
