import type { ScopeRules } from "../../syntax/scopes.ts";
import type { Node, ValueType } from "../../syntax/tree.ts";

const BUILTINS = `
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception ExceptionGroup
  False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError
  ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError
  MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented NotImplementedError OSError
  OverflowError PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError RecursionError
  ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError
  SyntaxWarning SystemError SystemExit TabError TimeoutError True TypeError UnboundLocalError UnicodeDecodeError
  UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning
  ZeroDivisionError _IncompleteInputError __build_class__ __debug__ __doc__ __import__ __loader__ __name__
  __package__ __spec__ abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
  compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset
  getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max
  memoryview min next object oct open ord pow print property quit range repr reversed round set setattr slice sorted
  staticmethod str sum super tuple type vars zip
  WindowsError __annotations__ __builtins__ __cached__ __class__ __file__ __module__ __path__ __qualname__`;

const RESULTS: [ValueType, string][] = [
  ["bool", "all any bool callable hasattr isinstance issubclass"],
  ["int", "hash id int len ord"],
  ["float", "float"],
  ["str", "chr hex oct"],
  ["list", "list sorted"],
  ["tuple", "tuple"],
  ["set", "set"],
  ["dict", "dict"],
];

export const scopeRules: ScopeRules = {
  builtins: new Set(BUILTINS.trim().split(/\s+/)),
  resultTypes: new Map(RESULTS.flatMap(([type, names]) => names.split(" ").map((name) => [name, type] as const))),
  hidesClassNames: true,
  declaresNames: false,
  inspectsFrame,
};

function inspectsFrame(node: Node): boolean {
  if (node.kind === "name") return /^(locals|eval|exec|currentframe|_getframe)$/.test(node.name);
  if (node.kind === "member") return /^(_getframe|currentframe|f_locals)$/.test(node.name);
  return (
    node.kind === "call" &&
    node.args.length === 0 &&
    node.callee.kind === "name" &&
    /^(vars|dir)$/.test(node.callee.name)
  );
}
