import type { Rule } from "../rule.ts";
import { breakToCondition } from "./break-to-condition.ts";
import { closeToWith } from "./close-to-with.ts";
import { compilePattern } from "./compile-pattern.ts";
import { conditionalExpression } from "./conditional-expression.ts";
import { counterToEnumerate } from "./counter-to-enumerate.ts";
import { elseIfToElif } from "./else-if-to-elif.ts";
import { extractFromClass } from "./extract-from-class.ts";
import { extractFunction } from "./extract-function.ts";
import { guardClause } from "./guard-clause.ts";
import { hoistCommonCode } from "./hoist-common-code.ts";
import { ifChainToDispatch } from "./if-chain-to-dispatch.ts";
import { ifChainToLookup } from "./if-chain-to-lookup.ts";
import { ifToDictMethod } from "./if-to-dict-method.ts";
import { ifToMinMax } from "./if-to-min-max.ts";
import { invertEmptyBranch } from "./invert-empty-branch.ts";
import { iterateDirectly } from "./iterate-directly.ts";
import { addBraces } from "./javascript/add-braces.ts";
import { comparisonsToIncludes } from "./javascript/comparisons-to-includes.ts";
import { indexToForOf } from "./javascript/index-to-for-of.ts";
import { loopToArrayMethod } from "./javascript/loop-to-array-method.ts";
import { optionalChain } from "./javascript/optional-chain.ts";
import { switchToTable } from "./javascript/switch-to-table.ts";
import { unfoldConditional } from "./javascript/unfold-conditional.ts";
import { moduleVarToLet, varToLet } from "./javascript/var-to-let.ts";
import { liftClosure } from "./lift-closure.ts";
import { loopToAnyAll } from "./loop-to-any-all.ts";
import { loopToComprehension } from "./loop-to-comprehension.ts";
import { loopToExtend } from "./loop-to-extend.ts";
import { loopToJoin } from "./loop-to-join.ts";
import { loopToNext } from "./loop-to-next.ts";
import { loopToSum } from "./loop-to-sum.ts";
import { mergeBranches } from "./merge-branches.ts";
import { mergeDuplicates } from "./merge-duplicates.ts";
import { mergeNestedIfs } from "./merge-nested-ifs.ts";
import { nameCondition } from "./name-condition.ts";
import { nameMagicValue } from "./name-magic-value.ts";
import { removeDeadCode } from "./remove-dead-code.ts";
import { removeFlag } from "./remove-flag.ts";
import { removeRedundantElse } from "./remove-redundant-else.ts";
import { removeUnusedLocal } from "./remove-unused-local.ts";
import { returnFromBranches } from "./return-from-branches.ts";
import { simplifyCondition } from "./simplify-condition.ts";
import { useConditionDirectly } from "./use-condition-directly.ts";

/** In the order in which they are tried. Those that remove a structure come before those that only flatten it. */
export const rules: Rule[] = [
  addBraces,
  varToLet,
  moduleVarToLet,
  removeDeadCode,
  removeUnusedLocal,
  mergeBranches,
  simplifyCondition,
  returnFromBranches,
  useConditionDirectly,
  hoistCommonCode,
  invertEmptyBranch,
  loopToAnyAll,
  loopToComprehension,
  closeToWith,
  loopToSum,
  loopToJoin,
  loopToNext,
  loopToExtend,
  counterToEnumerate,
  iterateDirectly,
  indexToForOf,
  loopToArrayMethod,
  optionalChain,
  ifToDictMethod,
  ifToMinMax,
  ifChainToLookup,
  ifChainToDispatch,
  switchToTable,
  comparisonsToIncludes,
  compilePattern,
  nameMagicValue,
  mergeNestedIfs,
  elseIfToElif,
  removeFlag,
  breakToCondition,
  conditionalExpression,
  unfoldConditional,
  guardClause,
  removeRedundantElse,
  liftClosure,
  mergeDuplicates,
  extractFunction,
  extractFromClass,
  nameCondition,
];
