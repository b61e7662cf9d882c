//! `queencount merge`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use queencount::{Ledger, Method, Shard};
use serde_json::json;

use crate::cli::args::machine::Machine;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, remark, result};
use crate::cli::published;
use crate::cli::saving::{self, coverage};
use crate::cli::stop::Stop;
use crate::cli::unique::classes;

/// More commands than this would hide the message; `--json` has them all.
const MOST_COMMANDS_SHOWN: usize = 20;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Checkpoints of one count, from any machines and any shards
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also gather the records in this checkpoint, which keeps those that it has
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Give the count up to rotation and reflection, which takes some counting
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<(), Failure> {
    arguments.machine.devices.need_cpu_for("merge")?;
    let (counter, stop) = (arguments.machine.counter()?, Stop::after(None));
    let read = Ledger::read(&arguments.files)?;
    let mut gathered = None;
    if let Some(path) = &arguments.output {
        let mut checkpoint =
            saving::open(&counter.following(read.plan()), path, read.plan().problem(), &stop)?;
        checkpoint.absorb(&read)?;
        gathered = Some(checkpoint);
    }
    let ledger = gathered.as_ref().map_or(&read, |checkpoint| checkpoint.ledger());
    let confirmations = read.confirmations();
    output.aside(&format!(
        "n = {} by {}: {}, with {confirmations} confirmations",
        ledger.n(),
        ledger.method(),
        coverage(ledger)
    ));
    let mut object = json!({
        "n": ledger.n(),
        "method": ledger.method().to_string(),
        "blocks": ledger.blocks().to_string(),
        "missing": ledger.missing().to_string(),
        "confirmations": confirmations.to_string(),
    });
    if let Some(mut total) = ledger.total() {
        published::check(ledger.n(), total, ledger.plan().problem().published_total())?;
        if arguments.unique {
            (object["unique"], object["all"]) = (true.into(), total.to_string().into());
            total = classes(&counter, ledger.n(), total, &stop, output)?;
        }
        object["count"] = total.to_string().into();
        return Ok(if output.json { result(object) } else { result(total) }?);
    }

    let shards = commonest_division(&read).map_or(Vec::new(), |like| ledger.unfinished(like));
    let commands = commands_to_finish(arguments, &read, &shards);
    if output.json {
        object["missing_shards"] = shards.iter().map(Shard::to_string).collect();
        object["commands"] = commands.clone().into();
        result(object)?;
    }
    let mut lines = vec![format!(
        "incomplete: {} of {} blocks are missing; this computes them:",
        ledger.missing(),
        ledger.blocks()
    )];
    lines.extend(commands.iter().take(MOST_COMMANDS_SHOWN).map(|command| format!("  {command}")));
    if commands.len() > MOST_COMMANDS_SHOWN {
        let more = commands.len() - MOST_COMMANDS_SHOWN;
        lines.push(format!("  and {more} more shards, which --json lists"));
    }
    let last = lines.pop().expect("there is a first line");
    lines.iter().for_each(|line| remark(line));
    Err(Failure::Unfinished(last))
}

/// A shard with the K that most files have.
fn commonest_division(ledger: &Ledger) -> Option<Shard> {
    let mut files_by_k = HashMap::new();
    ledger.shards().for_each(|(shard, _)| *files_by_k.entry(shard.of()).or_insert(0) += 1);
    ledger.shards().map(|(shard, _)| shard).max_by_key(|it| (files_by_k[&it.of()], it.of()))
}

/// A command for each of `shards`, which resumes its file if it has one; without shards, the
/// commands that finish the count in one file.
fn commands_to_finish(arguments: &Arguments, ledger: &Ledger, shards: &[Shard]) -> Vec<String> {
    let (n, method, first) = (ledger.n(), ledger.method(), &arguments.files[0]);
    let count = match method {
        Method::Split => format!("queencount {n}"),
        _ => format!("queencount {n} --method {method}"),
    };
    let new_file = |part: &str| first.with_file_name(format!("q{n}-{method}-{part}.ckpt"));
    let resume = |file: &Path| format!("{count} --checkpoint {}", for_shell(file));
    if !shards.is_empty() {
        let files: HashMap<Shard, &Path> = ledger.shards().collect();
        let command = |shard: &Shard| {
            let new = new_file(&format!("{}-of-{}", shard.index(), shard.of()));
            format!("{} --shard {shard}", resume(files.get(shard).unwrap_or(&new.as_path())))
        };
        return shards.iter().map(command).collect();
    }
    match (&arguments.output, arguments.files.as_slice()) {
        (Some(file), _) | (None, [file]) => vec![resume(file)],
        (None, files) => {
            let (all, files) = (new_file("all"), files.iter().map(|file| for_shell(file)));
            let files = files.collect::<Vec<_>>().join(" ");
            vec![format!("queencount merge {files} --output {}; {}", for_shell(&all), resume(&all))]
        }
    }
}

/// One word for a POSIX shell, which no program takes for an option.
fn for_shell(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into() };
    shlex::try_quote(&text).expect("a path that was opened has no NUL").into()
}
