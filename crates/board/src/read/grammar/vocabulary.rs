//! The words that explain a number. A number beside any other word must agree with the placements.

/// The word before a serial number, in the languages in which programs commonly print it.
pub(super) const SERIALS: &[&str] = &[
    "solution", "sol", "soln", "answer", "placement", "arrangement", "configuration", "puzzle",
    "lösung", "loesung", "solución", "solucion", "soluzione", "solução", "solucao", "oplossing",
];

/// The words beside the number of placements.
pub(super) const COUNTS: &[&str] = &[
    "solutions", "answers", "placements", "arrangements", "configurations", "boards", "models",
    "results", "ways", "total", "count",
];

/// The words before the size.
pub(super) const SIZES: &[&str] = &["n", "size", "boardsize", "dimension", "queens", "nqueens"];

/// The words of a caption that a placement may follow.
pub(super) const PLACEMENTS: &[&str] = &[
    "solution", "sol", "answer", "placement", "board", "queen", "queens", "position", "positions",
    "columns", "cols", "rows", "vector", "permutation", "state",
];

/// The words between a name and its number, which add nothing to the name.
pub(super) const FILLERS: &[&str] =
    &["is", "are", "was", "of", "the", "a", "to", "no", "nr", "number", "num", "found", "value"];

/// What solvers and searches count. The number may come before the word or after it.
pub(super) const TALLIES: &[&str] = &[
    "assignments", "attacks", "attempts", "backjumps", "backtracks", "booleans", "branches",
    "calls", "checks", "choices", "clauses", "collisions", "comparisons", "conflicts",
    "constraints", "cores", "cycles", "decisions", "errors", "evaluations", "expansions", "fails",
    "failures", "generations", "inferences", "integers", "iterations", "lips", "moves", "nodes",
    "nogoods", "operations", "processes", "propagations", "propagators", "restarts", "runs",
    "states", "steps", "swaps", "tasks", "threads", "trials", "tries", "variables", "warnings",
    "workers",
];

/// What solvers and searches measure or number. The number comes after the word.
pub(super) const MEASURES: &[&str] = &[
    "attempt", "bound", "case", "class", "code", "copyright", "cost", "cpu", "date", "depth",
    "duration", "elapsed", "energy", "epoch", "fitness", "gen", "generation", "heuristic", "id",
    "index", "iter", "iteration", "limit", "memory", "millis", "ms", "mutation", "objective",
    "optimization", "pid", "population", "real", "restart", "returned", "run", "runtime", "score",
    "seconds", "secs", "seed", "status", "step", "sys", "temperature", "test", "thread", "time",
    "timeout", "times", "timestamp", "timings", "took", "trial", "user", "usertime", "version",
    "walltime", "worker", "year",
];

pub(super) const UNITS: &[&str] = &[
    "ns", "us", "µs", "μs", "ms", "s", "sec", "secs", "second", "seconds", "msec", "millisecond",
    "milliseconds", "microseconds", "nanoseconds", "min", "mins", "minute", "minutes", "hours",
    "bytes", "kb", "mb", "gb", "kib", "mib", "gib", "cpu",
];

pub(super) const MONTHS: &[&str] = &[
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december", "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep",
    "oct", "nov", "dec",
];

/// The names of types that end in their width, as `int64` and `array1d` do.
pub(super) const TYPES: &[&str] = &["int", "uint", "float", "array", "utf"];

/// How the lines of solvers' logs start, once each number in them is written as 0.
pub(super) const LOG_LINES: &[&str] = &[
    // GLPK
    "GLPSOL", "GLPK ", "0 lines were read", "0 rows, 0 columns", "0 integer variables", "0: obj =",
    "* 0: obj =", "+ 0: mip =", "+ 0: >>>>>", "A: min|aij|", "GM: min|aij|", "EQ: min|aij|",
    "Size of triangular part", "Display statement at line", "0 hidden ", "0 constraint coef",
    "Solution found by heuristic: 0", "Cuts on level 0:",
    // clingo
    "Time : 0s (Solving:", "Conflicts : 0 (", "Restarts : 0 (", "Model-Level : 0", "Problems : 0 (",
    "Lemmas : 0 (", "Binary : 0 (", "Ternary : 0 (", "Conflict : 0 (", "Loop : 0 (", "Other : 0 (",
    "Backjumps : 0 (", "Executed : 0 (", "Bounded : 0 (", "Rules : 0", "Choice : 0", "Atoms : 0",
    "Bodies : 0", "Count : 0 (", "Equivalences : 0 (", "Variables : 0 (", "Constraints : 0 (",
    // Jupyter
    "In [0]:",
];

/// The words with which a program, or the shell that ran it, reports its failure.
pub(super) const FAILURES: &[&str] = &[
    "error", "exception", "killed", "aborted", "segmentation", "segfault", "traceback", "panicked",
    "interrupted", "keyboardinterrupt", "crashed", "fatal", "timed", "timeout",
    "exceeded", "truncated",
];
pub(super) const FAILURE_PHRASES: &[[&str; 2]] =
    &[["of", "memory"], ["exit", "code"], ["exit", "status"], ["by", "signal"]];
