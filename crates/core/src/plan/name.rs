//! A plan is named by its problem, its method and its version.

use std::fmt;

use super::choice::faster_method;
use super::version::Version::{self, V1, V3, V4, V5, V6};
use crate::{Method, Problem, Question};
use queencount_board::{Error, MAX_N};

/// Names the numbered units of a count. Two counts with the same name can share their checkpoints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlanName {
    problem: Problem,
    method: Method,
    version: Version,
}

impl PlanName {
    /// Fails if there is no such plan.
    pub fn new(problem: Problem, method: Method, version: Version) -> Result<Self, Error> {
        let is_of_a_turn = problem.question().is_of_a_turn();
        let cause = match (method, is_of_a_turn) {
            (Method::Backtrack, true) if problem.size() > MAX_N => format!(
                "backtrack counts symmetric solutions up to n = {MAX_N}; split goes further"
            ),
            (Method::Split, false) if problem.size() > MAX_N => {
                format!("split counts boards up to n = {MAX_N}; larger ones need backtrack")
            }
            _ if version.serves(&problem, method) => return Ok(Self { problem, method, version }),
            _ => format!(
                "plan {version} cannot count {problem} by {method}: it is for {}; plan {} can",
                version.purpose(),
                Version::fastest(&problem, method)
            ),
        };
        Err(Error::Unsupported(cause))
    }

    /// What is counted.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// How it is counted.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The version of the plan.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Whether GPUs can count it. They count the total of a plain board, by the colour split.
    pub fn runs_on_gpus(&self) -> bool {
        let is_plain_total = self.problem.is_plain() && self.problem.question() == Question::Total;
        is_plain_total && self.method == Method::Split && matches!(self.version, V1 | V3)
    }

    /// Whether the records of one plan serve the other. That holds for equal names, and in plan 1
    /// of backtracking, whose units give both the total and the columns.
    pub fn has_same_units_as(&self, other: &Self) -> bool {
        let gives_columns = |name: &Self| {
            (name.method, name.version) == (Method::Backtrack, V1)
                && matches!(name.problem.question(), Question::Total | Question::ByColumn)
        };
        let same_size = self.problem.size() == other.problem.size();
        self == other || same_size && gives_columns(self) && gives_columns(other)
    }

    /// Says why the records of this plan do not serve `wanted`, if they do not.
    pub fn difference_from(&self, wanted: &Self) -> Option<String> {
        if self.has_same_units_as(wanted) {
            return None;
        }
        let (own, other) = (self.to_string(), wanted.to_string());
        Some(if own != other {
            format!("it is a count of {own}, not of {other}")
        } else if self.problem != wanted.problem {
            format!("it is a count of another board, which also has {}", self.problem)
        } else {
            format!(
                "it follows plan {}, not plan {}, and the blocks of two plans do not add up",
                self.version, wanted.version
            )
        })
    }
}

/// A few words for messages, such as `n = 24 with 2 queens by split`.
impl fmt::Display for PlanName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.problem, self.method)
    }
}

/// A problem, with as much of its plan as the user has chosen.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub problem: &'a Problem,
    pub method: Option<Method>,
    pub version: Option<Version>,
}

impl Request<'_> {
    /// The plan for a new count. It is the same on every machine, so that shards agree.
    pub fn choose(self) -> Result<PlanName, Error> {
        let Self { problem, method, version } = self;
        let method = method.unwrap_or_else(|| match version {
            Some(V4 | V5 | V6) => Method::Split,
            None if problem.question().is_of_a_turn() => Method::Split,
            _ if problem.question().is_of_a_turn() || problem.size() > MAX_N => Method::Backtrack,
            Some(V1) if !V1.serves(problem, Method::Split) => Method::Backtrack,
            _ => faster_method(problem),
        });
        let version = version.unwrap_or(Version::fastest(problem, method));
        PlanName::new(problem.clone(), method, version)
    }

    /// The plan for a count that was begun with `saved`, which decides all that the user left open.
    /// If `saved` does not fit the request, this is the plan that a new count would get.
    pub fn choose_to_resume(self, saved: &PlanName) -> Result<PlanName, Error> {
        let method = self.method.unwrap_or(saved.method);
        match PlanName::new(self.problem.clone(), method, self.version.unwrap_or(saved.version)) {
            Ok(name) if name.has_same_units_as(saved) => Ok(name),
            _ => self.choose(),
        }
    }
}
