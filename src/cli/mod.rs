//! The command line: parsing it, and sending it to the file of its command.

mod args;
mod commands;
mod failure;
mod memory;
mod output;
mod published;
mod saving;
mod stop;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use args::machine;
use commands::{audit, bench, check, count, estimate, first, info, list, manuals, merge, verify};
use failure::Failure;
use output::Output;

/// Counts the solutions of the n-queens problem.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
}

const EXAMPLES: &str = "\
Examples:
  queencount 16                 Count the solutions (\"count\" may be left out)
  queencount 1..18              Print a line \"n count\" for each size
  echo 8 | queencount -         Read the sizes from standard input
  queencount 8 --queen 3,1      Count the solutions with a queen in row 3, column 1
  queencount 8 --by-square      Count the solutions with a queen on each square
  queencount estimate 25        Say how long that count would take
  queencount 25 --checkpoint q  Count in a way that can stop and resume
  queencount 24 --device gpu    Count on NVIDIA GPUs
  queencount list 6             List every solution
  queencount check 1,3,0,2      Say whether that is a solution
  queencount count --help       Show all the options of a command";

// Setting up the options of every command would take longer than a small count, so that is deferred.
// A doc comment on a struct of options would then replace the summary of its command.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Count the solutions (the default command)
    Count(count::Arguments),
    /// Estimate a count, up to size 1000, and the time that counting would take
    Estimate(estimate::Arguments),
    /// Add up checkpoints, or say what is missing
    Merge(merge::Arguments),
    /// Recompute some or all of a checkpoint's records with another kernel
    Audit(audit::Arguments),
    /// List the solutions in lexicographic order
    List(list::Arguments),
    /// Find the first solution, or any one solution
    First(first::Arguments),
    /// Check whether a placement of queens is a solution
    Check(check::Arguments),
    /// Compute counts, and compare them with the published values or with an OEIS b-file
    Verify(verify::Arguments),
    /// Score this CPU on a fixed piece of work, or stress it
    Bench(bench::Arguments),
    /// Show the threads, kernels and GPUs that a count would use
    Info(machine::Machine),
    /// Print the script that completes arguments in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

pub(crate) fn main() -> ExitCode {
    run(std::env::args_os().collect()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(mut arguments: Vec<OsString>) -> Result<(), Failure> {
    if lacks_command(&arguments) {
        arguments.insert(1, "count".into());
    }
    let Cli { command, output } = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => return Ok(help.print()?),
        Err(error) => return Err(error.into()),
    };
    match command {
        Command::Count(arguments) => count::run(&arguments, output),
        Command::Estimate(arguments) => estimate::run(&arguments, output),
        Command::Merge(arguments) => merge::run(&arguments, output),
        Command::Audit(arguments) => audit::run(&arguments, output),
        Command::List(arguments) => list::run(&arguments, output),
        Command::First(arguments) => first::run(&arguments, output),
        Command::Check(arguments) => check::run(&arguments, output),
        Command::Verify(arguments) => verify::run(&arguments, output),
        Command::Bench(arguments) => bench::run(&arguments, output),
        Command::Info(machine) => info::run(&machine, output),
        Command::Completions { shell } => Ok(manuals::completions(shell, Cli::command())?),
        Command::Man => Ok(manuals::man(Cli::command())?),
    }
}

/// Whether the first argument that is not a global option is neither a command nor a call for help.
fn lacks_command(arguments: &[OsString]) -> bool {
    let is_global =
        |argument: &&OsString| ["--json", "--quiet", "-q"].iter().any(|flag| argument == flag);
    let Some((_program, rest)) = arguments.split_first() else { return false };
    rest.iter().find(|argument| !is_global(argument)).is_none_or(|first| {
        let is_help = ["help", "--help", "-h", "--version", "-V"].iter().any(|word| first == word);
        !is_help && !first.to_str().is_some_and(Command::has_subcommand)
    })
}
