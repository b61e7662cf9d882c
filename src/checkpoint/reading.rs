//! Reads any number of files into one ledger.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::contents::{self, Contents};
use super::header::{Header, keep_to};
use super::ledger::{Ledger, SourceFile};
use queencount_board::Error;
use queencount_core::{Plan, PlanName, Question};

impl Ledger {
    /// Reads checkpoints of one count, which may be in use. A file named twice is read once, and
    /// an empty one adds nothing. The records may disagree: see [`Ledger::conflicts`].
    ///
    /// # Errors
    /// [`Error::BadCheckpoints`], with every file that is damaged or of another count than the one
    /// with the most work; [`Error::NoCheckpoint`] if all files are empty.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let (mut seen, mut files, mut refused) = (HashSet::new(), Vec::new(), Vec::new());
        for path in paths {
            let path = path.as_ref();
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
                match read_file(path) {
                    Ok(file) => files.push(file),
                    Err(cause) => refused.push((path.into(), cause)),
                }
            }
        }
        let mut ledger = leading_plan(&files).map(|plan| Self::empty(Arc::new(plan)));
        if let Some(ledger) = &mut ledger {
            for (file, contents) in files {
                let is_of_same_problem = |it: &Header| {
                    it.name().problem() == ledger.plan().problem() && it.name() != ledger.plan()
                };
                let needs_advice = contents.headers().any(is_of_same_problem);
                let path = file.path.clone();
                if let Err(mut cause) = ledger.add_file(file, contents) {
                    if needs_advice {
                        cause += &keep_to(ledger.plan(), "the files that hold the most work");
                    }
                    refused.push((path, cause));
                }
            }
        }
        if !refused.is_empty() {
            return Err(Error::BadCheckpoints(refused));
        }
        ledger.ok_or(Error::NoCheckpoint)
    }

    /// Fails, with the cause in words, unless the file is of this count.
    pub(super) fn add_file(&mut self, file: SourceFile, contents: Contents) -> Result<(), String> {
        self.check_contents(&contents)?;
        self.insert(contents.entries, self.files.len());
        self.files.push(file);
        Ok(())
    }

    pub(super) fn check_contents(&self, contents: &Contents) -> Result<(), String> {
        match contents.headers().next().and_then(|it| it.difference_from(&self.header())) {
            Some(cause) => Err(cause),
            None => self.check(&contents.entries.records),
        }
    }
}

impl SourceFile {
    pub(super) fn new(path: &Path, bytes: &[u8]) -> Self {
        Self { path: path.into(), sha256: format!("{:x}", Sha256::digest(bytes)) }
    }
}

fn read_file(path: &Path) -> Result<(SourceFile, Contents), String> {
    let bytes = File::open(path).and_then(contents::read).map_err(|cause| cause.to_string())?;
    Ok((SourceFile::new(path, &bytes), Contents::parse(&bytes)?))
}

/// Of the plans that the files name, the first of those whose files hold the most of their work.
fn leading_plan(files: &[(SourceFile, Contents)]) -> Option<Plan> {
    let mut names: Vec<&PlanName> = Vec::new();
    for name in files.iter().flat_map(|(_, contents)| contents.headers().map(Header::name)) {
        match names.iter_mut().find(|known| known.has_same_units_as(name)) {
            // Where the same records give both the total and the columns, the columns say more.
            Some(known) if name.problem().question() == Question::ByColumn => *known = name,
            Some(_) => {}
            None => names.push(name),
        }
    }
    let mut plans = names.iter().map(|&name| Plan::new(name.clone()));
    if names.len() <= 1 {
        return plans.next();
    }
    let weighed = plans.map(|plan| {
        let mut trial = Ledger::empty(Arc::new(plan));
        for (_, contents) in files {
            if trial.check_contents(contents).is_ok() {
                trial.insert(trial.entries(contents.entries.records.iter()), 0);
            }
        }
        (trial.work_done(), trial.plan)
    });
    let (_, plan) = weighed.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    Arc::into_inner(plan)
}
