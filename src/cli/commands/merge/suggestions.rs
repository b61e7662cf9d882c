//! The commands that compute the missing blocks of a count, and no others.

use std::path::{Path, PathBuf};

use queencount::{Gap, Ledger, PlanName, Question, Shard, Square};

use crate::cli::args::checkpoints;
use crate::cli::output::shell;

/// Linux takes no longer argument, such as the one of `sh -c`, and cmd no longer line.
const LONGEST_COMMAND: usize = if cfg!(windows) { 8000 } else { 128_000 };
/// Each command reads all the files that it skips. With more in all, gathering them is better.
const MOST_SKIPS: usize = 100_000;

/// A command for each gap of `ledger`, or `None` if any of them would not work as it is printed.
/// `gathered` is a file that holds all the records of `ledger`, if there is one.
pub(super) fn commands(
    ledger: &Ledger,
    gathered: Option<&Path>,
    one_based: bool,
) -> Option<Vec<String>> {
    let gaps = ledger.gaps();
    if gathered.is_none() && gaps.iter().map(|gap| gap.held_in.len()).sum::<usize>() > MOST_SKIPS {
        return None;
    }
    let plan = ledger.plan();
    let count = format!("queencount {} --method {}", problem(plan, one_based)?, plan.method());
    let beside = gathered.unwrap_or(&ledger.files()[0].path);
    let folder = beside.parent().filter(|_| can_resume(beside)).unwrap_or(Path::new(""));
    let command = |gap: &Gap| {
        let is_whole = gap.shard == Shard::WHOLE;
        let own = gathered.filter(|_| is_whole).or(gap.begun_in).filter(|file| can_resume(file));
        let checkpoint = own.map_or_else(|| new_file(folder, plan, gap.shard), PathBuf::from);
        let mut command = format!("{count} --checkpoint {}", shell::path(&checkpoint)?);
        if !is_whole {
            command += &format!(" --shard {}", gap.shard);
        }
        for file in files_to_skip(gap, own, gathered) {
            command += &format!(" --skip {}", shell::file(file)?);
        }
        command += &format!(" --plan {}", plan.version());
        Some(command).filter(|command| command.len() <= LONGEST_COMMAND)
    };
    gaps.iter().map(command).collect()
}

/// The files that hold finished blocks of `gap` which are not in `own`, the file to be resumed.
fn files_to_skip<'a>(
    gap: &Gap<'a>,
    own: Option<&Path>,
    gathered: Option<&'a Path>,
) -> Vec<&'a Path> {
    let mut files = gap.held_in.clone();
    files.extend(gap.begun_in.filter(|&file| Some(file) != own));
    match gathered {
        Some(gathered) if files.is_empty() || Some(gathered) == own => Vec::new(),
        Some(gathered) => vec![gathered],
        None => files,
    }
}

/// The size and the options that say what is counted.
fn problem(plan: &PlanName, one_based: bool) -> Option<String> {
    let (board, base) = (plan.problem().constraints(), u32::from(one_based));
    let mut words = vec![plan.problem().size().to_string()];
    let queens = board.iter().flat_map(|it| it.queens()).map(|&square| ("--queen", square));
    let blocked = board.iter().flat_map(|it| it.blocked()).map(|square| ("--block", square));
    for (option, Square { row, column }) in queens.chain(blocked) {
        let square = format!("{},{}", row + base, column + base);
        // PowerShell takes a bare comma for a list.
        words.extend([option.into(), if cfg!(windows) { shell::word(&square)? } else { square }]);
    }
    words.extend(match plan.problem().question() {
        Question::Total => None,
        turn @ (Question::HalfTurn | Question::QuarterTurn) => Some(format!("--symmetry {turn}")),
        question => Some(format!("--{question}")),
    });
    words.extend(one_based.then(|| "--one-based".into()));
    Some(words.join(" "))
}

fn can_resume(file: &Path) -> bool {
    shell::file(file).is_some() && file.metadata().is_ok_and(|it| !it.permissions().readonly())
}

fn new_file(folder: &Path, plan: &PlanName, shard: Shard) -> PathBuf {
    let part = match shard {
        Shard::WHOLE => "rest".into(),
        shard => shard.to_string().replace('/', "-of-"),
    };
    let stem = format!("q{}-{}-{part}", plan.problem().size(), plan.method());
    checkpoints::unused_name(folder, &stem)
}
